#include "engine/base/files.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "engine/vision/tiles.h"
#include "tests/app/window_test.h"
#include "tests/support/checks.h"
#include "widgets/packs/pack_views.h"
#include "widgets/plain_text.h"
#include "widgets/settings/settings_panel.h"
#include "widgets/tiles/tile_view.h"
#include "widgets/tokens/token_view.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSpinBox>
#include <QStatusBar>
#include <QTest>
#include <QTreeWidget>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;
using State = Document::State;

namespace {

enum Row : std::uint8_t { WidePicture, TwoPictures, MissingPicture, DamagedPicture };

/// Runs `answer` on the next dialog of that type, from within its event loop.
template <class Dialog>
void whenAsked(const std::function<void(Dialog&)>& answer) {
    auto* timer = new QTimer(qApp);
    QObject::connect(timer, &QTimer::timeout, [timer, answer] {
        auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr) return;
        timer->stop();
        answer(*dialog);
    });
    timer->start(5);
}

void answerWith(QMessageBox::StandardButton button) {
    whenAsked<QMessageBox>([button](QMessageBox& box) { QTest::mouseClick(box.button(button), Qt::LeftButton); });
}

void clickCell(QAbstractItemView* view, int row, int column = 0) {
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, column)).center());
}

void typeInto(QWidget* editor, const QString& text) {
    editor->setFocus();
    QTest::keySequence(editor, QKeySequence::SelectAll);
    QTest::keyClicks(editor, text);
    QTest::keyClick(editor, Qt::Key_Return);
}

std::string bytesOf(const std::vector<QImage>& tiles) {
    std::string bytes;
    for (const QImage& tile : tiles)
        bytes.append(reinterpret_cast<const char*>(tile.convertToFormat(QImage::Format_RGB888).constBits()),
                     tileBytes(kTinyTileSide));
    return bytes;
}

std::string loadedTiles(const Sample& sample, const std::optional<SampleKey>& use) {
    std::vector<std::uint8_t> tiles(sample.tileCount() * tileBytes(sample.tileSide));
    loadTiles(sample, use, tiles);
    return {tiles.begin(), tiles.end()};
}

} // namespace

