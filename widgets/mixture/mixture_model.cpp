#include "widgets/mixture/mixture_model.h"

#include "engine/base/error.h"
#include "engine/project/setting_list.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"
#include "widgets/settings/project_edits.h"
#include "widgets/translation.h"

#include <QGuiApplication>
#include <QLocale>

namespace tilewright {

void MixtureModel::setProject(Project project, int stage) {
    const bool isOther =
        !std::ranges::equal(project.datasets, m_project.datasets, {}, &DatasetSpec::name, &DatasetSpec::name);
    if (isOther) beginResetModel();
    m_isOutdated = m_isOutdated || project != m_project || stage != m_stage;
    m_project = std::move(project);
    m_stage = stage;
    if (!isOther) return announceChange();
    m_mixture = {};
    endResetModel();
}

void MixtureModel::setMixture(Mixture mixture) {
    m_mixture = std::move(mixture);
    m_isOutdated = false;
    announceChange();
}

void MixtureModel::announceChange() {
    if (rowCount() > 0) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, kColumns - 1));
}

int MixtureModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_project.datasets.size());
}

int MixtureModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : kColumns;
}

QVariant MixtureModel::data(const QModelIndex& index, int role) const {
    const auto column = static_cast<Column>(index.column());
    if (!index.isValid()) return {};
    if (role == Qt::TextAlignmentRole && column == Tiles) return Qt::AlignCenter; // clear of the next check box
    if (role == Qt::TextAlignmentRole && column != Dataset && column != Augment)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    return column < Count ? settingData(index.row(), column, role) : figureData(index.row(), column, role);
}

QVariant MixtureModel::settingData(int dataset, Column column, int role) const {
    const DatasetSpec& spec = m_project.datasets[dataset];
    const double repeat = spec.settings[setting::kRepeat];
    const int tiles = spec.settings[setting::kDatasetMaxTiles];
    const bool isNamed = hasStage() && usesDataset(m_project.stages[m_stage], spec);
    const bool isOverdone = column == Repeat && repeat > kMostAdvisedRepeat;
    switch (role) {
    case Qt::DisplayRole:
        if (column == Repeat) return (isOverdone ? tr("⚠ %1 ×") : tr("%1 ×")).arg(QLocale().toString(repeat));
        if (column == Tiles) return tiles > 0 ? countText(tiles) : tr("auto");
        if (column != Dataset) return {};
        if (!isNamed && dataset < std::ssize(m_mixture.uses) && m_mixture.uses[dataset] > 0 && !m_isOutdated)
            return tr("%1 (replayed)").arg(toQString(spec.name));
        return toQString(spec.name);
    case Qt::EditRole: return column == Repeat ? QVariant(repeat) : column == Tiles ? QVariant(tiles) : QVariant();
    case Qt::CheckStateRole:
        if (column != Dataset && column != Augment) return {};
        return (column == Dataset ? isNamed : spec.settings[setting::kAugment]) ? Qt::Checked : Qt::Unchecked;
    case Qt::BackgroundRole: return isOverdone ? tintOf(Hue::Orange, QGuiApplication::palette(), 0.35F) : QVariant();
    case Qt::ToolTipRole: return column == Dataset ? plainToolTip(toQString(spec.name)) : QVariant();
    default: return {};
    }
}

QVariant MixtureModel::figureData(int dataset, Column column, int role) const {
    if (m_mixture.datasets.size() != m_project.datasets.size() || m_mixture.uses[dataset] == 0) return {};
    const Portion& portion = m_mixture.datasets[dataset];
    const std::array shares{shareOf(m_mixture, dataset, &Portion::rows), shareOf(m_mixture, dataset, &Portion::tokens),
                            shareOf(m_mixture, dataset, &Portion::supervisedTokens),
                            shareOf(m_mixture, dataset, &Portion::lossWeight)};
    const std::array counts{portion.rows, portion.tokens, portion.supervisedTokens,
                            static_cast<std::int64_t>(portion.lossWeight)};
    if (role == Qt::ForegroundRole && m_isOutdated) return mutedText(QGuiApplication::palette());
    if (column == Count) return role == Qt::DisplayRole ? countText(portion.rows) : QVariant();
    switch (role) {
    case Qt::DisplayRole: return percentText(shares.at(column - Rows));
    case Qt::ToolTipRole: return countText(counts.at(column - Rows));
    case kShareRole: return shares.at(column - Rows);
    default: return {};
    }
}

QVariant MixtureModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= kColumns) return {};
    const std::array<std::pair<QString, QString>, kColumns> headers{{
        {tr("Dataset"), tr("Ticked if the stage trains on it")},
        {tr("Repeat"), engineText(setting::kRepeat.help)},
        {tr("Tiles"), tr("The grid's limit for one sample; auto: the project's")},
        {tr("Augment"), engineText(setting::kAugment.help)},
        {tr("Per epoch"), tr("Rows in an epoch, repeats included")},
        {tr("Rows"), tr("The share of the epoch's rows")},
        {tr("Tokens"), tr("The share of the epoch's tokens, image tokens included")},
        {tr("Supervised"), tr("The share of the tokens that are trained on")},
        {tr("Loss weight"), tr("The share of the loss, under the stage's weighting")},
    }};
    if (role == Qt::TextAlignmentRole && section == Tiles) return Qt::AlignCenter;
    if (role == Qt::TextAlignmentRole && section != Dataset && section != Augment)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ToolTipRole) return plainToolTip(headers.at(section).second);
    return role == Qt::DisplayRole ? headers.at(section).first : QVariant();
}

Qt::ItemFlags MixtureModel::flags(const QModelIndex& index) const {
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    if (index.column() == Repeat || index.column() == Tiles) flags |= Qt::ItemIsEditable;
    if ((index.column() == Dataset && hasStage()) || index.column() == Augment) flags |= Qt::ItemIsUserCheckable;
    return flags;
}

bool MixtureModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || index.column() >= Count || !data(index, role).isValid() || value == data(index, role))
        return false;
    const bool isTicked = value.toInt() == Qt::Checked;
    try {
        Project changed = m_project;
        Settings& settings = changed.datasets[index.row()].settings;
        switch (index.column()) {
        case Repeat: settings.set(setting::kRepeat.key, value.toDouble()); break;
        case Tiles: settings.set(setting::kDatasetMaxTiles.key, value.toInt()); break;
        case Augment: settings.set(setting::kAugment.key, isTicked); break;
        default: changed = withDatasetUse(m_project, m_stage, index.row(), isTicked);
        }
        Q_EMIT edited(tr("Change the Mixture"), changed);
        return true;
    } catch (const Error& error) {
        Q_EMIT refused(toQString(error.what()));
        return false;
    }
}

} // namespace tilewright
