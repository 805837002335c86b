#pragma once

#include "widgets/packs/pack_axis.h"
#include "widgets/packs/pack_tokens.h"
#include "widgets/selection.h"

#include <QTableView>

namespace tilewright {

/// Each pack as two bars, under the token limit and the tile limit, with a segment per sample.
class PackTable : public QTableView {
    Q_OBJECT
public:
    PackTable(PackModel* model, Selection& selection);

    /// In the viewport: the room that the limit of a cell's bar spans.
    [[nodiscard]] QRectF barOf(const QModelIndex& cell) const;
    /// -1 for none.
    [[nodiscard]] int selectedPack() const;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class BarDelegate;

    [[nodiscard]] PackAxis axisOf(const QModelIndex& cell, const PackContents& pack) const;
    [[nodiscard]] std::optional<int> sampleAt(QPoint point) const;
    void paintBar(QPainter& painter, const QModelIndex& cell) const;

    PackModel* m_model;
    Selection& m_selection;
};

/// Which tokens of a pack attend to which: queries run down, keys across, and each sample is a causal triangle.
class AttentionView : public QFrame {
    Q_OBJECT
public:
    explicit AttentionView(Selection& selection);

    void setPack(int number, PackContents pack);
    /// Of the same pack. They tell the sides of a pair apart.
    void setTokens(std::shared_ptr<const PackTokens> tokens);
    [[nodiscard]] const PackContents& pack() const { return m_pack; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF square() const;
    [[nodiscard]] PackAxis axis() const;
    [[nodiscard]] QString describe(QPoint point) const;

    Selection& m_selection;
    int m_number = -1;
    PackContents m_pack;
    std::shared_ptr<const PackTokens> m_tokens;
};

} // namespace tilewright
