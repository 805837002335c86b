#include "app/window/jobs/chat_tab.h"

#include "app/window/document.h"
#include "engine/base/error.h"
#include "engine/vision/image_file.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/run/sampling_bar.h"
#include "widgets/selection.h"
#include "widgets/tiles/tiled_image.h"

#include <QJsonArray>

#include <ranges>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// Decoded as the engine will decode it, so a file that it would refuse is refused at once.
ChatPicture readPicture(const fs::path& file, qreal pixelRatio) {
    QImage thumbnail = toQImage(readImage(file), qRound(ChatView::kThumbnailSide * pixelRatio));
    thumbnail.setDevicePixelRatio(pixelRatio);
    return {.file = file, .thumbnail = thumbnail};
}

/// Pages, frames and embedded pictures have no file to send, so they are written into `scratch`.
std::vector<fs::path> filesOf(std::span<const SampleImage> images, int tileSide, const CommandFiles& scratch) {
    std::vector<fs::path> files;
    const auto isFile = [](const SampleImage& image) {
        return image.part == ImagePart::Whole && image.embedded.length == 0;
    };
    if (std::ranges::all_of(images, isFile)) {
        for (const SampleImage& image : images) files.push_back(image.path);
        return files;
    }
    readEach(images, [&](std::size_t index, const Image& pixels) {
        const Image image = images[index].part == ImagePart::Frame ? resize(pixels, {tileSide, tileSide}) : pixels;
        const fs::path& file = files.emplace_back(scratch / fmt::format("{}.png", index + 1).c_str());
        if (!toQImage(image, std::numeric_limits<int>::max()).save(pathText(file)))
            fail("{}: cannot be written", file.string());
    });
    return files;
}

ChatMessage firstQuestion(const Sample& sample, qreal pixelRatio, const CommandFiles& scratch) {
    const auto turn = std::ranges::find(sample.turns, Role::User, &Turn::role);
    if (turn == sample.turns.end()) return {};
    ChatMessage message{.text = toQString(turn->text)};
    const QString placeholder = toQString(kImagePlaceholder);
    const auto count = std::min<std::size_t>(message.text.count(placeholder), sample.images.size());
    for (const fs::path& file : filesOf(std::span(sample.images).first(count), sample.tileSide, scratch))
        message.pictures.push_back(readPicture(file, pixelRatio));
    // The engine puts exactly this back.
    if (count == 1 && message.text.startsWith(placeholder + u'\n')) message.text.remove(0, placeholder.size() + 1);
    return message;
}

} // namespace

ChatTab::ChatTab(const Document& document, Selection& selection)
    : m_sessions{ChatSession(pane(0)), ChatSession(pane(1))} {
    const auto offer = [this, &document, &selection] { offerRow(document.corpus() ? selection.row() : std::nullopt); };
    connect(&selection, &Selection::changed, this, offer);
    connect(&document, &Document::corpusChanged, this, offer);
    connect(this, &ChatView::rowRequested, this,
            [this, &document, &selection] { takeRow(document.corpus(), *selection.row()); });
    connect(this, &ChatView::nextRowRequested, this, [this, &document, &selection] {
        const std::int64_t next = (*selection.row() + 1) % document.corpus()->rowCount();
        selection.setRow(next);
        takeRow(document.corpus(), next);
    });
    connect(this, &ChatView::pictureChosen, this, [this](const fs::path& file) {
        m_reading.start([file, ratio = devicePixelRatioF()](const Job&) { return readPicture(file, ratio); },
                        [this](ChatPicture picture) {
                            if (!isAnswering()) pane(0).status().clear();
                            attach(std::move(picture));
                        });
    });
    connect(&m_reading, &BackgroundJob::failed, &pane(0).status(), &CommandStatus::showError);
    connect(this, &ChatView::sendRequested, this, &ChatTab::send);
    connect(this, &ChatView::resetRequested, this, &ChatTab::reset);
    connect(&m_sessions.front(), &ChatSession::answerCut, this, &ChatTab::answerCut);
    for (const ChatSession& session : m_sessions) {
        connect(this, &ChatView::stopRequested, &session, &ChatSession::stop);
        connect(&session, &ChatSession::answeringChanged, this,
                [this] { setAnswering(std::ranges::any_of(m_sessions, &ChatSession::isAnswering)); });
    }
}

void ChatTab::setModels(const ModelChoice& model, const ModelChoice& beside) {
    m_sessions[0].setModel(model);
    m_sessions[1].setModel(beside);
    if (!beside.isUsable()) m_sessions[1].reset();
    pane(1).setVisible(beside.isUsable());
}

void ChatTab::takeRow(std::shared_ptr<const Corpus> corpus, std::int64_t row) {
    m_reading.start(
        [corpus = std::move(corpus), row, ratio = devicePixelRatioF()](const Job&) {
            const auto scratch = std::make_shared<const CommandFiles>();
            return std::pair(firstQuestion(corpus->sample(row), ratio, *scratch), scratch);
        },
        [this](const auto& taken) {
            reset();
            setDraft(taken.first);
            m_rowFiles = taken.second;
        });
}

void ChatTab::send() {
    auto sessions = m_sessions | std::views::filter(&ChatSession::hasModel);
    // Two answers compare only after the same questions.
    if (!std::ranges::all_of(sessions, &ChatSession::canContinue))
        std::ranges::for_each(sessions, &ChatSession::endConversation);
    const ChatMessage message = takeDraft();
    QJsonArray images;
    for (const ChatPicture& picture : message.pictures) images << pathArgument(picture.file);
    QJsonObject request = sampling().choices();
    request["prompt"] = message.text;
    request["images"] = images;
    for (ChatSession& session : sessions) session.send(request);
}

void ChatTab::reset() {
    std::ranges::for_each(m_sessions, &ChatSession::reset);
}

} // namespace tilewright
