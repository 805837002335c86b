#pragma once

#include "widgets/background_job.h"

#include "engine/data/corpus.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace tilewright {

class StageFields;

/// The few choices that most runs need: the method and, for a single stage, its length, rate and held-out share.
class RecipePanel : public QWidget {
    Q_OBJECT
public:
    RecipePanel();

    /// `corpus` is null while it lags behind `project`.
    void setProject(const Project& project, std::shared_ptr<const Corpus> corpus);

Q_SIGNALS:
    void edited(const QString& description, const tilewright::Project& project);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void chooseMethod();
    void measure();

    std::shared_ptr<const Corpus> m_corpus;
    int m_methodInUse = -1;
    QComboBox* m_method;
    StageFields* m_fields;
    QLabel* m_outcome;
    BackgroundJob m_job{this};
};

} // namespace tilewright
