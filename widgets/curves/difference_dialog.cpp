#include "widgets/curves/difference_dialog.h"

#include "engine/curves/run_differences.h"
#include "engine/project/settings.h"
#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QTableWidget>

namespace tilewright {
namespace {

constexpr int kFirstRunColumn = 2;

QString subjectText(const std::string& subject) {
    if (const SettingSpec* spec = findSpec(subject)) return engineText(spec->label);
    if (subject.starts_with("change/")) return DifferenceDialog::tr("Change in mid-run");
    return subject == "edits" ? DifferenceDialog::tr("Edits") : DifferenceDialog::tr("Datasets");
}

} // namespace

DifferenceDialog::DifferenceDialog(QWidget* parent)
    : QDialog(parent), m_table(new QTableWidget), m_stack(new MessageStack(m_table)) {
    setWindowTitle(tr("Differences Between Runs"));
    resize(860, 360);
    setUpRowTable(m_table, tr("Differences between the runs"));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setAlternatingRowColors(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_stack);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_stack, &MessageStack::nextStepRequested, this, &DifferenceDialog::anotherRunRequested);
    connect(&m_comparing, &BackgroundJob::failed, this, [this](const QString& error) { m_stack->showMessage(error); });
}

void DifferenceDialog::setRuns(const RunHistories& runs) {
    decltype(m_compared)::value_type compared;
    std::vector<RunFolder> folders;
    QStringList names;
    for (const auto& run : runs) {
        names << toQString(runName(runs, folders.size()));
        compared.emplace_back(run->folder.path, run->events.size());
        folders.push_back(run->folder);
    }
    if (std::exchange(m_compared, compared) == compared) return;
    if (runs.size() < 2) {
        m_comparing.cancel();
        m_stack->showMessage(tr("It takes two runs to compare."), tr("Compare With Run…"));
        return;
    }
    m_comparing.start([folders](const Job&) { return differencesOf(folders); },
                      [this, names](const std::vector<RunDifference>& differences) { present(differences, names); });
}

void DifferenceDialog::present(const std::vector<RunDifference>& differences, const QStringList& names) {
    if (differences.empty()) {
        m_stack->showMessage(tr("The runs' settings and changes do not differ."));
        return;
    }
    m_table->setColumnCount(kFirstRunColumn + static_cast<int>(names.size()));
    m_table->setHorizontalHeaderLabels(QStringList{tr("Where"), tr("What")} + names);
    for (int run = 0; run < names.size(); ++run) {
        QPixmap key(10, 10);
        key.fill(colourOf(seriesHue(run), palette()));
        m_table->horizontalHeaderItem(kFirstRunColumn + run)->setIcon(key);
    }
    m_table->setRowCount(static_cast<int>(differences.size()));
    for (int row = 0; const RunDifference& difference : differences) {
        QStringList cells{difference.place.empty() ? tr("project") : toQString(difference.place),
                          subjectText(difference.subject)};
        for (const std::string& value : difference.values) cells << (value.empty() ? tr("–") : toQString(value));
        for (int column = 0; column < cells.size(); ++column) {
            auto* item = new QTableWidgetItem(cells[column]);
            item->setToolTip(plainToolTip(cells[column]));
            m_table->setItem(row, column, item);
        }
        ++row;
    }
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    for (int column = 0; column < kFirstRunColumn; ++column)
        m_table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_stack->showContent();
}

} // namespace tilewright
