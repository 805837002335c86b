#include "app/engine/eval_report.h"

#include "app/cli/terminal.h"
#include "engine/base/json.h"
#include "engine/data/problem.h"

#include <fmt/core.h>

namespace tilewright {
namespace {

std::string questionOf(const Sample& prompt) {
    const auto found = std::find_if(prompt.turns.rbegin(), prompt.turns.rend(),
                                    [](const Turn& turn) { return turn.role == Role::User; });
    return found == prompt.turns.rend() ? "" : found->text;
}

/// The file of each picture, document or video.
Json filesOf(const Sample& prompt) {
    Json files = Json::array();
    for (int item = -1; const SampleImage& image : prompt.images)
        if (std::exchange(item, image.item) != image.item || image.part == ImagePart::Whole)
            files.push_back(image.name());
    return files;
}

Json orNull(std::optional<double> share) {
    return share ? Json(*share) : Json();
}

std::string orDash(std::optional<double> share) {
    return share ? fmt::format("{:.3f}", *share) : "-";
}

Json jsonOf(const FieldCounts& counts) {
    return {{"precision", orNull(counts.precision())},
            {"recall", orNull(counts.recall())},
            {"f1", counts.f1()},
            {"expected", counts.expected},
            {"predicted", counts.predicted},
            {"correct", counts.correct}};
}

std::string tableLine(const FieldCounts& counts, std::string_view field) {
    return fmt::format("\n{:>9}  {:>6}  {:>5.3f}  {:>7}  {}", orDash(counts.precision()), orDash(counts.recall()),
                       counts.f1(), counts.expected, printable(field));
}

} // namespace

Json EvalReport::add(const Sample& prompt, const Prediction& prediction) {
    ++m_count;
    m_tokens += prediction.tokens;
    m_stopped += prediction.hasStopped ? 1 : 0;
    Json line{{"row", prediction.row}, {"images", filesOf(prompt)},     {"question", questionOf(prompt)},
              {"answer", nullptr},     {"prediction", prediction.text}, {"stopped", prediction.hasStopped},
              {"exact_match", nullptr}};
    if (!prediction.answer) return line;
    const Grade grade = m_grades.add(prediction.text, *prediction.answer);
    line.update({{"answer", *prediction.answer},
                 {"exact_match", grade.isExact},
                 {"anls", grade.anls},
                 {"cer", grade.characterErrorRate}});
    if (const std::optional<JsonGrade> structure = m_jsonGrades.add(prediction.text, *prediction.answer)) {
        line["json"] = {{"parsed", structure->parses}, {"exact_match", structure->isExact()}};
        line["json"].update(jsonOf(structure->values));
    }
    return line;
}

bool EvalReport::isPredictionLine(const Json& line) {
    return line.contains("prediction") && line.contains("exact_match");
}

Json EvalReport::toJson() const {
    const auto ifGraded = [this](double grade) { return m_grades.count() > 0 ? Json(grade) : Json(); };
    Json report{{"rows", m_count},
                {"graded", m_grades.count()},
                {"exact_match", ifGraded(m_grades.exactMatch())},
                {"anls", ifGraded(m_grades.anls())},
                {"cer", ifGraded(m_grades.characterErrorRate())},
                {"stopped", stoppedShare()},
                {"tokens", m_tokens}};
    if (m_jsonGrades.count() == 0) return report;
    Json& json = report["json"] = {{"rows", m_jsonGrades.count()},
                                   {"parsed", m_jsonGrades.parsedShare()},
                                   {"exact_match", m_jsonGrades.exactShare()}};
    json.update(jsonOf(m_jsonGrades.total()));
    Json& fields = json["fields"] = Json::array();
    for (const auto& [field, counts] : m_jsonGrades.fields()) {
        fields.push_back({{"field", field}});
        fields.back().update(jsonOf(counts));
    }
    return report;
}

std::string EvalReport::toText(std::int64_t excluded) const {
    std::string text = fmt::format("{}, {} excluded: ", counted(m_count, "row"), excluded);
    if (m_grades.count() > 0)
        text += fmt::format("exact match {:.3f}, ANLS {:.3f}, character error rate {:.3f}, ", m_grades.exactMatch(),
                            m_grades.anls(), m_grades.characterErrorRate());
    text += fmt::format("stopped {:.3f}", stoppedShare());
    if (m_grades.count() < m_count)
        text += fmt::format("\nRows without an answer, which are not graded: {}", m_count - m_grades.count());
    if (m_jsonGrades.count() == 0) return text;
    text += fmt::format("\n{}: parsed {:.3f}, every field right {:.3f}\n\n"
                        "precision  recall     F1   values  field",
                        counted(m_jsonGrades.count(), "JSON answer"), m_jsonGrades.parsedShare(),
                        m_jsonGrades.exactShare());
    for (const auto& [field, counts] : m_jsonGrades.fields()) text += tableLine(counts, field);
    return text + tableLine(m_jsonGrades.total(), "(all)");
}

} // namespace tilewright
