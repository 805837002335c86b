#include "widgets/problems/problem_model.h"

#include "widgets/colours.h"
#include "widgets/corpus_panel.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QGuiApplication>

#include <algorithm>

namespace tilewright {
namespace {

Hue hueOf(RowFate fate) {
    if (fate == RowFate::Excluded) return Hue::Vermillion;
    return fate == RowFate::Changed ? Hue::Orange : Hue::Sky;
}

QString twoLines(const QString& first, const QString& second) {
    return first.simplified() + '\n' + second;
}

} // namespace

void ProblemModel::setProblems(ProblemList list) {
    beginResetModel();
    m_list = std::move(list);
    m_findings.clear();
    endResetModel();
}

Finding ProblemModel::findingAt(int position) const {
    if (!m_findings.contains(position))
        m_findings.insert(position, new Finding(findingOf(*m_list.corpus, m_list.problems[position])));
    return *m_findings[position];
}

QModelIndex ProblemModel::indexOfRow(std::optional<std::int64_t> row) const {
    const auto found = std::ranges::equal_range(m_list.problems, row.value_or(-1), {}, &ListedProblem::row);
    return found.empty() ? QModelIndex() : index(static_cast<int>(found.begin() - m_list.problems.begin()), 0);
}

int ProblemModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_list.problems.size());
}

int ProblemModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ProblemModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const auto [row, code] = m_list.problems[index.row()];
    if (role == Qt::DecorationRole && index.column() == Row)
        return colourOf(hueOf(fateOf(code)), QGuiApplication::palette());
    if (role == Qt::ToolTipRole) return plainToolTip(toQString(describe(findingAt(index.row()))));
    if (role != Qt::DisplayRole) return {};
    const Finding finding = findingAt(index.row());
    switch (index.column()) {
    case Row: return QString::number(row);
    case DatasetAndLine: return twoLines(toQString(finding.dataset), tr("line %1").arg(finding.line));
    case CodeAndFate: return twoLines(engineText(finding.code), outcomeText(finding.fate));
    default: return twoLines(toQString(finding.message), engineText(finding.remedy));
    }
}

QVariant ProblemModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return QStringList{tr("Row"), tr("Dataset"), tr("Code"), tr("Cause and remedy")}.value(section);
}

} // namespace tilewright
