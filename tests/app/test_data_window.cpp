#include "engine/project/mapping_settings.h"
#include "engine/project/setting_list.h"
#include "tests/app/window_test.h"
#include "tests/support/checks.h"
#include "tests/support/driver.h"
#include "tests/support/texts.h"
#include "widgets/job_progress.h"
#include "widgets/packs/pack_model.h"
#include "widgets/plain_text.h"
#include "widgets/problems/problem_model.h"
#include "widgets/tiles/film_strip.h"
#include "widgets/tokens/token_view.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDialog>
#include <QMimeData>
#include <QPainter>
#include <QPdfWriter>
#include <QPlainTextEdit>
#include <QStatusBar>
#include <QTabBar>
#include <QTableView>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTextEdit>
#include <QTreeWidget>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

void clickRow(QAbstractItemView& view, int row) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(row, 0)).center());
}

void writePdf(const fs::path& file, int pages) {
    QPdfWriter writer(pathText(file));
    writer.setPageSize(QPageSize(QPageSize::A7));
    QPainter painter(&writer);
    for (int page = 0; page < pages; ++page) {
        if (page > 0) writer.newPage();
        painter.fillRect(painter.viewport(), QColor(page * 100, 0, 0));
    }
}

} // namespace

class TestDataWindow : public QObject, WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void init() { startAfresh(); }

    void cleanup() { m_window.reset(); }

    void importPreviewsTheTickedFieldsAndOpensItsProject() {
        for (const char* name : {"a.png", "B.jpg", "alone.png"}) writePicture(at("scans") / name, {56, 56});
        putJson(at("labels/a.json"), "{'total': 12.50, 'shop': 'Café', 'meta': {'by': 'x'}}");
        putJson(at("labels/b.json"), "{'shop': 'Bar', 'total': 3.00}");
        m_tiny->addDataset("chat", chatRow({"Hi", "Hello"}));
        openProjectFile();
        QTest::keyClick(m_window.get(), Qt::Key_I, Qt::ControlModifier);
        fill(*m_window, "Pictures", pathText(at("scans")));
        fill(*m_window, "Labels", pathText(at("labels")));
        awaitText(*m_window, "2 pictures have a label; 1 unmatched");
        QVERIFY(!offers(*m_window, "Import"));
        QVERIFY(anyText("Unmatched pictures and labels").contains("alone.png"));
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Prompt"), "Read it.");
        QTest::keyClick(&named<QWidget>(*m_window, "Row of the preview"), Qt::Key_Up);
        awaitPreview("{'meta': {'by': 'x'}, 'shop': 'Café', 'total': 12.50}");

        auto& fields = named<QTreeWidget>(*m_window, "Fields of the answer");
        fields.setCurrentItem(fields.findItems("meta", Qt::MatchExactly).at(0));
        QTest::keyClick(&fields, Qt::Key_Space);
        fill(*m_window, "Key order", "total");
        awaitPreview("{'total': 12.50, 'shop': 'Café'}");
        click(*m_window, "Import");
        waitUntil(*m_window, "the import",
                  [this] { return document().projectFile() == at("scans-project/project.json"); });
        settle();
        QCOMPARE(document().corpus()->rowCount(), 2);
        const Sample sample = document().corpus()->sample(1);
        QCOMPARE(sample.turns.at(0).text, "<image>\nRead it.");
        QCOMPARE(sample.turns.at(1).text + '\n', jsonLine("{'total': 12.50, 'shop': 'Café'}"));
        QVERIFY(!document().isModified());
    }

    void anUnknownShapeIsMapped() {
        writePicture(at("7.png"), {56, 56});
        m_tiny->addDataset("odd", jsonLine("{'sku': 7, 'info': {'colour': 'red'}}") + jsonLine("{'sku': 8}"));
        openProjectFile();
        click(*m_window, "Map Fields…"); // the panel has come forward by itself
        awaitText(*m_window, "Usable: 0 of the first 2");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Question"), "Colour of {sku}?");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Pictures"), "{sku}.png");
        named<QPlainTextEdit>(*m_window, "Answer").setFocus();
        auto& fields = named<QTreeWidget>(*m_window, "Fields of the rows");
        const QPoint colour = fields.visualItemRect(fields.findItems("info.colour", Qt::MatchExactly).at(0)).center();
        QTest::mouseClick(fields.viewport(), Qt::LeftButton, {}, colour);
        QTest::mouseDClick(fields.viewport(), Qt::LeftButton, {}, colour);
        awaitText(*m_window, "Usable: 1 of the first 2");
        awaitPreview("Colour of 7?");
        click(*m_window, "Use This Mapping");
        settle();
        QCOMPARE(document().project().datasets[0].settings[setting::kMapAnswer], "{info.colour}");
        QCOMPARE(document().corpus()->sample(0).turns.at(1).text, "red");
        QCOMPARE(document().corpus()->summary(0).images, 1);
    }

    void droppedSourcesOpenOrJoinTheProject() {
        writePicture(at("captions/a.png"), {56, 56});
        put(at("captions/a.txt"), "A gradient.");
        put(at("table.csv"), "instruction,output\r\nOne?,1\r\nTwo?,2\r\n");
        put(at("array.json"), '[' + chatRow({"Hi", "Hello"}) + ']');
        document().setModel(at("model"));
        drop({at("captions"), at("table.csv")});
        QTRY_COMPARE_WITH_TIMEOUT(document().project().datasets.size(), 2U, kPatienceMs);
        settle();
        QCOMPARE(document().corpus()->totals({.end = document().corpus()->rowCount()}).usable, 3);
        QCOMPARE(named<QTableView>(*m_window, "Samples").model()->index(0, 2).data(), "A gradient.");

        QTimer::singleShot(100, this, [this] { click(*m_window, "Add to the Project"); });
        drop({at("array.json")});
        QTRY_COMPARE_WITH_TIMEOUT(named<QTableView>(*m_window, "Samples").model()->rowCount(), 4, kPatienceMs);
    }

    void problemsAreFilteredAndExplained() {
        m_tiny->addDataset("one", chatRow({"Fine?", "Yes."}) + "\n{broken\n" + chatRow({"<image>", "A"}, {"gone.png"}));
        m_tiny->addDataset("two", chatRow({"<image>", "B"}, {"<b>lost.png"}));
        auto* model = m_window->findChild<ProblemModel*>();
        const QAbstractItemModelTester tester(model);
        openProjectFile();
        QTest::keyClick(m_window.get(), Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(model->rowCount(), 3);
        QCOMPARE(model->index(0, ProblemModel::DatasetAndLine).data(), "one\nline 3");
        QCOMPARE(model->index(0, ProblemModel::CodeAndFate).data(), "malformed-row\nExcluded");

        auto& code = named<QComboBox>(*m_window, "Code of the problems");
        QTest::keyClick(&code, Qt::Key_Down);
        settle();
        QCOMPARE(code.currentText(), "missing-image (2)");
        QCOMPARE(model->rowCount(), 2);
        clickRow(named<QTableView>(*m_window, "Problems"), 1);
        QCOMPARE(m_window->selection().row(), 3);
        const QString detail = anyText("The selected problem");
        QVERIFY(detail.contains("<b>lost.png") && detail.contains("two.jsonl, line 1"));
        QVERIFY(detail.contains(toQString(remedyOf(ProblemCode::MissingImage))));
        QVERIFY(!offers(*m_window, "Map Fields…") && !offers(*m_window, "Fetch Remote Media…"));
    }

    void aMovedMediaFolderIsSetOnce() {
        for (const std::string name : {"cats", "dogs"}) {
            writePicture(at("new") / name / "1.png", {56, 56});
            m_tiny->addDataset(name, chatRow({"<image>", name}, {"1.png"}))
                .set(setting::kRoot.key, (at("old") / name).string());
        }
        openProjectFile();
        click(*m_window, "Set the Media Folder…");
        chooseFile(*m_window, at("new/cats"));
        settle();
        QCOMPARE(document().corpus()->totals({.end = 2}).usable, 2);
        QCOMPARE(document().corpus()->mediaRoot(1), at("new/dogs"));
        QCOMPARE(document().undoStack().count(), 1);
    }

    void remoteMediaWaitsForConsent() {
        writePicture(at("served.png"), {56, 56});
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        int requests = 0;
        connect(&server, &QTcpServer::newConnection, this, [&] {
            ++requests;
            QTcpSocket* socket = server.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [=, this] {
                socket->readAll();
                socket->write(QByteArray::fromStdString("HTTP/1.0 200 OK\r\n\r\n" + readFile(at("served.png"))));
                socket->disconnectFromHost();
            });
        });
        const std::string address = "http://127.0.0.1:" + std::to_string(server.serverPort()) + "/";
        std::string rows;
        for (const char letter : {'a', 'b', 'c', 'd'}) rows += chatRow({"<image>", "Far."}, {address + letter});
        m_tiny->addDataset("remote", rows);
        openProjectFile();
        click(*m_window, "Fetch Remote Media…");
        QTRY_VERIFY(anyText("Hosts").startsWith("127.0.0.1"));
        click(*m_window, "Fetch");
        awaitText(*m_window, "4 failed.");
        QVERIFY(anyText("Failed addresses").contains(toQString(address + "d: it leads to this machine")));
        QCOMPARE(requests, 0);
        click(*m_window, "Also from this computer and its local network (--local-network)");
        click(*m_window, "Fetch");
        awaitText(*m_window, "Fetched 4 files.");
        settle();
        QCOMPARE(requests, 4);
        QCOMPARE(document().corpus()->summary(0).fate, RowFate::Used);
    }

    void pagesAndFramesStandInAStrip() {
        writePdf(at("report.pdf"), 3);
        writePicture(at("cover.png"), {56, 56});
        for (int frame = 0; frame < 8; ++frame) writePicture(at("clip") / (std::to_string(frame) + ".png"), {64, 48});
        m_tiny->addDataset("media", chatRow({"<image><image>", "A report."}, {"cover.png", "report.pdf"}) +
                                        jsonLine("{'video': 'clip', 'conversations': [{'from': 'human', 'value': "
                                                 "'<video>'}, {'from': 'gpt', 'value': 'Still.'}]}"));
        openProjectFile();
        auto* strip = m_window->findChild<FilmStrip*>();
        QVERIFY(!strip->isVisible());
        auto& tabs = named<QTabBar>(*m_window, "The row's images");
        QCOMPARE(tabs.count(), 2);
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
        QTRY_VERIFY(strip->isVisible());
        QCOMPARE(strip->count(), 3);
        clickRow(*strip, 2);
        QCOMPARE(m_window->selection().image(), 3);
        QCOMPARE(strip->currentItem()->text(), "Page 3");
        const QImage page = tileView().image().picture;
        QCOMPARE(page.pixelColor(page.rect().center()), QColor(200, 0, 0));

        clickRow(named<QTableView>(*m_window, "Samples"), 1);
        settle();
        QCOMPARE(strip->count(), document().corpus()->summary(1).images);
        QCOMPARE(strip->item(0)->text(), "Frame 1");
        QTest::keyClick(strip, Qt::Key_Right);
        QCOMPARE(tileView().image().source.number, document().corpus()->sample(1).images.at(1).number);
    }

    void boxesAreDrawnOnTheirImage() {
        for (const char* name : {"a.png", "b.png"}) writePicture(at(name), {112, 56});
        m_tiny->addDataset("boxes", chatRow({"<image>Find it.", "<ref>cat</ref><box>[[100, 400, 400, 900]]</box>",
                                             "<image>And here?", "Nowhere."},
                                            {"a.png", "b.png"}));
        openProjectFile();
        const QRectF area = tileView().pictureArea();
        const auto place = [&](double x, double y) {
            return (area.topLeft() + QPointF(x * area.width(), y * area.height())).toPoint();
        };
        const QImage with = tileView().grab().toImage();
        QTest::mouseMove(&tileView(), place(0.2, 0.7));
        QTRY_VERIFY(m_window->statusBar()->currentMessage().contains("cat [100, 400, 400, 900]"));
        click(*m_window, "Boxes");
        const QImage without = tileView().grab().toImage();
        for (const QPoint edge : {place(0.4, 0.7), place(0.25, 0.9), place(0.1, 0.7)})
            QVERIFY(with.pixel(edge) != without.pixel(edge));
        QCOMPARE(with.pixel(place(0.25, 0.7)), without.pixel(place(0.25, 0.7)));
        m_window->selection().setImage(1);
        QVERIFY(tileView().image().boxes.empty());
    }

    void aPairShowsItsRejectedAnswer() {
        m_tiny->addDataset("pairs", jsonLine("{'question': 'Colour?', 'chosen': 'Red.', 'rejected': 'Seven.'}") +
                                        chatRow({"Hi", "Hello"}));
        openProjectFile();
        auto& rejected = named<TokenView>(*m_window, "Tokens of the rejected side");
        QCOMPARE(rejected.text().ids, document().corpus()->sample(0).rejected.ids);
        clickRow(named<QTableView>(*m_window, "Samples"), 1);
        settle();
        QVERIFY(!rejected.isVisible());
    }

    void theFirstRowsShowWhileTheOthersAreIndexed() {
        std::string rows;
        for (int row = 0; row < 3000; ++row) rows += chatRow({"Say " + std::to_string(row), "No."});
        m_tiny->addDataset("many", rows);
        m_tiny->addDataset("few", chatRow({"Last?", "Last."}));
        const auto hold = connect(&document(), &Document::shownCorpusChanged, this, [this] {
            if (document().shownCorpus()) document().loading().cancel(); // as if indexing took for ever
        });
        m_window->open(m_tiny->save());
        awaitText(*m_window, "These are the first rows");
        auto& table = named<QTableView>(*m_window, "Samples");
        QVERIFY(table.model()->rowCount() < 3000 && !document().corpus());
        table.setFocus();
        QTest::keyClick(&table, Qt::Key_End, Qt::ControlModifier);
        QTRY_COMPARE(table.currentIndex().siblingAtColumn(2).data(), "Last?");
        QCOMPARE(m_window->findChild<PackModel*>()->rowCount(), 0);

        disconnect(hold);
        QTest::keyClick(m_window.get(), Qt::Key_F5);
        settle();
        QCOMPARE(table.model()->rowCount(), 3001);
        QCOMPARE(m_window->selection().row(), 3000);
        QVERIFY(m_window->findChild<PackModel*>()->rowCount() > 0);
    }

    void reopeningTrustsTheCacheAndThenRechecks() {
        writePicture(at("a.png"), {56, 56});
        m_tiny->addDataset("one", chatRow({"<image>", "A"}, {"a.png"}));
        openProjectFile();
        fs::remove(at("a.png"));
        std::vector<RowFate> fates;
        const auto noting = connect(&document(), &Document::corpusChanged, this, [&] {
            if (document().corpus()) fates.push_back(document().corpus()->summary(0).fate);
        });
        openProjectFile();
        disconnect(noting);
        QCOMPARE(fates, (std::vector{RowFate::Used, RowFate::Excluded}));
    }

    void longWorkShowsTheTimeLeftAndStops() {
        BackgroundJob job;
        JobProgress progress(job, "Working", m_window.get());
        connect(&progress, &JobProgress::stopRequested, &job, &BackgroundJob::cancel);
        job.start(
            [](const Job& work) {
                for (int done = 0; done < 60'000; ++done, QThread::msleep(10)) work.report("Counting", done, 60'000);
                return true;
            },
            [](bool) {});
        QVERIFY(awaitText(*m_window, " min left").startsWith("Counting, "));
        click(progress, "Stop");
        QVERIFY(!job.isRunning());
    }

private:
    [[nodiscard]] TileView& tileView() const {
        return *m_window->findChild<QWidget*>("images")->findChild<TileView*>();
    }

    /// Of an editor, visible or not.
    [[nodiscard]] QString anyText(const QString& name) const {
        for (const auto* editor : m_window->findChildren<QPlainTextEdit*>())
            if (editor->accessibleName() == name) return editor->toPlainText();
        return {};
    }

    void awaitPreview(QString part) const {
        const auto& preview = named<QTextEdit>(*m_window, "Preview");
        waitUntil(*m_window, part.replace('\'', '"'), [&] { return preview.toPlainText().contains(part); });
    }

    void drop(const std::vector<fs::path>& paths) const {
        QList<QUrl> urls;
        for (const fs::path& path : paths) urls << QUrl::fromLocalFile(pathText(path));
        QMimeData dragged;
        dragged.setUrls(urls);
        QDragEnterEvent enter({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QCoreApplication::sendEvent(m_window.get(), &enter);
        QCoreApplication::sendEvent(m_window.get(), &drop);
    }

    void openProjectFile() const {
        m_window->open(m_tiny->save());
        settle();
    }
};

QTEST_MAIN(TestDataWindow)
#include "test_data_window.moc"
