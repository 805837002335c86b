#pragma once

#include "app/window/jobs/report_tab.h"
#include "widgets/use/evaluation.h"

class QLineEdit;
class QPushButton;
class QSpinBox;

namespace tilewright {

class FieldTable;
class GradeTable;
class PathField;
class PredictionView;

/// Generated answers beside the true ones, of one model or of two in turn.
class EvalTab : public ReportTab {
    Q_OBJECT
public:
    EvalTab(const Document& document, Selection& selection, const ModelBox& models, const ModelBox& besides);

    void evaluateHeldOut();
    void setMostTokens(int tokens);

Q_SIGNALS:
    /// With the first model's share of answers that ended before the limit.
    void evaluated(double stoppedShare, int mostNewTokens);

private:
    enum class Source : std::uint8_t { HeldOut, AllRows, File, Pictures };
    struct Request;

    void layOut(QPushButton* copyCommand);
    [[nodiscard]] Source source() const;
    void offerSource();
    /// Null if there is no data, which the status then says.
    [[nodiscard]] std::shared_ptr<Request> requestFor(const ModelChoice& model, const ModelChoice& beside) const;
    [[nodiscard]] CommandMaker commandFor(const ModelChoice& model, const ModelChoice& beside) const;
    void evaluate(const ModelChoice& model, const ModelChoice& beside);
    void startNext();
    void readResults();
    void present();
    void showRow(std::optional<qint64> row);
    void savePredictions();
    void clear() override;

    QComboBox* m_source;
    PathField* m_file;
    PathField* m_folder;
    QLineEdit* m_prompt;
    QSpinBox* m_mostTokens;
    QPushButton* m_evaluate;
    QPushButton* m_save;
    GradeTable* m_grades;
    FieldTable* m_fields;
    PredictionView* m_prediction;
    bool m_hasValidation = true;
    std::shared_ptr<Request> m_request;
    QJsonObject m_printed;
    std::vector<Evaluation> m_evaluations;
    std::shared_ptr<const CommandFiles> m_files; ///< of the first model's
    BackgroundJob m_reading;
    BackgroundJob m_decoding;
};

} // namespace tilewright
