#include "widgets/use/stop_view.h"

#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_legend.h"
#include "widgets/tokens/token_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>
#include <ranges>

namespace tilewright {
namespace {

QString entryOf(const StopCheck& check) {
    switch (check.verdict) {
    case StopCheck::Verdict::Cause: return StopView::tr("⚠ Cause: %1").arg(check.title);
    case StopCheck::Verdict::Mended: return StopView::tr("↻ Mended: %1").arg(check.title);
    case StopCheck::Verdict::Fine: break;
    }
    return StopView::tr("✓ %1").arg(check.title);
}

} // namespace

StopView::StopView()
    : m_subject(noteLabel()), m_list(new QListWidget), m_title(headingLabel({}, 1.2)), m_explanation(plainLabel()),
      m_remedies(new QHBoxLayout), m_caption(noteLabel()), m_maskPart(new QWidget), m_mask(new TokenView) {
    m_list->setAccessibleName(tr("Checks"));
    m_list->setSpacing(3);
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_mask->setAccessibleName(tr("Mask of the row"));
    for (QLabel* label : {m_title, m_explanation}) label->setWordWrap(true);
    m_remedies->setAlignment(Qt::AlignLeft);
    setFocusProxy(m_list);

    auto* mask = new QVBoxLayout(m_maskPart);
    mask->setContentsMargins({});
    mask->addWidget(m_caption);
    mask->addWidget(m_mask, 1);
    mask->addWidget(new TokenLegend);
    auto* detail = new QVBoxLayout;
    detail->setSpacing(8);
    detail->addWidget(m_title);
    detail->addWidget(m_explanation);
    detail->addLayout(m_remedies);
    detail->addWidget(m_maskPart, 1);
    detail->addStretch();
    auto* choice = new QVBoxLayout;
    choice->addWidget(m_list, 1);
    choice->addWidget(m_subject);
    auto* halves = new QHBoxLayout(this);
    halves->setSpacing(12);
    halves->addLayout(choice, 1);
    halves->addLayout(detail, 2);
    connect(m_list, &QListWidget::currentRowChanged, this, &StopView::showCheck);
}

void StopView::present(const QString& subject, std::vector<ShownCheck> checks) {
    m_subject->setText(subject);
    m_list->clear();
    m_checks = std::move(checks);
    std::ranges::stable_sort(m_checks, {}, [](const ShownCheck& shown) { return shown.check.verdict; });
    for (const ShownCheck& shown : m_checks) {
        QFont weight = font();
        weight.setBold(shown.check.verdict == StopCheck::Verdict::Cause);
        auto* item = new QListWidgetItem(entryOf(shown.check));
        item->setFont(weight);
        m_list->addItem(item);
    }
    m_list->setCurrentRow(0);
}

void StopView::showCheck(int index) {
    if (index < 0) return;
    const auto& [check, caption, mask] = m_checks[index];
    m_title->setText(check.title);
    m_explanation->setText(check.explanation);
    for (QPushButton* former : findChildren<QPushButton*>(Qt::FindDirectChildrenOnly)) {
        former->hide();
        former->deleteLater(); // its click may be what brought the new checks
    }
    for (const StopRemedy remedy : check.remedies) {
        auto* button = new QPushButton(buttonTextOf(remedy));
        connect(button, &QPushButton::clicked, this,
                [this, remedy, row = check.row] { Q_EMIT remedyChosen(remedy, row); });
        m_remedies->addWidget(button);
    }
    m_maskPart->setVisible(!caption.isEmpty());
    if (caption.isEmpty()) return;
    m_caption->setText(caption);
    m_mask->setText(mask);
    const auto last = std::ranges::find_if(mask.weights | std::views::reverse, [](float weight) { return weight > 0; });
    m_mask->mark(std::max(0, static_cast<int>(last.base() - mask.weights.begin()) - 1));
}

} // namespace tilewright
