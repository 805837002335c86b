#include "widgets/curves/curve_controls.h"

#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QSlider>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

constexpr QLatin1StringView kPlotsKey("curves/plots");
constexpr uint kDefaultPlots = (1U << static_cast<uint>(Quantity::PeakShare)) - 1; ///< a bit for each Quantity

template <class Item>
void setMember(std::set<Item>& items, const Item& item, bool isMember) {
    if (isMember) {
        items.insert(item);
    } else {
        items.erase(item);
    }
}

} // namespace

CurveControls::CurveControls()
    : m_plots(new QMenu(tr("Plots"), this)), m_logarithmic(new QAction(tr("Log Scale"), this)) {
    const uint stored = QSettings().value(kPlotsKey, kDefaultPlots).toUInt();
    for (int index = 0; index < kQuantityCount; ++index)
        setMember(m_scene.quantities, static_cast<Quantity>(index), (stored >> index & 1U) != 0);
    connect(m_plots, &QMenu::aboutToShow, this, &CurveControls::fillPlotsMenu);

    auto* smoothing = new QSlider(Qt::Horizontal);
    smoothing->setAccessibleName(tr("Smoothing"));
    smoothing->setToolTip(tr("A moving average within each stage. The pale line shows the values themselves."));
    smoothing->setFixedWidth(100);
    smoothing->setRange(0, 36);
    QLabel* window = plainLabel();
    window->setMinimumWidth(fontMetrics().horizontalAdvance(tr("%1 steps").arg(countText(8888))));
    connect(smoothing, &QSlider::valueChanged, this, [this, window](int notch) {
        // Ten notches make the average ten times as long.
        m_scene.smoothingReach = std::max<Position>(notch, std::llround(std::pow(10.0, notch / 10.0)) - 1);
        window->setText(notch == 0 ? tr("none") : tr("%1 steps").arg(countText(2 * m_scene.smoothingReach + 1)));
        Q_EMIT changed();
    });
    smoothing->setValue(4);

    auto* logarithmic = new QCheckBox(tr("Log scale"));
    logarithmic->setToolTip(tr("For losses and gradient norms"));
    m_logarithmic->setCheckable(true);
    connect(logarithmic, &QCheckBox::toggled, m_logarithmic, &QAction::setChecked);
    connect(m_logarithmic, &QAction::toggled, this, [this, logarithmic](bool isOn) {
        logarithmic->setChecked(isOn);
        m_scene.isLogarithmic = isOn;
        Q_EMIT changed();
    });

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(menuButton(m_plots));
    row->addWidget(logarithmic);
    row->addWidget(plainLabel(tr("Smoothing")));
    row->addWidget(smoothing);
    row->addWidget(window);
}

void CurveControls::fillPlotsMenu() {
    m_plots->clear();
    const auto addChoice = [this](const QString& text, bool isOn, const auto& choose) {
        QAction* action = m_plots->addAction(plainCaption(text), this, [this, choose](bool isChosen) {
            choose(isChosen);
            Q_EMIT changed();
        });
        action->setCheckable(true);
        action->setChecked(isOn);
        return action;
    };
    for (int index = 1; index < kQuantityCount; ++index) {
        const auto quantity = static_cast<Quantity>(index);
        const bool isRecorded = CurveScene{.runs = m_scene.runs, .quantities = {quantity}}.plots().size() > 1;
        addChoice(CurveScene::titleOf(quantity), isRecorded && m_scene.quantities.contains(quantity),
                  [this, quantity](bool isOn) {
                      setMember(m_scene.quantities, quantity, isOn);
                      uint stored = 0;
                      for (const Quantity shown : m_scene.quantities) stored |= 1U << static_cast<uint>(shown);
                      QSettings().setValue(kPlotsKey, stored);
                  })
            ->setEnabled(isRecorded);
    }
    const std::vector<std::string> datasets = m_scene.partsOf(Quantity::DatasetLoss);
    if (datasets.size() < 2) return;
    m_plots->addSection(tr("Datasets"));
    for (const std::string& name : datasets)
        addChoice(toQString(name), !m_scene.hiddenDatasets.contains(name),
                  [this, name](bool isOn) { setMember(m_scene.hiddenDatasets, name, !isOn); });
}

QWidget* menuButton(QMenu* menu) {
    auto* button = new QPushButton(menu->title());
    button->setMenu(menu);
    return button;
}

} // namespace tilewright
