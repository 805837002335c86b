#include "engine/train/run_log.h"

#include "engine/base/error.h"

namespace tilewright {
namespace {

RunFolder cutTo(const RunFolder& run, const RecordExtent& kept) {
    cutRecords(run, kept);
    return run;
}

/// As it would stand had the run not been interrupted.
SpikeDetector detectorAfter(const std::filesystem::path& metrics) {
    constexpr std::uint64_t kTailBytes = 1 << 20;
    const File file = File::openToRead(metrics);
    const std::uint64_t first = file.size() - std::min<std::uint64_t>(file.size(), kTailBytes);
    const std::string tail = file.read(first, file.size() - first);
    SpikeDetector detector;
    std::size_t begin = first == 0 ? 0 : tail.find('\n') + 1;
    try {
        for (std::size_t end = 0; (end = tail.find('\n', begin)) != std::string::npos; begin = end + 1)
            std::ignore = detector.add(metricsOfLine(tail.substr(begin, end - begin)));
    } catch (const Error&) { // a damaged record is no reason not to train
        return {};
    }
    return detector;
}

} // namespace

RunLog::RunLog(const RunFolder& run, const RecordExtent& kept)
    : m_run(cutTo(run, kept)), m_extent(kept), m_metrics(File::openToAppend(run.metricsFile())),
      m_samples(File::openToAppend(run.samplesFile())), m_generations(File::openToAppend(generationsFile(run))),
      m_tokenLosses(run), m_spikes(detectorAfter(run.metricsFile())) {}

void RunLog::append(const StepMetrics& metrics, const StepRecord& record, std::span<const SampleGeneration> generations,
                    std::uint64_t tokenLossCapBytes) {
    m_isTorn = true;
    std::vector<float> losses;
    for (const RowRecord& row : record.rows)
        for (const std::vector<float>* side : {&row.tokenLosses, &row.rejectedLosses})
            losses.insert(losses.end(), side->begin(), side->end());
    m_tokenLosses.append(record.id, losses, m_spikes.add(metrics), tokenLossCapBytes);
    m_samples.write(toJsonLine(record));
    for (const SampleGeneration& generation : generations) m_generations.write(toJsonLine(generation));
    if (!m_tensorBoard || m_extent.last.stage != record.id.stage) m_tensorBoard.emplace(m_run, record.id, record.stage);
    m_tensorBoard->append(metrics, generations);
    m_metrics.write(toJsonLine(metrics)); // last, so that whoever sees a step finds all of it
    m_extent = {.last = record.id, .validationLoss = metrics.validationLoss};
    m_isTorn = false;
}

RecordExtent RunLog::sync() {
    if (m_isTorn) fail("{}: the last step could not be recorded", m_run.path.string());
    for (const File* file : {&m_metrics, &m_samples, &m_generations}) file->sync();
    m_tokenLosses.sync();
    if (m_tensorBoard) m_tensorBoard->sync();
    m_extent.metricsBytes = m_metrics.size();
    m_extent.samplesBytes = m_samples.size();
    m_extent.generationsBytes = m_generations.size();
    return m_extent;
}

} // namespace tilewright
