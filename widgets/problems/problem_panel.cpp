#include "widgets/problems/problem_panel.h"

#include "widgets/colours.h"
#include "widgets/plain_text.h"
#include "widgets/samples/row_table.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace tilewright {
namespace {

constexpr int kPadding = 4;
constexpr int kMostWarnings = 4;

/// Draws a cell's second line in the second rank, and its decoration as a bar at the left.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, tintOf(Hue::Sky, option.palette, option.widget->hasFocus() ? 0.45F : 0.3F));
        QRect room = option.rect.adjusted(kPadding, kPadding, -kPadding, -kPadding);
        if (const QVariant mark = cell.data(Qt::DecorationRole); mark.isValid()) {
            painter->fillRect(QRect(room.topLeft(), QSize(3, room.height())), mark.value<QColor>());
            room.setLeft(room.left() + (2 * kPadding));
        }
        painter->setPen(option.palette.color(QPalette::Text));
        for (const QString& line : cell.data().toString().split('\n')) {
            painter->drawText(room, Qt::AlignTop, option.fontMetrics.elidedText(line, Qt::ElideRight, room.width()));
            room.setTop(room.top() + option.fontMetrics.lineSpacing());
            painter->setPen(mutedText(option.palette));
        }
        painter->restore();
    }
};

QStringList warningsOf(const Corpus& corpus) {
    QStringList warnings;
    for (const std::string& warning : corpus.warnings()) warnings << ProblemPanel::tr("⚠ %1").arg(toQString(warning));
    return warnings;
}

} // namespace

ProblemPanel::ProblemPanel(Selection& selection) : ProblemPanel(selection, new QTableView) {}

ProblemPanel::ProblemPanel(Selection& selection, QTableView* table)
    : CorpusPanel(selection, table), m_table(table), m_model(new ProblemModel(this)),
      m_dataset(filterBox(tr("Dataset of the problems"))), m_code(filterBox(tr("Code of the problems"), 22)),
      m_detail(new QPlainTextEdit), m_warnings(noteLabel()), m_review(new ReviewBar(selection)) {
    setUpRowTable(table, tr("Problems"));
    table->setModel(m_model);
    table->setItemDelegate(new TwoLineDelegate(table));
    table->setAlternatingRowColors(true);
    table->verticalHeader()->setDefaultSectionSize(2 * (fontMetrics().lineSpacing() + kPadding));
    QHeaderView* header = table->horizontalHeader();
    header->setStretchLastSection(true);
    header->resizeSection(ProblemModel::DatasetAndLine, 12 * fontMetrics().horizontalAdvance('0'));
    header->resizeSection(ProblemModel::CodeAndFate, 18 * fontMetrics().horizontalAdvance('0'));
    m_detail->setAccessibleName(tr("The selected problem"));
    m_detail->setReadOnly(true);
    m_detail->setFixedHeight((4 * fontMetrics().lineSpacing()) + (3 * kPadding));
    m_warnings->setMaximumHeight(kMostWarnings * fontMetrics().lineSpacing());

    auto* footer = new QWidget;
    auto* column = new QVBoxLayout(footer);
    column->setContentsMargins({});
    auto* buttons = new QHBoxLayout;
    auto* editButtons = new QHBoxLayout;
    column->addWidget(m_review);
    column->addWidget(m_detail);
    column->addLayout(editButtons);
    column->addLayout(buttons);
    column->addWidget(m_warnings);
    addRemedy(buttons, tr("Set the Media Folder…"), Remedy::SetMediaFolder, {ProblemCode::MissingImage});
    addRemedy(buttons, tr("Map Fields…"), Remedy::MapFields,
              {ProblemCode::UnknownShape, ProblemCode::MissingField, ProblemCode::NothingSupervised});
    addRemedy(buttons, tr("Fetch Remote Media…"), Remedy::FetchMedia, {ProblemCode::RemoteImage});
    buttons->addStretch();
    addEditButtons(editButtons);
    QHBoxLayout* controls = layOutPanel(this, body(), footer);
    controls->addWidget(m_dataset);
    controls->addWidget(m_code);
    controls->addStretch();
    setFocusProxy(table);

    for (const QComboBox* filter : {m_dataset, m_code})
        connect(filter, &QComboBox::activated, this, [this] {
            m_query = {.dataset = chosenDataset(m_dataset)};
            if (m_code->currentIndex() > 0) m_query.code = static_cast<ProblemCode>(m_code->currentData().toInt());
            m_table->scrollToTop();
            refresh();
        });
    connect(body(), &MessageStack::nextStepRequested, this, [this] {
        m_query = {};
        m_dataset->setCurrentIndex(0);
        refresh();
    });
    selectRowsWith(table, m_model, selection);
    reviewRowsWith(table, m_model, m_review);
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ProblemPanel::showDetail);
}

