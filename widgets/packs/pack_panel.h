#pragma once

#include "widgets/corpus_panel.h"

class QComboBox;
class QTabBar;

namespace tilewright {

class AttentionView;
class BufferView;
class PackerComparison;
class PackLanes;
class PackModel;
class PackTable;
struct StagePacks;

/// The packs of a stage's first epoch, the inside of the selected one, and how the packers arrive at them.
class PackPanel : public CorpusPanel {
    Q_OBJECT
public:
    explicit PackPanel(Selection& selection);

private:
    PackPanel(Selection& selection, QStackedWidget* pages);

    void showCorpus() override;
    void showSelection() override;
    void plan();
    void present(StagePacks packs);
    void showPack();
    void showPage();

    QStackedWidget* m_pages;
    PackModel* m_model;
    PackTable* m_table;
    AttentionView* m_attention;
    PackLanes* m_lanes;
    BufferView* m_buffers;
    PackerComparison* m_comparison;
    QTabBar* m_tabs;
    QComboBox* m_stage;
    QLabel* m_whereabouts;
    QLabel* m_statistics;
    BackgroundJob m_readingPack{this};
};

} // namespace tilewright
