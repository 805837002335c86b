#include "widgets/packs/packer_comparison.h"

#include "engine/project/setting_list.h"
#include "widgets/colours.h"
#include "widgets/plain_text.h"

#include <QLocale>
#include <QPainter>

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::int64_t kMostPoints = 1000;
constexpr double kGap = 8;

std::vector<double> profileOf(const StagePacks& packs, std::int32_t Load::* measure) {
    const PackPlan& plan = packs.epoch.packs;
    std::vector<std::int32_t> totals(plan.packCount());
    for (std::int64_t pack = 0; pack < plan.packCount(); ++pack)
        for (const std::uint32_t member : plan.pack(pack)) totals[pack] += packs.epoch.loads[member].*measure;
    std::ranges::sort(totals, std::greater());
    std::vector<double> profile(std::min(kMostPoints, plan.packCount()));
    for (std::size_t point = 0; point < profile.size(); ++point) {
        const std::int32_t total = totals[point * totals.size() / profile.size()];
        profile[point] = total / std::max<double>(1, packs.limit.*measure);
    }
    return profile;
}

QString nameOf(Packer packer) {
    return packer == Packer::Best ? PackerComparison::tr("Best fit") : PackerComparison::tr("InternVL's buffers");
}

} // namespace

std::array<PackerFill, 2> comparePackers(const StagePacks& packs, const Job& job) {
    const auto fillOf = [](const StagePacks& planned) {
        return PackerFill{.statistics = planned.statistics,
                          .tokens = profileOf(planned, &Load::tokens),
                          .tiles = profileOf(planned, &Load::tiles)};
    };
    const auto run = [&](const std::string& packer) {
        if (packs.corpus->settings()[setting::kPacker] == packer) return fillOf(packs);
        Project project = packs.corpus->project();
        project.settings.set(setting::kPacker.key, packer);
        return fillOf(planStagePacks(packs.corpus->replanned(project, job), packs.stage, job));
    };
    return {run("best"), run("internvl")};
}

PackerComparison::PackerComparison() {
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setMinimumSize(160, 120);
    setAccessibleName(tr("The fill of both packers"));
    setToolTip(tr("Each packer's packs, from the fullest to the emptiest. The dashed line is the lower bound."));
    connect(&m_packing, &BackgroundJob::failed, this, [this](const QString& why) {
        m_message = why;
        update();
    });
}

void PackerComparison::setPacks(const std::shared_ptr<const StagePacks>& packs) {
    if (std::exchange(m_packs, packs) == packs) return;
    m_message = tr("Packing with the other packer…");
    update();
    m_packing.start([packs](const Job& job) { return comparePackers(*packs, job); },
                    [this](std::array<PackerFill, 2> fills) {
                        m_fills = std::move(fills);
                        m_message.clear();
                        setAccessibleDescription(
                            tr("Best fit needs %1, and InternVL's buffers need %2.")
                                .arg(countText(m_fills[0].statistics.packs, tr("%1 pack"), tr("%1 packs")),
                                     countText(m_fills[1].statistics.packs)));
                        update();
                    });
}

void PackerComparison::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    QPainter painter(this);
    const QRectF area = QRectF(contentsRect()).adjusted(kGap, kGap / 2, -kGap, -kGap);
    if (!m_packs || !m_message.isEmpty()) {
        painter.setPen(mutedText(palette()));
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    const double half = area.width() / 2 + kGap;
    paintSide(painter, area.adjusted(0, 0, -half, 0), Packer::Best);
    paintSide(painter, area.adjusted(half, 0, 0, 0), Packer::InternVl);
}

void PackerComparison::paintSide(QPainter& painter, QRectF area, Packer packer) const {
    const PackerFill& fill = m_fills.at(static_cast<std::size_t>(packer));
    const PackStatistics& packs = fill.statistics;
    const auto writeLine = [&](const QString& text, bool isBold) {
        QFont weight = font();
        weight.setBold(isBold);
        painter.setFont(weight);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(area, Qt::AlignTop,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(area.width())));
        area.setTop(area.top() + fontMetrics().lineSpacing() + 1);
    };
    writeLine(m_packs->corpus->packConfig().packer == packer ? tr("%1 (in use)").arg(nameOf(packer)) : nameOf(packer),
              true);
    const QString count = countText(packs.packs, tr("%1 pack"), tr("%1 packs"));
    const double above = static_cast<double>(packs.packs) / static_cast<double>(packs.lowerBound) - 1;
    writeLine(above > 0 ? tr("%1, %2 above the bound").arg(count, percentText(above))
                        : tr("%1, the lower bound").arg(count),
              false);
    const double half = packs.tileFill > 0 ? area.height() / 2 : 0;
    paintFill(painter, area.adjusted(0, 0, 0, -half), fill, false);
    if (half > 0) paintFill(painter, area.adjusted(0, half, 0, 0), fill, true);
}

void PackerComparison::paintFill(QPainter& painter, QRectF area, const PackerFill& fill, bool ofTiles) const {
    const PackStatistics& packs = fill.statistics;
    area.setTop(area.top() + kGap / 2);
    painter.setPen(mutedText(palette()));
    painter.drawText(area, Qt::AlignTop,
                     ofTiles ? tr("Tiles: %1 full").arg(percentText(packs.tileFill))
                             : tr("Tokens: %1 full").arg(percentText(packs.tokenFill)));
    area.setTop(area.top() + fontMetrics().lineSpacing() + 1);
    const double perPack =
        area.width() / static_cast<double>(std::max(m_fills[0].statistics.packs, m_fills[1].statistics.packs));
    area.setWidth(perPack * static_cast<double>(packs.packs));
    painter.fillRect(area, tintOf(Hue::Grey, palette(), 0.15F));

    const std::vector<double>& profile = ofTiles ? fill.tiles : fill.tokens;
    const double pitch = area.width() / static_cast<double>(profile.size());
    QPolygonF outline{area.bottomLeft()};
    for (const double share : profile) {
        const QPointF corner(outline.back().x(), area.bottom() - share * area.height());
        outline << corner << corner + QPointF(pitch, 0);
    }
    outline << area.bottomRight();
    painter.setPen(Qt::NoPen);
    painter.setBrush(tintOf(ofTiles ? Hue::Orange : Hue::Blue, palette(), 0.7F));
    painter.drawPolygon(outline);
    const double bound = area.left() + perPack * static_cast<double>(packs.lowerBound);
    painter.setPen(QPen(palette().text(), 1, Qt::DashLine));
    painter.drawLine(QLineF(bound, area.top() - 2, bound, area.bottom() + 2));
}

} // namespace tilewright
