#include "engine/curate/filter_node.h"

#include "engine/base/number.h"
#include "engine/curate/search_memory.h"
#include "engine/curate/survey.h"
#include "engine/curate/text_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace tilewright {
namespace {

using Rows = FilterNode::Rows;

/// `prepare(context)` gives the test of a row.
FilterNode rowsWhere(SurveyDepth depth, const auto& prepare) {
    return {[prepare](Rows& rows, const FilterContext& context) { std::erase_if(rows, std::not_fn(prepare(context))); },
            depth};
}

/// The same for `test(table, row)`.
FilterNode rowsWhere(auto test) {
    return rowsWhere(SurveyDepth::Index, [test](const FilterContext& context) {
        return [&](std::int64_t row) { return test(context.table, row); };
    });
}

std::size_t placeAmong(std::string_view noun, const std::vector<std::string_view>& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        fail<UsageError>("there is no {} '{}'; there are: {}", noun, name, fmt::join(names, ", "));
    return found - names.begin();
}

template <class Number>
Number numberIn(std::string_view text) {
    const auto number = parseNumber<Number>(text);
    if (!number || std::isnan(*number)) fail<UsageError>("'{}' is not a number", text);
    return *number;
}

FilterNode comparison(const FilterTerm& term, const Figure& figure) {
    const std::string_view value = term.value.text;
    const std::string_view relation = term.relation == ":" ? "=" : term.relation;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    // Figures are kept as floats, and 0.4 has to equal the float that prints as 0.4.
    const auto bound = [&figure](std::string_view text) {
        return figure.isWhole ? numberIn<double>(text) : static_cast<float>(numberIn<double>(text));
    };
    double lowest = -infinity;
    double highest = infinity;
    bool takesInside = relation != "!=";
    const bool asksNone = value == "none" && relation == "=";
    if (relation.starts_with('>')) {
        lowest = relation == ">" ? std::nextafter(bound(value), infinity) : bound(value);
    } else if (relation.starts_with('<')) {
        highest = relation == "<" ? std::nextafter(bound(value), -infinity) : bound(value);
    } else if (!asksNone && (value != "any" || !takesInside)) {
        const std::size_t dots = value.find("..");
        lowest = bound(value.substr(0, dots));
        highest = dots == std::string_view::npos ? lowest : bound(value.substr(dots + 2));
    }
    return rowsWhere(figure.depth, [=, name = figure.name](const FilterContext& context) {
        return [=, &of = context.table.figure(name).of](std::int64_t row) {
            const double number = of(row);
            return std::isnan(number) ? asksNone : !asksNone && (number >= lowest && number <= highest) == takesInside;
        };
    });
}

FilterNode search(const FilterTerm& term, TextScope scope) {
    const FilterWord& word = term.value;
    const TextPattern pattern(
        word.text, word.isExpression ? TextPattern::Syntax::Regular : TextPattern::Syntax::Literal,
        word.ignoresCase && term.key != "exact" ? TextPattern::Case::Ignored : TextPattern::Case::Matters);
    const auto narrow = [pattern, scope, name = std::string(term.source)](Rows& rows, const FilterContext& context) {
        const auto test = [&](std::int64_t, const Conversation& conversation) {
            return contains(conversation, scope, pattern);
        };
        context.memory.narrow(rows, *context.table.withDroppedRows(), name, test, context.job);
    };
    return {.narrow = narrow, .readsText = true};
}

FilterNode field(const FilterTerm& term) {
    const auto narrow = [path = term.value.text, state = term.state.value_or("present"),
                         name = std::string(term.source)](Rows& rows, const FilterContext& context) {
        const FigureTable& table = context.table;
        const std::vector<DatasetProfile>& profiles = context.memory.profiles(*table.withDroppedRows(), context.job);
        if (path != "*" && std::ranges::count(profiles | std::views::join, path, &FieldProfile::path) == 0)
            fail<UsageError>("{}: no dataset's JSON answers have the field '{}'", name, path);
        std::erase_if(rows, [&](std::int64_t row) { return profiles[table.summary(row).dataset].empty(); });
        const auto test = [&](std::int64_t row, const Conversation& conversation) {
            return hasField(conversation, profiles[table.summary(row).dataset], path, state);
        };
        context.memory.narrow(rows, *table.withDroppedRows(), name, test, context.job);
    };
    return {.narrow = narrow, .readsText = true};
}

FilterNode flagged(const std::string& names, const FigureTable& table) {
    const RuleSet rules = names == "any" ? RuleSet().set() : rulesNamed(names);
    if (names != "any") requireEvaluationSet(rules, *table.corpus());
    return rowsWhere(depthOf(rules), [rules](const FilterContext& context) {
        return [rules, &flags = context.flags()](std::int64_t row) { return (flags.of(row) & rules).any(); };
    });
}

FilterNode withFinding(const std::string& name) {
    std::vector<std::string_view> names;
    names.reserve(kProblemCodeCount);
    for (int code = 0; code < kProblemCodeCount; ++code) names.push_back(nameOf(static_cast<ProblemCode>(code)));
    const ProblemCodes codes =
        name == "any" ? ProblemCodes().set() : ProblemCodes().set(placeAmong("finding", names, name));
    return rowsWhere([codes](const FigureTable& table, std::int64_t row) {
        return (table.withDroppedRows()->problemCodes(row) & codes).any();
    });
}

FilterNode inState(const std::string& name) {
    const std::size_t state = placeAmong("state", {"usable", "excluded", "changed", "edited"}, name);
    return rowsWhere([state](const FigureTable& table, std::int64_t row) {
        const RowFate fate = table.summary(row).fate;
        if (state == 0) return fate != RowFate::Excluded && table.verdict(row) != Verdict::Dropped;
        if (state == 3) return table.corpus()->isEdited(row);
        return fate == (state == 1 ? RowFate::Excluded : RowFate::Changed);
    });
}

FilterNode inGroupOf(const FilterTerm& term, const FigureTable& table) {
    const auto member = numberIn<std::int64_t>(term.value.text);
    if (member < 0 || member >= table.rowCount()) fail<UsageError>("there is no row {}", member);
    const bool isLike = term.key == "like";
    return rowsWhere(
        isLike ? SurveyDepth::Similarity : SurveyDepth::Pictures, [=, key = term.key](const FilterContext& context) {
            const Survey& survey = *context.table.survey();
            const std::span<const std::int32_t> firsts = isLike ? context.flags().groups(Rule::NearDuplicate)
                                                         : key == "same-input" ? survey.sameInputs
                                                                               : survey.sharedPictures;
            return [firsts, member](std::int64_t row) { return firsts[row] == firsts[member]; };
        });
}

/// Of a term such as `key:name`; empty if its key is a figure, or nothing.
std::optional<FilterNode> named(const FilterTerm& term, const FigureTable& table) {
    const std::string& key = term.key;
    const std::string& name = term.value.text;
    if (key == "exact") return search(term, TextScope::AllTurns);
    if (key == "question") return search(term, TextScope::Questions);
    if (key == "answer") return search(term, TextScope::Answers);
    if (key == "file") return search(term, TextScope::Files);
    if (key == "field") return field(term);
    if (key == "rule") return flagged(name, table);
    if (key == "finding") return withFinding(name);
    if (key == "is") return inState(name);
    if (key == "like" || key == "same-input" || key == "same-picture") return inGroupOf(term, table);
    if (key == "dataset") {
        std::vector<std::string_view> names;
        for (const DatasetSpec& dataset : table.corpus()->project().datasets) names.emplace_back(dataset.name);
        const RowRange range = table.corpus()->rowsOf(static_cast<int>(placeAmong(key, names, name)));
        return rowsWhere(
            [range](const FigureTable&, std::int64_t row) { return row >= range.begin && row < range.end; });
    }
    if (key == "verdict") {
        const auto verdict = static_cast<Verdict>(placeAmong(key, {"none", "kept", "dropped"}, name));
        return rowsWhere([verdict](const FigureTable& each, std::int64_t row) { return each.verdict(row) == verdict; });
    }
    if (key == "tag")
        return rowsWhere([name](const FigureTable& each, std::int64_t row) {
            return std::ranges::binary_search(each.corpus()->marks(row).tags, name);
        });
    return std::nullopt;
}

} // namespace

FilterNode nodeOf(const FilterTerm& term, const FigureTable& table) {
    if (term.value.text.empty()) fail<UsageError>("a value is missing");
    if (term.key.empty()) return search(term, TextScope::AllTurns);
    if (std::optional<FilterNode> node = term.relation == ":" ? named(term, table) : std::nullopt) return *node;
    if (term.relation == ":" && std::ranges::count(table.figures(), term.key, &Figure::name) == 0)
        fail<UsageError>(
            "'{}' is no figure, nor one of dataset, rule, finding, verdict, tag, is, filter, field, question, "
            "answer, file, exact, like, same-input and same-picture; to search for it, put it in quotes",
            term.key);
    return comparison(term, table.figure(term.key));
}

} // namespace tilewright
