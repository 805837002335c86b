#pragma once

#include "engine/curate/similar_rows.h"
#include "engine/curate/text_figures.h"
#include "engine/data/corpus.h"

namespace tilewright {

/// Of a row's worst picture. The defaults are those of a row without any.
struct PictureFigures {
    float ink = 1;  ///< the share of the pixels that stand out from the background; 0 if it is blank
    float blur = 0; ///< from 0, sharp, to 1
    int side = 0;   ///< the shortest, in pixels
};

/// The evaluation row that a row comes nearest to.
struct EvaluationOverlap {
    std::int32_t row = -1;
    float similarity = 0;       ///< 1 for the same input, whatever the answer
    bool sharesPicture = false; ///< with any evaluation row
};

/// What the rules need to know of every row, whatever their thresholds. Excluded rows have the defaults, and are alone.
/// A column of groups gives the first row of each row's group.
struct Survey {
    std::vector<TextFigures> text;
    std::vector<PictureFigures> pictures;
    std::vector<std::int32_t> duplicates;     ///< groups with the same turns and the same pixels
    std::vector<std::int32_t> sameInputs;     ///< groups with the same questions and the same pixels
    std::vector<std::int32_t> sharedPictures; ///< groups that pictures, or copies of them, tie together
    std::vector<RowLink> links;               ///< between rows of similar text, whose pictures are copies
    std::vector<EvaluationOverlap> overlaps;  ///< empty without an evaluation set

    // For revisedSurvey().
    std::vector<std::uint64_t> wholeKeys;           ///< equal within a group of `duplicates`
    std::vector<std::uint64_t> inputKeys;           ///< equal within a group of `sameInputs`
    std::vector<std::uint64_t> pixelKeys;           ///< equal for rows with the same pictures
    std::shared_ptr<const Boilerplate> boilerplate; ///< null if no rows were linked
    std::int64_t unlinkedRows = 0; ///< revised, and so compared only with the rows that they were like before

    /// The groups of duplicates, joined where a link is at least so similar.
    [[nodiscard]] std::vector<std::int32_t> nearDuplicates(float leastSimilarity) const;
};

struct SurveyOptions {
    bool linksRows = true;
    bool decodesPictures = true; ///< otherwise pictures are the same only if they are one file, and have no figures
    const Corpus* evaluation = nullptr;
};

[[nodiscard]] Survey surveyCorpus(const Corpus& corpus, const SurveyOptions& options, const Job& job);

/// After the text of some rows has changed, which ascend. Reads only those and the rows that they are linked to: their
/// figures, duplicates and conflicts are exact, and their overlaps stay as they were.
[[nodiscard]] Survey revisedSurvey(Survey survey, const Corpus& corpus, std::span<const std::int64_t> changed,
                                   const Job& job);

} // namespace tilewright
