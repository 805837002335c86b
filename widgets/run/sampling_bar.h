#pragma once

#include <QJsonObject>
#include <QWidget>

class QDoubleSpinBox;

namespace tilewright {

/// How a chat's answers are drawn. It starts out greedy.
class SamplingBar : public QWidget {
    Q_OBJECT
public:
    SamplingBar();

    /// As the fields of a request to `chat --json`.
    [[nodiscard]] QJsonObject choices() const;
    void setMostTokens(int tokens);

private:
    std::vector<std::pair<const char*, QDoubleSpinBox*>> m_fields;
    QDoubleSpinBox* m_mostTokens;
};

} // namespace tilewright
