#include "widgets/run/sampling_bar.h"

#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QLabel>

namespace tilewright {
namespace {

struct Range {
    double least;
    double most;
    double step;
    double start;
};

} // namespace

SamplingBar::SamplingBar() {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    const auto add = [&](const char* key, const QString& name, Range range, const QString& help) {
        auto* box = new QDoubleSpinBox;
        box->setDecimals(range.step < 1 ? 2 : 0);
        box->setRange(range.least, range.most);
        box->setSingleStep(range.step);
        box->setValue(range.start);
        box->setAccessibleName(name);
        box->setToolTip(help);
        QLabel* label = plainLabel(name);
        label->setMinimumWidth(1); // the bar must not set the window's least width
        layout->addWidget(label);
        layout->addWidget(box);
        layout->addSpacing(6);
        m_fields.emplace_back(key, box);
        return box;
    };
    auto* temperature =
        add("temperature", tr("Temperature"), {0, 5, 0.1, 0}, tr("Higher makes unlikely tokens likelier"));
    auto* topK = add("top_k", tr("Top-k"), {0, 9999, 1, 0}, tr("Draw among this many of the likeliest tokens"));
    auto* topP =
        add("top_p", tr("Top-p"), {0.01, 1, 0.05, 1}, tr("Draw among the fewest tokens with this much probability"));
    auto* seed = add("seed", tr("Seed"), {0, 99999, 1, 0}, tr("The same seed gives the same answer"));
    add("repetition_penalty", tr("Repetition penalty"), {0.5, 5, 0.05, 1},
        tr("Above 1, earlier tokens become less likely"));
    m_mostTokens = add("max_new_tokens", tr("Most tokens"), {1, 99999, 64, 1024}, tr("The longest answer"));
    layout->addStretch();
    temperature->setSpecialValueText(tr("Greedy"));
    topK->setSpecialValueText(tr("All"));
    for (QWidget* drawn : {topK, topP, seed}) {
        drawn->setEnabled(false);
        connect(temperature, &QDoubleSpinBox::valueChanged, drawn,
                [drawn](double value) { drawn->setEnabled(value > 0); });
    }
}

void SamplingBar::setMostTokens(int tokens) {
    m_mostTokens->setValue(tokens);
}

QJsonObject SamplingBar::choices() const {
    QJsonObject choices;
    for (const auto& [key, box] : m_fields) choices[key] = box->value();
    return choices;
}

} // namespace tilewright