void ProblemPanel::addRemedy(QHBoxLayout* buttons, const QString& text, Remedy remedy,
                             const QList<ProblemCode>& codes) {
    auto* button = new QPushButton(text);
    buttons->addWidget(button);
    button->hide();
    connect(m_model, &ProblemModel::modelReset, button, [=, this] {
        const bool wasHidden = button->isHidden();
        button->setVisible(!datasetsWith(codes).isEmpty());
        button->setEnabled(remedy != Remedy::FetchMedia || (corpus() && !corpus()->isHead()));
        if (wasHidden && !datasetsWith(codes, 0.5).isEmpty()) Q_EMIT attentionNeeded();
    });
    connect(button, &QPushButton::clicked, this, [=, this] {
        // The list lags behind a new corpus, whose datasets may be others.
        if (m_model->list().corpus == corpus()) Q_EMIT remedyRequested(remedy, datasetsWith(codes));
    });
}

QList<int> ProblemPanel::datasetsWith(const QList<ProblemCode>& codes, double share) const {
    const ProblemList& list = m_model->list();
    QList<int> datasets;
    for (int dataset = 0; dataset < std::ssize(list.counts); ++dataset) {
        const RowRange rows = list.corpus->rowsOf(dataset);
        const auto least = static_cast<std::int64_t>(share * static_cast<double>(rows.end - rows.begin));
        if (std::ranges::any_of(codes, [&](ProblemCode code) { return list.count({dataset, code}) > least; }))
            datasets << dataset;
    }
    std::optional<int> first = m_query.dataset;
    if (const QModelIndex chosen = m_table->currentIndex(); chosen.isValid())
        first = list.corpus->summary(m_model->rowAt(chosen.row())).dataset;
    if (first && datasets.removeOne(*first)) datasets.prepend(*first);
    return datasets;
}

void ProblemPanel::showCorpus() {
    listDatasets(m_dataset);
    m_query.dataset = chosenDataset(m_dataset);
    if (corpus()) {
        refresh();
    } else {
        m_query = {};
        present({});
    }
}

void ProblemPanel::showSelection() {
    markSelectedRow(m_table, m_model, selection());
}

void ProblemPanel::refresh() {
    job().start([corpus = corpus(), query = m_query](const Job& job) { return listProblems(corpus, query, job); },
                [this](ProblemList list) { present(std::move(list)); });
}

void ProblemPanel::present(ProblemList list) {
    const QStringList warnings = corpus() ? warningsOf(*corpus()) : QStringList();
    m_warnings->setText(warnings.join('\n'));
    m_warnings->setToolTip(plainToolTip(m_warnings->text()));
    m_warnings->setVisible(!warnings.isEmpty());
    const qint64 problems = list.count({});
    const qint64 count = problems + warnings.size();
    setWindowTitle(count == 0 ? tr("Problems") : tr("Problems (%1)").arg(countText(count)));
    if (!list.problems.empty()) {
        body()->showContent();
    } else if (problems > 0) {
        body()->showMessage(tr("No problem matches the filter."), tr("Show All Problems"));
    } else if (corpus() && corpus()->isHead()) {
        body()->showMessage(tr("The first rows have no problem. The others are being read."));
    } else if (corpus() && corpus()->project().edits) {
        body()->showMessage(tr("No row has a problem after the edits."));
    } else {
        body()->showMessage(tr("No problem has been found: each row is used as it is written."));
    }
    const int scrolled = m_table->verticalScrollBar()->value();
    m_review->setCorpus(list.corpus);
    m_review->setVisible(!list.problems.empty());
    m_model->setProblems(std::move(list));
    fitToNewRows(m_table, corpus() ? corpus()->rowCount() : 0);
    listCodes();
    showSelection();
    m_table->verticalScrollBar()->setValue(scrolled);
    showDetail();
}

void ProblemPanel::listCodes() {
    std::vector<std::pair<std::int64_t, ProblemCode>> counted;
    for (int number = 0; number < kProblemCodeCount; ++number) {
        const auto code = static_cast<ProblemCode>(number);
        const std::int64_t count = m_model->list().count({m_query.dataset, code});
        if (count > 0 || code == m_query.code) counted.emplace_back(count, code);
    }
    std::ranges::sort(counted, std::greater());
    m_code->clear();
    m_code->addItem(tr("Any code"));
    for (const auto& [count, code] : counted) {
        m_code->addItem(tr("%1 (%2)").arg(engineText(nameOf(code)), countText(count)), static_cast<int>(code));
        if (code == m_query.code) m_code->setCurrentIndex(m_code->count() - 1);
    }
}

void ProblemPanel::showDetail() {
    showEditButtons();
    const QItemSelection chosen = m_table->selectionModel()->selection();
    m_detail->setVisible(m_model->rowCount() > 0);
    m_detail->setPlaceholderText(tr("Select a problem to read all of it."));
    if (chosen.isEmpty()) {
        m_detail->clear();
        return;
    }
    const Finding finding = m_model->findingAt(chosen.first().top());
    m_detail->setPlainText(tr("%1\n%2\n%3, line %4")
                               .arg(toQString(finding.message), engineText(finding.remedy), toQString(finding.file),
                                    QString::number(finding.line)));
}

} // namespace tilewright
