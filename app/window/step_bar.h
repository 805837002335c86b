#pragma once

#include <QTabBar>

namespace tilewright {

/// The pages in the order of work: numbered steps, each with one page or several. A tab is a page.
class StepBar : public QTabBar {
    Q_OBJECT
public:
    StepBar();

    /// Without `pages`, the step is a page itself.
    void addStep(const QString& title, const QStringList& pages = {});

protected:
    [[nodiscard]] QSize tabSizeHint(int tab) const override;
    [[nodiscard]] QSize minimumTabSizeHint(int tab) const override { return tabSizeHint(tab); }
    void paintEvent(QPaintEvent* event) override;

private:
    struct Place {
        int step = 0;
        QString title; ///< of the step, on its first page only
        bool isWholeStep = false;
    };

    [[nodiscard]] int titleWidth(const Place& place) const;
    void paintTitle(QPainter& painter, const Place& place, QRect room) const;

    std::vector<Place> m_places;
};

} // namespace tilewright
