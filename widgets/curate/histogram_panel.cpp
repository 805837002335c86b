#include "widgets/curate/histogram_panel.h"

#include "engine/curate/filter.h"
#include "widgets/corpus_panel.h"
#include "widgets/curate/found_model.h"
#include "widgets/curate/histogram_view.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QRegularExpression>

#include <numeric>

namespace tilewright {

void listFigures(QComboBox& box, const Curation& curation, std::string_view chosen) {
    const auto figures = curation.flags() ? std::span(curation.flags()->table().figures()) : std::span<const Figure>();
    bool isListed = box.count() == std::ssize(figures);
    for (int at = 0; isListed && at < box.count(); ++at) isListed = box.itemData(at) == toQString(figures[at].name);
    if (!isListed) {
        box.clear();
        for (const Figure& figure : figures) {
            box.addItem(titleOf(figure), toQString(figure.name));
            box.setItemData(box.count() - 1, plainToolTip(explanationOf(figure)), Qt::ToolTipRole);
        }
    }
    box.setCurrentIndex(box.findData(toQString(chosen)));
}

HistogramPanel::HistogramPanel(Curation& curation, const QString& name, std::string figure)
    : m_curation(curation), m_figure(std::move(figure)), m_box(filterBox(tr("%1's figure").arg(name))),
      m_view(new HistogramView) {
    m_view->setAccessibleName(name);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_box);
    column->addWidget(m_view, 1);

    connect(m_box, &QComboBox::activated, this, [this] { showFigure(m_box->currentData().toString().toStdString()); });
    connect(m_view, &HistogramView::cleared, this, [this] { putInFilter({}); });
    connect(m_view, &HistogramView::chosen, this, [this](double from, double to) {
        putInFilter(
            QStringLiteral("%1>=%2 %1<%3")
                .arg(toQString(filterWord(m_figure)), QString::number(from, 'g', 9), QString::number(to, 'g', 9)));
    });
    connect(&curation, &Curation::flagsChanged, this, &HistogramPanel::count);
    connect(&curation, &Curation::listingChanged, this, &HistogramPanel::count);
    connect(&curation, &Curation::queryChanged, this, [this] {
        if (!toQString(m_curation.query().filter).contains(m_range)) m_view->clearChoice();
    });
}

void HistogramPanel::showFigure(std::string figure) {
    if (figure == m_figure || !m_curation.flags()) return;
    m_figure = std::move(figure);
    m_range.clear(); // it stays in the filter, beside the next
    m_view->setHistograms({}, {}, {});
    m_curation.require(m_curation.flags()->table().figure(m_figure).depth);
    count();
}

void HistogramPanel::count() {
    constexpr int bins = 40;
    listFigures(*m_box, m_curation, m_figure);
    m_job.cancel();
    if (m_box->currentIndex() < 0) return m_view->setHistograms({}, {}, {});
    const FigureTable& table = m_curation.flags()->table();
    if (!table.figure(m_figure).of) return m_view->setHistograms({}, {}, tr("Not measured yet"));
    m_job.start(
        [figure = table.figure(m_figure), rowCount = table.rowCount(), listing = m_curation.listing()](const Job&) {
            std::vector<std::int64_t> rows(rowCount);
            std::iota(rows.begin(), rows.end(), 0);
            const Histogram all = histogramOf(rows, figure, bins);
            return std::pair(all,
                             listing->rows.size() == rows.size() ? all : histogramOf(listing->rows, figure, all.edges));
        },
        [this](std::pair<Histogram, Histogram> both) {
            m_view->setHistograms(std::move(both.first), std::move(both.second), tr("No row has this figure"));
        });
}

void HistogramPanel::putInFilter(const QString& range) {
    static const QRegularExpression alternative(QStringLiteral("\\bor\\b"), QRegularExpression::CaseInsensitiveOption);
    QString filter = toQString(m_curation.query().filter);
    if (!m_range.isEmpty() && filter.contains(m_range)) {
        filter.replace(m_range, range);
    } else if (!range.isEmpty()) {
        filter = (filter.contains(alternative) ? u'(' + filter + u')' : filter) + u' ' + range;
    }
    m_range = range;
    m_curation.setFilter(filter.trimmed());
}

} // namespace tilewright
