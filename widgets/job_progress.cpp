#include "widgets/job_progress.h"

#include "widgets/background_job.h"
#include "widgets/plain_text.h"
#include "widgets/progress_bar.h"
#include "widgets/time_left.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace tilewright {

JobProgress::JobProgress(const BackgroundJob& job, const QString& task, QWidget* parent) : QWidget(parent) {
    QLabel* label = plainLabel();
    auto* bar = new QProgressBar;
    bar->setAccessibleName(task);
    bar->setMaximumHeight(fontMetrics().height() + 2);
    auto* stop = new QToolButton;
    stop->setText(tr("Stop"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(label);
    row->addWidget(bar, 1);
    row->addWidget(stop);
    hide();

    const auto timeLeft = std::make_shared<TimeLeft>();
    auto* patience = new QTimer(this);
    patience->setSingleShot(true);
    connect(patience, &QTimer::timeout, this, &QWidget::show);
    connect(stop, &QToolButton::clicked, this, &JobProgress::stopRequested);
    connect(&job, &BackgroundJob::runningChanged, this, [=, this](bool running) {
        hide();
        patience->stop();
        *timeLeft = {};
        label->setText(task);
        bar->setRange(0, 0);
        if (running) patience->start(std::chrono::milliseconds(300));
    });
    connect(&job, &BackgroundJob::progressed, this, [=](const QString& step, qint64 done, qint64 total) {
        label->setText(timeLeft->describe(step, done, total));
        setProgress(*bar, done, total);
    });
}

} // namespace tilewright
