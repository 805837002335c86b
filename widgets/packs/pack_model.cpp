#include "widgets/packs/pack_model.h"

#include "engine/curate/split.h"
#include "engine/data/packing/sample_order.h"
#include "engine/project/setting_list.h"
#include "widgets/freed_in_background.h"
#include "widgets/plain_text.h"

#include <algorithm>

namespace tilewright {

PackContents StagePacks::contentsOf(std::span<const std::uint32_t> members) const {
    PackContents contents;
    for (const std::uint32_t member : members) {
        contents.rows.push_back(epoch.samples[member].row);
        contents.loads.push_back(epoch.loads[member]);
        contents.datasets.push_back(corpus->summary(contents.rows.back()).dataset);
    }
    return contents;
}

Random StagePacks::draws() const {
    return packingDraws(corpus->settings()[setting::kSeed], stage, 0);
}

StagePacks planStagePacks(std::shared_ptr<const Corpus> corpus, int stage, const Job& job) {
    StagePacks packs{.stage = stage,
                     .epoch = planEpoch(*corpus, splitRows(*corpus, job).heldOut, stage, 0, job),
                     .limit = corpus->packConfig().limit};
    const EpochPlan& epoch = packs.epoch;
    packs.statistics = measurePacks(epoch.loads, epoch.packs, packs.limit);
    packs.firstPackOfRow.assign(corpus->rowCount(), -1);
    for (auto pack = static_cast<std::int32_t>(epoch.packs.packCount()) - 1; pack >= 0; --pack)
        for (const std::uint32_t member : epoch.packs.pack(pack))
            packs.firstPackOfRow[epoch.samples[member].row] = pack;
    packs.corpus = std::move(corpus);
    return packs;
}

void PackModel::setPacks(StagePacks packs) {
    beginResetModel();
    m_packs = freedInBackground(std::make_shared<StagePacks>(std::move(packs)));
    endResetModel();
}

PackContents PackModel::contents(int pack) const {
    return pack < 0 || pack >= rowCount() ? PackContents() : m_packs->contentsOf(m_packs->epoch.packs.pack(pack));
}

int PackModel::packOf(std::int64_t row, int preferred) const {
    if (std::ranges::count(contents(preferred).rows, row) > 0) return preferred;
    return row < std::ssize(m_packs->firstPackOfRow) ? m_packs->firstPackOfRow[row] : -1;
}

int PackModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_packs->epoch.packs.packCount());
}

int PackModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PackModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || role != Qt::DisplayRole) return {};
    if (index.column() == Number) return QString::number(index.row());
    std::int64_t total = 0;
    for (const std::uint32_t member : m_packs->epoch.packs.pack(index.row()))
        total += index.column() == Tokens ? m_packs->epoch.loads[member].tokens : m_packs->epoch.loads[member].tiles;
    return countText(total);
}

QVariant PackModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    if (section == Tokens) return tr("Tokens, of %1").arg(countText(m_packs->limit.tokens));
    if (section == Tiles) return tr("Tiles, of %1").arg(countText(m_packs->limit.tiles));
    return tr("Pack");
}

} // namespace tilewright
