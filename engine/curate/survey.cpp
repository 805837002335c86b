#include "engine/curate/survey.h"

#include "engine/curate/picture_survey.h"
#include "engine/curate/row_groups.h"
#include "engine/curate/similar_pictures.h"
#include "engine/curate/text_survey.h"
#include "engine/data/hash.h"
#include "engine/project/setting_list.h"

#include <algorithm>
#include <utility>

namespace tilewright {
namespace {

using Keys = std::vector<std::uint64_t>;

/// The rows of the evaluation set and then those of the corpus, numbered through.
class Surveyor {
public:
    Surveyor(const Corpus& corpus, const SurveyOptions& options, const Job& job)
        : m_job(job), m_threads(corpus.settings()[setting::kThreads]),
          m_first(options.evaluation != nullptr ? static_cast<std::int32_t>(options.evaluation->rowCount()) : 0) {
        std::vector<const Corpus*> corpora{&corpus};
        if (options.evaluation != nullptr) corpora.insert(corpora.begin(), options.evaluation);
        readPictures(corpora, options.decodesPictures); // first, so that signatures and sketches never coexist
        if (options.linksRows) {
            m_boilerplate = std::make_shared<Boilerplate>();
            for (const Corpus* each : corpora) learnBoilerplate(*each, *m_boilerplate);
        }
        for (const Corpus* each : corpora) surveyText(*each, m_boilerplate.get(), job, m_text);
    }

    [[nodiscard]] Survey survey() const {
        const Keys wholes = keysOf(m_text.wholeHashes);
        const Keys inputs = keysOf(m_text.inputHashes);
        Survey survey{.text = own(m_text.figures),
                      .pictures = own(m_figures),
                      .duplicates = RowGroups::ofEqual(own(wholes)).firstRows(),
                      .sameInputs = RowGroups::ofEqual(own(inputs)).firstRows(),
                      .sharedPictures = groupsOfPictures(),
                      .wholeKeys = own(wholes),
                      .inputKeys = own(inputs),
                      .pixelKeys = own(m_pixels),
                      .boilerplate = m_boilerplate};
        const std::vector<RowLink> links = linksBetween(survey.duplicates);
        for (const RowLink& link : links)
            if (link.earlier >= m_first)
                survey.links.push_back({link.row - m_first, link.earlier - m_first, link.similarity});
        if (m_first > 0) survey.overlaps = overlaps(links, survey.duplicates, {&inputs, &wholes});
        return survey;
    }

private:
    template <class T>
    [[nodiscard]] std::vector<T> own(const std::vector<T>& column) const {
        return {column.begin() + m_first, column.end()};
    }

    void readPictures(std::span<const Corpus* const> corpora, bool decodes) {
        std::vector<PictureSurvey> surveys;
        std::vector<const PictureSignature*> signatures;
        Keys identities;
        for (const Corpus* corpus : corpora) {
            PictureSurvey& pictures = surveys.emplace_back(listPictures(*corpus, m_job));
            if (decodes) addSignatures(pictures, *corpus, m_job);
            identities.insert(identities.end(), pictures.places.begin(), pictures.places.end());
            for (const PictureSignature& signature : pictures.signatures) signatures.push_back(&signature);
        }
        for (std::size_t picture = 0; picture < signatures.size(); ++picture)
            if (signatures[picture]->size.area() > 0) identities[picture] = signatures[picture]->pixelHash;
        const auto pixelsOf = [&](std::int32_t picture) {
            std::size_t at = 0;
            while (picture >= std::ssize(surveys[at].places))
                picture -= static_cast<std::int32_t>(surveys[at++].places.size());
            return readPixels(imageOf(surveys[at], *corpora[at], picture));
        };
        const std::vector<std::int32_t> originals = decodes ? findOriginals(signatures, pixelsOf, m_threads, m_job)
                                                            : RowGroups::ofEqual(identities).firstRows();

        m_pictureCount = originals.size();
        for (std::size_t before = 0; const PictureSurvey& pictures : surveys) {
            for (std::int64_t row = 0; row < std::ssize(pictures.rowEnds); ++row) {
                m_pixels.push_back(1);
                m_copies.push_back(1);
                m_figures.push_back({.side = pictures.shortestSides[row]});
                for (const std::int32_t own : pictures.of(row))
                    addPicture(identities[before + own], originals[before + own],
                               decodes ? *signatures[before + own] : PictureSignature{});
            }
            before += pictures.places.size();
        }
    }

