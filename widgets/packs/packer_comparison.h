#pragma once

#include "widgets/background_job.h"
#include "widgets/packs/pack_model.h"

#include <QFrame>

#include <array>

namespace tilewright {

/// What one packer makes of an epoch.
struct PackerFill {
    PackStatistics statistics;
    /// From 0 to 1, of packs at even distances in the order from the fullest to the emptiest.
    std::vector<double> tokens;
    std::vector<double> tiles;
};

/// In the order of the enum Packer.
[[nodiscard]] std::array<PackerFill, 2> comparePackers(const StagePacks& packs, const Job& job = {});

/// The fill of both packers' packs, side by side on one scale.
class PackerComparison : public QFrame {
    Q_OBJECT
public:
    PackerComparison();

    /// Of an epoch that has samples.
    void setPacks(const std::shared_ptr<const StagePacks>& packs);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintSide(QPainter& painter, QRectF area, Packer packer) const;
    void paintFill(QPainter& painter, QRectF area, const PackerFill& fill, bool ofTiles) const;

    std::shared_ptr<const StagePacks> m_packs;
    std::array<PackerFill, 2> m_fills;
    QString m_message; ///< shown in their place
    BackgroundJob m_packing{this};
};

} // namespace tilewright
