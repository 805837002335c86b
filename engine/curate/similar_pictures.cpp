#include "engine/curate/similar_pictures.h"

#include "engine/base/error.h"
#include "engine/base/parallel.h"
#include "engine/base/random.h"
#include "engine/curate/parallel_union.h"
#include "engine/curate/row_groups.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace tilewright {
namespace {

constexpr int kOrders = 12;
constexpr int kKeyBits = 32;
constexpr std::size_t kComparedInOrder = 8;
constexpr std::size_t kComparedInDetail = 2;

using Cells = std::array<std::int16_t, std::size_t{PictureSignature::kSide} * PictureSignature::kSide>;
using Pair = std::pair<std::int32_t, std::int32_t>; ///< a picture, and an earlier one

/// Charikar's search (2002): sorted by which side of random planes they lie on, copies come to lie close together.
std::vector<Pair> copiesInOrder(std::int64_t order, std::span<const PictureSignature* const> pictures) {
    Random random(0, DrawSite::PicturePlanes, {order});
    std::array<Cells, kKeyBits> planes{};
    for (Cells& plane : planes) { // as many cells count for as against, so that overall brightness has no say
        for (std::size_t cell = 0; cell < plane.size(); ++cell) plane[cell] = cell % 2 == 0 ? 1 : -1;
        random.shuffle(std::span<std::int16_t>(plane));
    }
    std::vector<std::pair<std::uint32_t, std::int32_t>> sorted;
    for (std::int32_t picture = 0; picture < std::ssize(pictures); ++picture) {
        if (pictures[picture]->size.area() == 0) continue;
        Cells cells;
        std::ranges::copy(pictures[picture]->brightness, cells.begin());
        std::uint32_t key = 0;
        for (const Cells& plane : planes)
            key = (key * 2) + (std::inner_product(cells.begin(), cells.end(), plane.begin(), 0) > 0 ? 1 : 0);
        sorted.emplace_back(key, picture);
    }
    std::ranges::sort(sorted);
    std::vector<Pair> copies;
    for (std::size_t at = 1; at < sorted.size(); ++at) {
        for (std::size_t back = 1; back <= std::min(at, kComparedInOrder); ++back) {
            const auto [earlier, later] = std::minmax(sorted[at].second, sorted[at - back].second);
            if (areCopies(*pictures[earlier], *pictures[later])) copies.emplace_back(later, earlier);
        }
    }
    std::ranges::sort(copies);
    return copies;
}

/// The earlier picture that one is a copy of, or else that one itself. Only the nearest few are decoded.
std::int32_t confirmedAmong(std::span<Pair> candidates, std::span<const PictureSignature* const> pictures,
                            const PixelsOf& pixelsOf) {
    const std::int32_t later = candidates.front().first;
    std::ranges::stable_sort(candidates, {},
                             [&](const Pair& pair) { return distanceOf(*pictures[later], *pictures[pair.second]); });
    try {
        const Image pixels = pixelsOf(later);
        for (const Pair& pair : candidates.first(std::min(candidates.size(), kComparedInDetail)))
            if (agreeInDetail(pixels, pixelsOf(pair.second))) return pair.second;
    } catch (const Error&) { // the file has changed since it was signed
        return later;
    }
    return later;
}

} // namespace

std::vector<std::int32_t> findOriginals(std::span<const PictureSignature* const> pictures, const PixelsOf& pixelsOf,
                                        int threads, const Job& job) {
    std::vector<Pair> copies = parallelUnion<Pair>(kOrders, threads, job, "Comparing the pictures",
                                                   [&](std::int64_t order) { return copiesInOrder(order, pictures); });

    std::vector<std::uint64_t> hashes(pictures.size());
    std::ranges::transform(pictures, hashes.begin(), &PictureSignature::pixelHash);
    std::vector<std::int32_t> originals = RowGroups::ofEqual(hashes).firstRows();
    std::erase_if(copies, [&](const Pair& pair) { return originals[pair.first] != pair.first; });

    std::vector<std::span<Pair>> candidates; // of each picture that has any, and is no exact copy
    for (auto first = copies.begin(); first != copies.end();) {
        const auto last = std::ranges::upper_bound(first, copies.end(), first->first, {}, &Pair::first);
        candidates.emplace_back(std::exchange(first, last), last);
    }
    std::atomic<std::int64_t> done = 0;
    parallelFor(std::ssize(candidates), threads, [&](std::int64_t index) {
        originals[candidates[index].front().first] = confirmedAmong(candidates[index], pictures, pixelsOf);
        job.report("Comparing the pictures in detail", ++done, std::ssize(candidates));
    });
    for (std::int32_t picture = 0; picture < std::ssize(originals); ++picture) {
        const std::int32_t original = originals[originals[picture]];
        originals[picture] = areCopies(*pictures[picture], *pictures[original]) ? original : picture;
    }
    return originals;
}

} // namespace tilewright
