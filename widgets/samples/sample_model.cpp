#include "widgets/samples/sample_model.h"

#include "engine/base/error.h"
#include "engine/data/problem.h"
#include "widgets/colours.h"
#include "widgets/corpus_panel.h"
#include "widgets/edits/review_bar.h"
#include "widgets/plain_text.h"

#include <QGuiApplication>

#include <algorithm>

namespace tilewright {
namespace {

constexpr int kScreenful = 128;
constexpr std::size_t kPreviewBytes = 400;

QString previewOf(const Corpus& corpus, std::int64_t row) {
    try {
        const RowPreview preview = corpus.preview(row);
        const auto& turns = preview.conversation.turns;
        const auto question = std::ranges::find(turns, Role::User, &Turn::role);
        const std::string_view text = question == turns.end() ? preview.text : question->text;
        QString line = toQString(excerpt(text, kPreviewBytes));
        if (!preview.conversation.media.empty())
            line.remove(toQString(kImagePlaceholder)).remove(toQString(kVideoPlaceholder));
        if (question == turns.end() || !line.trimmed().isEmpty()) return line.simplified();
        return toQString(excerpt(turns.back().text, kPreviewBytes)).simplified(); // a caption
    } catch (const Error& error) {
        return toQString(error.what());
    }
}

QVariant alignmentOf(SampleColumn column) {
    if (column == SampleColumn::Status) return Qt::AlignCenter;
    const bool isText = column == SampleColumn::Dataset || column == SampleColumn::Text;
    return (Qt::AlignVCenter | (isText ? Qt::AlignLeft : Qt::AlignRight)).toInt();
}

} // namespace

void SampleModel::setRows(RowList list) {
    m_previewJob.cancel();
    const bool isSameList = list.rows == m_list.rows; // then a reset would only cost the user their selection
    if (!isSameList) beginResetModel();
    const bool sameRows = m_list.corpus && list.corpus && m_list.corpus->rowCount() == list.corpus->rowCount();
    if (!sameRows) m_previews.clear(); // else they stay until replaced, so a changed limit does not flicker
    m_list = std::move(list);
    if (!isSameList) endResetModel();
}

void SampleModel::loadPreviews(int position) {
    const int begin = std::max(0, position - kScreenful);
    const int end = std::min(rowCount(), position + kScreenful);
    if (begin >= end) return;
    m_previewJob.start(
        [corpus = m_list.corpus,
         rows = std::vector(m_list.rows.begin() + begin, m_list.rows.begin() + end)](const Job& job) {
            QHash<std::int64_t, QString> previews;
            for (const std::int64_t row : rows) {
                if (job.stop.stop_requested()) break;
                previews.insert(row, previewOf(*corpus, row));
            }
            return previews;
        },
        [this, begin, end](QHash<std::int64_t, QString> previews) {
            m_previews = std::move(previews);
            Q_EMIT dataChanged(index(begin, 0), index(end - 1, columnCount() - 1));
        });
}

QModelIndex SampleModel::indexOfRow(std::optional<std::int64_t> row) const {
    const auto found = std::ranges::find(m_list.rows, row.value_or(-1));
    return index(static_cast<int>(found - m_list.rows.begin()), 0);
}

int SampleModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_list.rows.size());
}

int SampleModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(SampleColumn::Count);
}

QVariant SampleModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const std::int64_t row = rowAt(index.row());
    const RowSummary summary = m_list.corpus->summary(row);
    const auto column = static_cast<SampleColumn>(index.column());
    switch (role) {
    case Qt::DisplayRole: return cellText(row, summary, column);
    case Qt::ToolTipRole: return plainToolTip(cellText(row, summary, column));
    case Qt::TextAlignmentRole: return alignmentOf(column);
    case Qt::DecorationRole:
        if (column != SampleColumn::Dataset) return {};
        return colourOf(seriesHue(summary.dataset), QGuiApplication::palette());
    case Qt::BackgroundRole:
        if (summary.fate == RowFate::Used) return {};
        return tintOf(summary.fate == RowFate::Excluded ? Hue::Vermillion : Hue::Yellow, QGuiApplication::palette());
    default: return {};
    }
}

QString SampleModel::cellText(std::int64_t row, const RowSummary& summary, SampleColumn column) const {
    switch (column) {
    case SampleColumn::Row: return QString::number(row);
    case SampleColumn::Dataset: return toQString(m_list.corpus->project().datasets[summary.dataset].name);
    case SampleColumn::Text: return m_previews.value(row);
    case SampleColumn::Status: {
        const QString marks = marksText(*m_list.corpus, row);
        if (marks.isEmpty()) return fateText(summary.fate);
        const bool isFaulty =
            summary.fate == RowFate::Excluded && m_list.corpus->marks(row).verdict != Verdict::Dropped;
        return isFaulty ? tr("%1, %2").arg(fateText(summary.fate), marks) : marks;
    }
    default: return summary.fate == RowFate::Excluded ? QString() : countText(cellValue(row, summary, column));
    }
}

QVariant SampleModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::TextAlignmentRole) return alignmentOf(static_cast<SampleColumn>(section));
    if (role != Qt::DisplayRole) return {};
    return QStringList{tr("Row"), tr("Dataset"), tr("Text"), tr("Tokens"), tr("Supervised"), tr("Tiles"), tr("Status")}
        .value(section);
}

} // namespace tilewright
