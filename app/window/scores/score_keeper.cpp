#include "app/window/scores/score_keeper.h"

#include "app/window/document.h"
#include "engine/data/file_stamp.h"
#include "engine/data/hash.h"
#include "engine/scores/stored_column.h"
#include "widgets/plain_text.h"

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t kRowsPerMillisecond = 500; // of the wait between two looks, so that reading stays a small share

std::uint64_t stampOfColumns(const fs::path& folder) {
    std::uint64_t hash = 0;
    for (const std::string& name : columnsIn(folder))
        for (const char* file : {kColumnFile, kScoresFile}) {
            const FileStamp stamp = stampOf(folder / name / file).value_or(FileStamp());
            hash = hashOf(bytesOf(&stamp), hash);
        }
    return hash;
}

} // namespace

ScoreKeeper::ScoreKeeper(const Document& document, QObject* parent) : QObject(parent), m_document(document) {
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] {
        if (!m_reading.isRunning()) refresh();
    });
    connect(&m_reading, &BackgroundJob::failed, this, &ScoreKeeper::failed);
    connect(&document, &Document::corpusChanged, this, [this, timer] {
        const std::int64_t rows = m_document.corpus() ? m_document.corpus()->rowCount() : 0;
        timer->start(std::chrono::milliseconds(1000 + (rows / kRowsPerMillisecond)));
        followHome();
        refresh();
    });
    connect(&document, &Document::saved, this, [this] {
        const fs::path former = m_folder;
        followHome();
        try {
            copyScores(former, m_folder);
        } catch (const std::exception& error) {
            Q_EMIT failed(toQString(error.what()));
        }
    });
}

fs::path ScoreKeeper::folderToWrite() const {
    return scoreFolderToWrite(m_document.file());
}

void ScoreKeeper::followHome() {
    if (m_home == m_document.file()) return;
    m_home = m_document.file();
    m_folder.clear();
    Q_EMIT moved();
    try {
        if (!m_home.empty()) m_folder = scoreFolderOf(m_home);
    } catch (const std::exception& error) {
        Q_EMIT failed(toQString(error.what()));
    }
}

void ScoreKeeper::refresh() {
    const std::shared_ptr<const Corpus> corpus = m_document.corpus();
    const std::uint64_t stamp = stampOfColumns(m_folder);
    if (corpus == m_corpus && stamp == m_stamp) return;
    m_corpus = corpus;
    m_stamp = stamp;
    if (!corpus) return m_reading.cancel();
    m_reading.start([corpus, folder = m_folder](const Job&) { return readScoreColumns(*corpus, folder); },
                    [this, corpus](const ScoreColumns& columns) { Q_EMIT changed(corpus, columns); });
}

} // namespace tilewright
