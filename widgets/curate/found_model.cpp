#include "widgets/curate/found_model.h"

#include "widgets/colours.h"
#include "widgets/corpus_panel.h"
#include "widgets/edits/review_bar.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QGuiApplication>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

constexpr int kScreenful = 128;
constexpr int kFiguresWithOwnColumn = 2;

QString asTitle(std::string_view name) {
    QString title = toQString(name).replace(u'_', u' ').replace(u'-', u' ');
    return engineText(title.replace(0, 1, title.front().toUpper()).toStdString());
}

QString partsText(std::string_view list) {
    QStringList parts = toQString(list).split(QStringLiteral(", "));
    for (QString& part : parts) part = engineText(part.toStdString());
    return parts.join(FoundModel::tr(", "));
}

QString lineOf(std::string_view text) {
    return toQString(excerpt(text, 400))
        .remove(toQString(kImagePlaceholder))
        .remove(toQString(kVideoPlaceholder))
        .simplified();
}

QString remarksOn(const RuleFlags& flags, std::int64_t row) {
    QStringList remarks;
    if (const QString marks = marksText(*flags.table().corpus(), row); !marks.isEmpty()) remarks << marks;
    if (flags.table().summary(row).fate == RowFate::Excluded) remarks << fateText(RowFate::Excluded);
    RuleSet rules = flags.of(row);
    if (rules[specOf(Rule::Duplicate).bit()]) rules.reset(specOf(Rule::NearDuplicate).bit());
    for (const RuleSpec& spec : allRules())
        if (rules[spec.bit()]) remarks << toQString(spec.name);
    return remarks.join(QStringLiteral(", "));
}

} // namespace

QString titleOf(const Figure& figure) {
    return figure.isScore ? toQString(figure.name) : asTitle(figure.name);
}

QString explanationOf(const Figure& figure) {
    return toQString(figure.name + ": ") + engineText(figure.help);
}

QString titleOf(const RuleSpec& rule) {
    return asTitle(rule.name);
}

FoundModel::FoundModel(const Curation& curation, QObject* parent)
    : QAbstractTableModel(parent), m_listing(curation.listing()) {
    connect(&curation, &Curation::flagsChanged, this, [this, &curation] { adoptFlags(curation.flags()); });
    connect(&curation, &Curation::rowsReplaced, this, [this] { m_texts.clear(); });
    connect(&curation, &Curation::listingChanged, this, [this, &curation] {
        m_job.cancel();
        beginResetModel();
        m_listing = curation.listing();
        endResetModel();
    });
}

void FoundModel::adoptFlags(std::shared_ptr<const RuleFlags> flags) {
    const int columns =
        FirstFigure + (flags ? static_cast<int>(flags->table().figures().size()) - kFiguresWithOwnColumn : 0);
    const int before = m_columns;
    if (columns > before) beginInsertColumns({}, before, columns - 1);
    if (columns < before) beginRemoveColumns({}, columns, before - 1);
    m_flags = std::move(flags);
    m_columns = columns;
    if (columns > before) endInsertColumns();
    if (columns < before) endRemoveColumns();
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, columns - 1);
    loadTexts(m_position);
}

void FoundModel::loadTexts(int position) {
    m_position = position;
    const int begin = std::max(0, position - kScreenful);
    const int end = std::min(rowCount(), position + kScreenful);
    if (begin >= end) return;
    std::vector<std::pair<std::int64_t, std::int64_t>> rows; // each with the first of its group
    for (int at = begin; at < end; ++at)
        rows.emplace_back(rowAt(at), rowAt(std::min(at, counterpartOf(at).value_or(at))));
    m_job.start(
        [flags = m_flags, rows](const Job& job) {
            QHash<std::int64_t, Texts> texts;
            for (const auto& [row, first] : rows) {
                if (job.stop.stop_requested()) break;
                try {
                    const RowPreview preview = flags->table().corpus()->preview(row);
                    texts[row] = {lineOf(preview.conversation.turns.empty() ? preview.text
                                                                            : textOf(preview.conversation, Role::User)),
                                  lineOf(textOf(preview.conversation, Role::Assistant))};
                    if (row != first && flags->table().survey())
                        texts[row].differs = partsText(differenceOf(flags->table(), row, first));
                } catch (const Error& error) {
                    texts[row].question = toQString(error.what());
                }
            }
            return texts;
        },
        [this, begin, end](QHash<std::int64_t, Texts> texts) {
            m_texts = std::move(texts);
            Q_EMIT dataChanged(index(begin, 0), index(end - 1, m_columns - 1));
        });
}

