#pragma once

#include <QWidget>

#include "widgets/tokens/token_text.h"
#include "widgets/use/stop_checks.h"

class QHBoxLayout;
class QLabel;
class QListWidget;

namespace tilewright {

class TokenView;

/// A check, with the mask of its row.
struct ShownCheck {
    StopCheck check;
    QString caption; ///< empty without a row
    TokenText mask;
};

/// The checks in a list, beside the chosen one's explanation, remedies and mask.
class StopView : public QWidget {
    Q_OBJECT
public:
    StopView();

    /// Causes come first, and the first is chosen.
    void present(const QString& subject, std::vector<ShownCheck> checks);

Q_SIGNALS:
    void remedyChosen(tilewright::StopRemedy remedy, std::optional<std::int64_t> row);

private:
    void showCheck(int index);

    std::vector<ShownCheck> m_checks;
    QLabel* m_subject;
    QListWidget* m_list;
    QLabel* m_title;
    QLabel* m_explanation;
    QHBoxLayout* m_remedies;
    QLabel* m_caption;
    QWidget* m_maskPart;
    TokenView* m_mask;
};

} // namespace tilewright