class TestMainWindow : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        startAfresh();
        writePicture(at("wide.png"), {168, 56});
        writePicture(at("square.png"), {56, 56});
        writePicture(at("cut.jpg"), {300, 300});
        fs::resize_file(at("cut.jpg"), fs::file_size(at("cut.jpg")) / 2);
        m_tiny
            ->addDataset("pictures", chatRow({"<image>\nWhat is it?", "A gradient."}, {"wide.png"}) +
                                         chatRow({"<image><image>\nAlike?", "No."}, {"wide.png", "square.png"}) +
                                         chatRow({"<image>\nAnd this?", "Gone."}, {"<b>absent.png"}) +
                                         chatRow({"<image>\nAnd this?", "Half."}, {"cut.jpg"}))
            .set(setting::kAugment.key, true);
        std::string chats;
        for (int row = 0; row < 20; ++row) chats += chatRow({"Count to " + std::to_string(row), "Done."});
        m_tiny->addDataset("chat", chats);
        m_tiny->project.settings.set(setting::kPackTokens.key, 300);
    }

    void cleanup() { m_window.reset(); }

    void aDroppedProjectOpens() {
        QVERIFY(button("Try the Demo") != nullptr);
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(pathText(m_tiny->save()))});
        QDragEnterEvent enter({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QCoreApplication::sendEvent(m_window.get(), &enter);
        QCoreApplication::sendEvent(m_window.get(), &drop);
        QTRY_COMPARE(named<QTableView>("Samples")->model()->rowCount(), 24);
        QCOMPARE(m_window->selection().row(), 0);
        QVERIFY(button("Try the Demo") == nullptr);
        QCOMPARE(m_window->size(), kSmallScreen);
    }

    void aClickedRowShowsInEveryPanel() {
        QVERIFY(openAndSettle(m_tiny->save()));
        clickCell(named<QTableView>("Samples"), TwoPictures);
        QVERIFY(settle());
        const Sample sample = document().corpus()->sample(TwoPictures);
        QCOMPARE(tokenView()->text().ids, sample.tokens.ids);
        QCOMPARE(std::ranges::count(child<AttentionView>()->pack().rows, TwoPictures), 1);

        std::string shown = bytesOf(tileView()->image().tiles);
        const auto& pieces = tokenView()->text().pieces;
        const auto run = std::ranges::find_if(
            pieces, [](const TokenPiece& piece) { return piece.origin.image == 1 && piece.count > 1; });
        QTest::mouseMove(tokenView()->viewport(),
                         tokenView()->boxOf(static_cast<int>(run - pieces.begin())).center().toPoint());
        QTRY_COMPARE(tileView()->image().source.path.filename(), "square.png");
        QVERIFY(m_window->statusBar()->currentMessage().contains("turn 0 · user · image 1 · masked"));
        shown += bytesOf(tileView()->image().tiles);
        QVERIFY(shown == loadedTiles(sample, std::nullopt));
    }

    void augmentationShowsOnRequest() {
        QVERIFY(openAndSettle(m_tiny->save()));
        const std::string plain = bytesOf(tileView()->image().tiles);
        QTest::mouseClick(button("Augmented"), Qt::LeftButton);
        QVERIFY(settle());
        const std::string augmented = bytesOf(tileView()->image().tiles);
        QVERIFY(augmented != plain);
        QVERIFY(augmented == loadedTiles(document().corpus()->sample(WidePicture), SampleKey{}));
    }

    void aClickedSegmentSelectsItsRow() {
        QVERIFY(openAndSettle(m_tiny->save()));
        QTest::keyClick(m_window.get(), Qt::Key_5, Qt::ControlModifier);
        QVERIFY(settle());
        auto* packs = child<PackTable>();
        const auto* model = child<PackModel>();
        const PackContents pack = model->contents(1);
        const QRectF bar = packs->barOf(model->index(1, PackModel::Tokens));
        const double middleOfSecond = (pack.loads.at(0).tokens + (pack.loads.at(1).tokens / 2.0)) / 300;
        QTest::mouseClick(packs->viewport(), Qt::LeftButton, {},
                          QPointF(bar.left() + (bar.width() * middleOfSecond), bar.center().y()).toPoint());
        QCOMPARE(m_window->selection().row(), pack.rows[1]);
        QCOMPARE(named<QTableView>("Samples")->currentIndex().row(), pack.rows[1]);
        QCOMPARE(child<AttentionView>()->pack().rows, pack.rows);
        QTest::keyClick(packs, Qt::Key_Left);
        QCOMPARE(m_window->selection().row(), pack.rows[0]);
    }

    void theSelectedPackStaysInView() {
        m_tiny->project.datasets.back().settings.set(setting::kRepeat.key, 0.0);
        m_tiny->project.datasets.front().settings.set(setting::kRepeat.key, 100.0);
        m_tiny->addDataset("one", chatRow({"Once?", "Once."}));
        m_tiny->project.settings.set(setting::kPackTokens.key, 16384);
        QVERIFY(openAndSettle(m_tiny->save()));
        QTest::keyClick(m_window.get(), Qt::Key_5, Qt::ControlModifier);
        m_window->selection().setRow(24);
        typeInto(child<QSpinBox>("pack_tokens"), "100");
        QVERIFY(settle());
        const auto* packs = child<PackTable>();
        QVERIFY(packs->selectedPack() > 30);
        QVERIFY(packs->viewport()->rect().contains(packs->visualRect(packs->currentIndex())));
    }

    void problemsLeadToTheirRows() {
        QVERIFY(openAndSettle(m_tiny->save()));
        QCOMPARE(document().corpus()->summary(DamagedPicture).fate, RowFate::Excluded); // its header is sound
        QTest::keyClick(m_window.get(), Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(child<QDockWidget>("problems")->windowTitle(), "Problems (2)");
        clickCell(named<QTableView>("Problems"), 0);
        QCOMPARE(m_window->selection().row(), MissingPicture);
        QVERIFY(settle());
        QVERIFY(shows("<b>absent.png"));
        QVERIFY(named<QPlainTextEdit>("Why the row is excluded")->toPlainText().contains("pictures.jsonl:3"));
        QCOMPARE(child<PackTable>()->selectedPack(), -1);
    }

    void aFilterWithoutMatchesOffersAllRows() {
        QVERIFY(openAndSettle(m_tiny->save()));
        QTest::keyClick(named<QComboBox>("Status filter"), Qt::Key_End);
        QTRY_COMPARE(named<QTableView>("Samples")->model()->rowCount(), 2);
        QTest::keyClick(named<QComboBox>("Dataset filter"), Qt::Key_End);
        QTRY_VERIFY(shows("No row matches"));
        QTest::mouseClick(button("Show All Rows"), Qt::LeftButton);
        QTRY_COMPARE(named<QTableView>("Samples")->model()->rowCount(), 24);
        QCOMPARE(m_window->selection().row(), 0);
    }

    void aLimitChangesUndoesAndSaves() {
        QVERIFY(openAndSettle(m_tiny->save()));
        QCOMPARE(tileView()->image().tiles.size(), 4U);
        typeInto(child<QSpinBox>("max_tiles"), "1");
        QTRY_COMPARE(tileView()->image().tiles.size(), 1U);
        QVERIFY(m_window->isWindowModified());
        QTest::keySequence(child<QSpinBox>("max_tiles"), QKeySequence::Undo);
        QTRY_COMPARE(tileView()->image().tiles.size(), 4U);
        QCOMPARE(child<QSpinBox>("max_tiles")->value(), 12);
        QVERIFY(!m_window->isWindowModified());

        QTest::mouseClick(named<QAbstractButton>("Reset Tokens per pack"), Qt::LeftButton);
        QTRY_COMPARE(child<PackModel>()->rowCount(), 1);
        child<QSpinBox>("pack_tiles")->setFocus();
        QTest::keySequence(child<QSpinBox>("pack_tiles"), QKeySequence::SelectAll);
        QTest::keyClicks(child<QSpinBox>("pack_tiles"), "24"); // and no Return
        QTest::keySequence(m_window.get(), QKeySequence::Save);
        const Settings saved = openProject(at("project.json")).settings;
        QVERIFY(!saved.has(setting::kPackTokens.key));
        QCOMPARE(saved[setting::kPackTiles], 24);
        QVERIFY(!m_window->isWindowModified());
    }

    void aStageFollowsItsSettings() {
        QVERIFY(openAndSettle(m_tiny->save()));
        auto* layers = child<SettingsPanel>()->findChild<QTreeWidget*>();
        const QTreeWidgetItem* stage = layers->topLevelItem(3);
        clickCell(layers, 3);
        const int packs = child<PackModel>()->rowCount();
        typeInto(child<QSpinBox>("packs_per_step"), "2");
        QTRY_COMPARE(stage->text(1), QString("%1 steps of 2 packs").arg((packs + 1) / 2));

        typeInto(child<QLineEdit>("lr"), "fast");
        QVERIFY(shows("fast"));
        QCOMPARE(document().undoStack().count(), 1);

        auto* data = named<QListWidget>("The stage's datasets");
        data->setCurrentRow(1);
        QTest::keyClick(data, Qt::Key_Space);
        QTRY_COMPARE(child<PackModel>()->packs().statistics.samples, 2);
    }

    void datasetsComeAndGo() {
        QVERIFY(openAndSettle(m_tiny->save()));
        child<SettingsPanel>()->addDatasets({at("chat.jsonl")});
        QTRY_COMPARE(named<QTableView>("Samples")->model()->rowCount(), 44);
        m_window->selection().setRow(43);
        clickCell(child<SettingsPanel>()->findChild<QTreeWidget*>(), 1);
        QTest::mouseClick(button("Remove"), Qt::LeftButton);
        QTRY_COMPARE(named<QTableView>("Samples")->model()->rowCount(), 40);
        QCOMPARE(m_window->selection().row(), 0);
        QVERIFY(fs::exists(at("pictures.jsonl")));
    }

    void aBadEditCanBeUndoneInPlace() {
        QVERIFY(openAndSettle(m_tiny->save()));
        typeInto(child<QLineEdit>("model"), pathText(at("no-such-model")));
        QTRY_COMPARE(document().state(), State::Failed);
        QVERIFY(shows("no-such-model"));
        QTest::mouseClick(button("Undo the Change"), Qt::LeftButton);
        QTRY_COMPARE(document().state(), State::Ready);
        QVERIFY(!shows("no-such-model"));
    }

    void aDatasetAsksForAModelAndIsNeverOverwritten() {
        writeFile(at("rows.json"), readFile(at("chat.jsonl")));
        m_window->open(at("rows.json"));
        QTRY_COMPARE(document().state(), State::NeedsModel);
        typeInto(named<QLineEdit>("Model folder or Hugging Face name"), pathText(at("absent")));
        QTRY_VERIFY(shows(pathText(at("absent"))));
        typeInto(named<QLineEdit>("Model folder or Hugging Face name"), pathText(at("model")));
        QTRY_COMPARE(document().state(), State::Ready);

        QVERIFY(!errorOf([&] { document().save(at("rows.json")); }).empty());
        whenAsked<QFileDialog>([](QDialog& dialog) { dialog.accept(); });
        QTest::keySequence(m_window.get(), QKeySequence::Save);
        QCOMPARE(document().projectFile(), at("project.json"));
        QCOMPARE(openProject(at("project.json")).settings[setting::kModel], at("model"));
        QCOMPARE(readFile(at("rows.json")), readFile(at("chat.jsonl")));
    }

    void aRunKeepsItsFrozenProject() {
        const RunFolder run{at("run")};
        fs::create_directory(run.path);
        saveProject(m_tiny->project, run.projectFile());
        writeRunStatus(run, {.state = RunState::Finished});
        QVERIFY(openAndSettle(run.path));
        QVERIFY(!named<QTableView>("Samples")->isVisible()); // Train is on show
        QVERIFY(document().projectFile().empty());
        QVERIFY(!errorOf([&] { document().save(run.projectFile()); }).empty());
    }

    void aHubNameInAFileWaitsForConsent() {
        m_tiny->project.settings.set(setting::kModel.key, "owner/name");
        m_window->open(m_tiny->save());
        QTRY_COMPARE(document().state(), State::NeedsDownload);
        QVERIFY(!document().loading().isRunning());
        QTest::mouseClick(button("Download"), Qt::LeftButton);
        QTRY_VERIFY(document().error().contains("HF_HUB_OFFLINE"));
    }

    void aLoadErrorOffersAnotherTry() {
        m_window->open(at("project.json"));
        QTRY_VERIFY(shows(pathText(at("project.json"))));
        (void)m_tiny->save();
        QTest::mouseClick(button("Try Again"), Qt::LeftButton);
        QTRY_COMPARE(document().state(), State::Ready);
    }

    void anotherTryReadsAMendedMetaFile() {
        writeFile(at("meta.json"), R"({"chat": {"annotation": "typo.jsonl"}})");
        m_window->open(at("meta.json"));
        QTRY_COMPARE(document().state(), State::NeedsModel);
        document().setModel(at("model"));
        QTRY_VERIFY(shows(pathText(at("typo.jsonl"))));
        writeFile(at("meta.json"), R"({"chat": {"annotation": "chat.jsonl"}})");
        QTest::mouseClick(button("Try Again"), Qt::LeftButton);
        QVERIFY(settle());
        QCOMPARE(document().corpus()->rowCount(), 20);
    }

    void reloadingKeepsEditsUntilTheFileChanges() {
        QVERIFY(openAndSettle(m_tiny->save()));
        Project edited = document().project();
        edited.settings.set(setting::kSeed.key, 1);
        document().edit({}, edited);
        document().reload();
        QVERIFY(settle());
        QVERIFY(document().project() == edited);

        m_tiny->project.settings.set(setting::kSeed.key, 2);
        (void)m_tiny->save();
        VERIFY_REFUSED(document().save(at("project.json")), "has changed since it was read");
        document().reload();
        QVERIFY(settle());
        QCOMPARE(document().corpus()->settings()[setting::kSeed], 2);
        QVERIFY(!document().isModified());
        document().undoStack().undo();
        QVERIFY(document().project() == edited);
        for (int time = 0; time < 2; ++time) document().save(at("project.json"));
        QCOMPARE(openProject(at("project.json")).settings[setting::kSeed], 1);
    }

    void closingAsksAboutChanges() {
        QVERIFY(openAndSettle(m_tiny->save()));
        typeInto(child<QSpinBox>("max_tiles"), "2");
        answerWith(QMessageBox::Cancel);
        QVERIFY(!m_window->close());
        answerWith(QMessageBox::Save);
        QVERIFY(m_window->close());
        QCOMPARE(openProject(at("project.json")).settings[setting::kMaxTiles], 2);
    }

    void aLoadCanBeStoppedOrClosed() {
        std::string rows;
        for (int row = 0; row < 20'000; ++row) rows += chatRow({"Say " + std::to_string(row), "No."});
        m_tiny->addDataset("many", rows);
        connect(&document(), &Document::projectChanged, this, [this] {
            if (document().isOpen()) document().cancel();
        });
        m_window->open(m_tiny->save());
        QTRY_VERIFY(shows("Loading was stopped"));
        QTest::mouseClick(button("Try Again"), Qt::LeftButton);
        QCOMPARE(document().state(), State::Loading);
        QVERIFY(m_window->close());
        showWindow();
        QVERIFY(openAndSettle(at("project.json")));
        QCOMPARE(document().corpus()->rowCount(), 20'024);
    }

    void aLongSampleScrollsToItsLastToken() {
        m_tiny->project.settings.set(setting::kPackTokens.key, 1 << 16);
        m_tiny->addDataset("long", chatRow({"Go on.", std::string(32'768, '#')}));
        QVERIFY(openAndSettle(m_tiny->save()));
        m_window->selection().setRow(24);
        QVERIFY(settle());
        auto* view = tokenView();
        QVERIFY(view->text().ids.size() > 32'768);
        view->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
        const QRectF stop = view->boxOf(static_cast<int>(view->text().pieces.size()) - 2);
        QVERIFY(view->viewport()->rect().contains(stop.toRect()));
        QTest::mouseMove(view->viewport(), stop.center().toPoint());
        const QString position = QString("id %1 · position %2 ·")
                                     .arg(document().corpus()->encoder().stopToken())
                                     .arg(view->text().ids.size() - 2);
        QTRY_VERIFY(m_window->statusBar()->currentMessage().startsWith(position));
    }

    void theLayoutIsKeptUntilReset() {
        QVERIFY(openAndSettle(m_tiny->save()));
        child<QDockWidget>("images")->close();
        QVERIFY(m_window->close());
        showWindow();
        QVERIFY(openAndSettle(at("project.json")));
        QVERIFY(!tileView()->isVisible());
        QVERIFY(tokenView()->isVisible());
        for (QAction* action : m_window->findChildren<QAction*>())
            if (action->text() == "&Reset Layout") action->trigger();
        QVERIFY(tileView()->isVisible());
    }

private:
    [[nodiscard]] TileView* tileView() const { return child<QDockWidget>("images")->findChild<TileView*>(); }
    [[nodiscard]] TokenView* tokenView() const { return child<QDockWidget>("tokens")->findChild<TokenView*>(); }

    template <class Object>
    [[nodiscard]] Object* child(const QString& name = {}) const {
        return m_window->findChild<Object*>(name);
    }

    /// A visible one before any other.
    template <class Widget>
    [[nodiscard]] Widget* named(const QString& accessibleName) const {
        Widget* found = nullptr;
        for (Widget* widget : m_window->findChildren<Widget*>())
            if (widget->accessibleName() == accessibleName && (found == nullptr || widget->isVisible())) found = widget;
        return found;
    }

    [[nodiscard]] QAbstractButton* button(const QString& text) const {
        for (auto* each : m_window->findChildren<QAbstractButton*>())
            if (each->isVisible() && each->text() == text) return each;
        return nullptr;
    }

    [[nodiscard]] bool shows(const QString& text) const {
        return std::ranges::any_of(m_window->findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->textFormat() == Qt::PlainText && label->text().contains(text);
        });
    }

    /// Waits until the document and the panels have nothing more to load.
    [[nodiscard]] bool settle() const {
        return QTest::qWaitFor([this] { return isSettled(); }, 60'000);
    }

    [[nodiscard]] bool openAndSettle(const fs::path& path) const {
        m_window->open(path);
        return settle();
    }
};

QTEST_MAIN(TestMainWindow)
#include "test_main_window.moc"
