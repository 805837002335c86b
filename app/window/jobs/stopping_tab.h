#pragma once

#include "app/window/jobs/model_choice.h"
#include "widgets/background_job.h"
#include "widgets/use/stop_checks.h"

namespace tilewright {

class Corpus;
class Document;
class MessageStack;
class StopView;
struct Project;

/// Why a model's answers do not stop. A run is judged by what it trained on, and then the open project, which the
/// remedies change.
class StoppingTab : public QWidget {
    Q_OBJECT
public:
    explicit StoppingTab(const Document& document);

    void setModel(const ModelChoice& model);
    /// The limit at which answers were cut.
    void setLimit(int mostNewTokens);

Q_SIGNALS:
    void edited(const QString& description, const tilewright::Project& project);
    void mappingRequested(int dataset);
    void filterRequested(const QString& filter);
    void limitRaised(int mostNewTokens);
    void newRunRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void apply(StopRemedy remedy, std::optional<std::int64_t> row);

    const Document& m_document;
    ModelChoice m_model;
    int m_limit = 1024;
    int m_longestAnswer = 0;
    std::string m_ownTemplate;
    std::shared_ptr<const Corpus> m_trained; ///< of m_model's run, once read
    StopView* m_view;
    MessageStack* m_body;
    BackgroundJob m_job{this};
};

} // namespace tilewright
