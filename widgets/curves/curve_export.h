#pragma once

#include "widgets/background_job.h"

namespace tilewright {

class CurvePlot;

/// Asks for a file and writes the plots or their values to it, off the UI thread.
class CurveExport : public QObject {
    Q_OBJECT
public:
    enum class Format : std::uint8_t { Png, Pdf, Csv };

    explicit CurveExport(CurvePlot& plot);

    void ask(Format format);

private:
    void write(Format format, const QString& file);

    CurvePlot& m_plot;
};

} // namespace tilewright