QModelIndex FoundModel::indexOfRow(std::optional<std::int64_t> row) const {
    return index(static_cast<int>(std::ranges::find(m_listing->rows, row.value_or(-1)) - m_listing->rows.begin()), Row);
}

std::optional<int> FoundModel::groupAt(int position) const {
    const std::vector<std::size_t>& starts = m_listing->groupStarts;
    if (starts.empty()) return std::nullopt;
    return static_cast<int>(std::ranges::upper_bound(starts, static_cast<std::size_t>(position)) - starts.begin()) - 1;
}

std::optional<int> FoundModel::counterpartOf(int position) const {
    const std::optional<int> group = groupAt(position);
    if (!group) return std::nullopt;
    const auto first = static_cast<int>(m_listing->groupStarts[*group]);
    return position == first ? first + 1 : first;
}

const Figure* FoundModel::figureOf(int column) const {
    if (!m_flags || column >= m_columns) return nullptr;
    const std::vector<Figure>& figures = m_flags->table().figures();
    if (column == Row || column == Dataset) return &figures[column == Row ? 0 : 1];
    return column >= FirstFigure ? &figures[column - FirstFigure + kFiguresWithOwnColumn] : nullptr;
}

int FoundModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_listing->rows.size());
}

int FoundModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_columns;
}

QVariant FoundModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const std::int64_t row = rowAt(index.row());
    const FigureTable& table = m_flags->table();
    const bool isOut = table.verdict(row) == Verdict::Dropped || table.summary(row).fate == RowFate::Excluded;
    const QPalette palette = QGuiApplication::palette();
    switch (role) {
    case Qt::DisplayRole: return cellText(index.row(), index.column());
    case Qt::ToolTipRole: return plainToolTip(cellText(index.row(), index.column()));
    case Qt::TextAlignmentRole: return headerData(index.column(), Qt::Horizontal, role);
    case Qt::DecorationRole:
        return index.column() == Dataset ? colourOf(seriesHue(table.summary(row).dataset), palette) : QVariant();
    case Qt::ForegroundRole: return isOut ? mutedText(palette) : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setStrikeOut(isOut && index.column() != Remarks);
        return font;
    }
    case Qt::BackgroundRole:
        if (index.column() == Remarks && isOut) return tintOf(Hue::Vermillion, palette);
        if (index.column() == Remarks && table.verdict(row) == Verdict::Kept) return tintOf(Hue::Green, palette);
        if (index.column() == Remarks && m_flags->of(row).any()) return tintOf(Hue::Orange, palette);
        return groupAt(index.row()).value_or(0) % 2 == 1 ? tintOf(Hue::Grey, palette, 0.14F) : QVariant();
    default: return {};
    }
}

QString FoundModel::cellText(int position, int column) const {
    const std::int64_t row = rowAt(position);
    const FigureTable& table = m_flags->table();
    switch (column) {
    case Group: return groupAt(position) ? QString::number(groupAt(position).value_or(0) + 1) : QString();
    case Row: return QString::number(row);
    case Dataset: return toQString(table.corpus()->project().datasets[table.summary(row).dataset].name);
    case Question: return m_texts.value(row).question;
    case Answer: return m_texts.value(row).answer;
    case Differs: return m_texts.value(row).differs;
    case Remarks: return remarksOn(*m_flags, row);
    default: break;
    }
    const Figure& figure = *figureOf(column);
    if (!figure.of || std::isnan(figure.of(row))) return {};
    return figure.isWhole ? countText(static_cast<qint64>(figure.of(row))) : QLocale().toString(figure.of(row), 'f', 3);
}

QVariant FoundModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    const Figure* figure = figureOf(section);
    const bool isText = section >= Dataset && section < FirstFigure;
    if (role == Qt::TextAlignmentRole) return (Qt::AlignVCenter | (isText ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    if (role == Qt::ToolTipRole && figure != nullptr) return plainToolTip(explanationOf(*figure));
    if (role != Qt::DisplayRole) return {};
    if (section >= FirstFigure) return figure != nullptr ? titleOf(*figure) : QString();
    return QStringList{tr("Row"),    tr("Group"),      tr("Dataset"), tr("Question"),
                       tr("Answer"), tr("Differs in"), tr("Remarks")}
        .value(section);
}

} // namespace tilewright
