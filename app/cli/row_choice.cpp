#include "app/cli/row_choice.h"

#include "app/cli/open_table.h"
#include "engine/base/error.h"
#include "engine/base/number.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace tilewright {
namespace {

std::int64_t rowNumber(std::string_view option, std::string_view text, std::int64_t rowCount) {
    const std::int64_t row = parseNumber<std::int64_t>(text).value_or(-1);
    if (row < 0) fail<UsageError>("{} takes numbers and ranges such as 3,10-19, not '{}'", option, text);
    if (row >= rowCount) fail("there is no row {}; the data has {}, counted from 0", row, counted(rowCount, "row"));
    return row;
}

} // namespace

std::vector<RowRange> listedRanges(const Arguments& arguments, std::string_view option, std::int64_t rowCount) {
    std::vector<RowRange> ranges;
    for (const std::string& list : arguments.all(option))
        for (const auto part : std::views::split(list, ',')) {
            const std::string_view range(part.begin(), part.end());
            const std::size_t dash = range.find('-', 1);
            const std::int64_t first = rowNumber(option, range.substr(0, dash), rowCount);
            const std::int64_t last =
                dash == std::string_view::npos ? first : rowNumber(option, range.substr(dash + 1), rowCount);
            if (last < first) fail<UsageError>("{}: the range {} runs backwards", option, range);
            ranges.push_back({first, last + 1});
        }
    return ranges;
}

std::vector<ArgumentSpec> withRowChoice(std::vector<ArgumentSpec> arguments) {
    arguments.insert(arguments.begin(),
                     {{"--rows", ArgumentKind::Repeated, "N,N-N", "These rows, counted from 0 across datasets"},
                      {"--where", ArgumentKind::Optional, "FILTER", "The rows that a filter matches"},
                      {"--all", ArgumentKind::Flag, "", "All rows"}});
    return arguments;
}

bool hasRowChoice(const Arguments& arguments) {
    // An empty filter, as an unset shell variable gives, must not stand for all rows.
    return arguments.has("--rows") || arguments.has("--all") ||
           arguments.text("--where").find_first_not_of(" \t\r\n") != std::string::npos;
}

std::vector<std::int64_t> chosenRows(const Arguments& arguments, const std::shared_ptr<const Corpus>& corpus,
                                     const Job& job) {
    std::vector<std::int64_t> rows;
    if (arguments.has("--where")) {
        rows = rowsWhere(corpus, arguments.text("--where"), job);
    } else {
        rows.resize(corpus->rowCount());
        std::iota(rows.begin(), rows.end(), 0);
    }
    if (!arguments.has("--rows")) return rows;
    std::vector<bool> isListed(corpus->rowCount());
    for (const RowRange range : listedRanges(arguments, "--rows", corpus->rowCount()))
        std::fill(isListed.begin() + range.begin, isListed.begin() + range.end, true);
    std::erase_if(rows, [&isListed](std::int64_t row) { return !isListed[row]; });
    return rows;
}

} // namespace tilewright