    /// To the last row.
    void addPicture(std::uint64_t identity, std::int32_t original, const PictureSignature& signature) {
        m_pixels.back() = hashOf(bytesOf(&identity), m_pixels.back());
        m_copies.back() = hashOf(bytesOf(&original), m_copies.back());
        m_uses.emplace_back(m_pixels.size() - 1, original);
        if (signature.size.area() == 0) return;
        PictureFigures& worst = m_figures.back();
        worst.ink = std::min(worst.ink, static_cast<float>(signature.inkMillionths) / 1e6F);
        worst.blur = std::max(worst.blur, static_cast<float>(signature.blurMillionths) / 1e6F);
    }

    [[nodiscard]] Keys keysOf(Keys hashes) const {
        for (std::size_t row = 0; row < hashes.size(); ++row) hashes[row] = withPixels(hashes[row], m_pixels[row]);
        return hashes;
    }

    [[nodiscard]] std::vector<std::int32_t> groupsOfPictures() const {
        RowGroups groups(m_pixels.size() - m_first);
        std::vector<std::int32_t> rowOfOriginal(m_pictureCount, -1);
        for (const auto& [row, original] : m_uses) {
            if (row < m_first) continue;
            const std::int32_t earlier = std::exchange(rowOfOriginal[original], row - m_first);
            if (earlier >= 0) groups.join(earlier, row - m_first);
        }
        return std::move(groups).firstRows();
    }

    /// Exact duplicates are left to their first, so that they cannot crowd others out of a bucket.
    [[nodiscard]] std::vector<RowLink> linksBetween(std::span<const std::int32_t> duplicates) const {
        if (m_text.sketches.empty()) return {};
        Keys kinds = m_copies;
        for (std::int32_t row = 0; row < std::ssize(kinds); ++row)
            if (m_text.wholeHashes[row] == 0 || (row >= m_first && duplicates[row - m_first] != row - m_first))
                kinds[row] = 0;
        return linkSimilarRows(m_text.sketches, kinds, m_first, m_threads, m_job);
    }

    [[nodiscard]] std::vector<EvaluationOverlap> overlaps(std::span<const RowLink> links,
                                                          std::span<const std::int32_t> duplicates,
                                                          std::initializer_list<const Keys*> equalities) const {
        std::vector<EvaluationOverlap> overlaps(m_pixels.size());
        const auto note = [&](const RowLink& link) {
            if (link.earlier < m_first && link.similarity >= overlaps[link.row].similarity)
                overlaps[link.row] = {link.earlier, link.similarity};
        };
        std::ranges::for_each(links, note);
        for (std::int32_t row = m_first; const std::int32_t first : duplicates)
            overlaps[row++] = overlaps[m_first + first];
        for (const Keys* keys : equalities)
            for (std::int32_t row = 0; const std::int32_t first : RowGroups::ofEqual(*keys).firstRows())
                note({row++, first, 1});

        std::vector<bool> isEvaluated(m_pictureCount);
        for (const auto& [row, original] : m_uses) {
            if (row < m_first) isEvaluated[original] = true;
            if (isEvaluated[original]) overlaps[row].sharesPicture = true;
        }
        return own(overlaps);
    }

    const Job& m_job;
    int m_threads;
    std::int32_t m_first; ///< of the corpus's own rows
    std::shared_ptr<Boilerplate> m_boilerplate;
    TextSurvey m_text;
    Keys m_pixels; ///< equal for rows with the same pictures
    Keys m_copies; ///< equal for rows whose pictures are copies
    std::vector<PictureFigures> m_figures;
    std::size_t m_pictureCount = 0;
    std::vector<std::pair<std::int32_t, std::int32_t>> m_uses; ///< a row, and the original of one of its pictures
};

} // namespace

std::vector<std::int32_t> Survey::nearDuplicates(float leastSimilarity) const {
    RowGroups groups(duplicates.size());
    for (std::int32_t row = 0; const std::int32_t first : duplicates) groups.join(first, row++);
    for (const RowLink& link : links)
        if (link.similarity >= leastSimilarity) groups.join(link.earlier, link.row);
    return std::move(groups).firstRows();
}

Survey surveyCorpus(const Corpus& corpus, const SurveyOptions& options, const Job& job) {
    return Surveyor(corpus, options, job).survey();
}

} // namespace tilewright
