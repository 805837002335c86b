#pragma once

#include "engine/data/run_rows.h"
#include "engine/project/step_record.h"
#include "engine/remote/wire.h"

/// What `tilewright relay` is asked, and answers. It prints kGreeting and its format on a line. Then each message, in
/// either direction, is a string on the wire. A question starts with its Question. An answer starts with true, or with
/// false and the cause.
namespace tilewright {

inline constexpr std::string_view kRelayCommand = "relay";
inline constexpr std::string_view kGreeting = "tilewright-relay ";
/// Raise it with any change to this file.
inline constexpr std::string_view kRelayFormat = "1";
inline constexpr std::uint64_t kLongestMessage = std::uint64_t{1} << 30U;

enum class Question : std::uint8_t {
    List, ///< gives a RunListing
    Read, ///< takes a FileTail, and gives the bytes after it, or nothing if the file has another
    Step, ///< these three take and give what RunAccess does
    Describe,
    Row,
    Hold, ///< takes a file's name and bytes, and gives the path where they lie until the relay ends
};

struct ListedFile {
    std::string name; ///< from the run's folder
    std::uint64_t size = 0;
    std::int64_t modified = 0;
};

struct RunListing {
    bool hasEngine = false;
    std::string status; ///< the text of run.json
    std::vector<ListedFile> files;
};

/// The end of what the asker has of a file.
struct FileTail {
    std::string name;
    std::uint64_t offset = 0;
    std::uint64_t hash = 0; ///< of the bytes just before it
};

// clang-format off
void fields(auto& wire, ListedFile& it) { wire(it.name, it.size, it.modified); }
void fields(auto& wire, RunListing& it) { wire(it.hasEngine, it.status, it.files); }
void fields(auto& wire, FileTail& it) { wire(it.name, it.offset, it.hash); }

void fields(auto& wire, RunPoint& it) { wire(it.stage, it.step); }
void fields(auto& wire, SampleKey& it) { wire(it.seed, it.stage, it.epoch, it.row, it.copy); }
void fields(auto& wire, RowRecord& it) {
    wire(it.key, it.pack, it.loss, it.margin, it.dataset, it.tokens, it.tiles, it.supervisedTokens, it.rejectedTokens,
         it.weight, it.share, it.tokenLosses, it.rejectedLosses);
}
void fields(auto& wire, StepRecord& it) {
    wire(it.id, it.stage, it.rows, it.isDetailed, it.isAugmented, it.hasTokenLosses);
}

void fields(auto& wire, DatasetMark& it) { wire(it.name, it.file, it.rows); }
void fields(auto& wire, RowKey& it) { wire(it.hash, it.occurrence, it.copies); }
void fields(auto& wire, RowLabel& it) { wire(it.dataset, it.line, it.key, it.question, it.answer); }
void fields(auto& wire, RowLabels& it) { wire(it.datasets, it.rows); }

void fields(auto& wire, Turn& it) { wire(it.role, it.text, it.calls, it.isSwitchedOff); }
void fields(auto& wire, TokenOrigin& it) { wire(it.turn, it.image, it.role, it.kind, it.supervised); }
void fields(auto& wire, TokenSequence& it) { wire(it.ids, it.origins); }
void fields(auto& wire, Image& it) { wire(it.size.width, it.size.height, it.pixels); }
/// Without its path, which must not be opened here. The alias names it.
void fields(auto& wire, SampleImage& it) {
    wire(it.alias, it.size.width, it.size.height, it.plan.columns, it.plan.rows, it.plan.hasThumbnail, it.item, it.part,
         it.number, it.range.first, it.range.count, it.range.perSecond, it.dpi);
}
void fields(auto& wire, Sample& it) {
    wire(it.row, it.turns, it.tokens, it.images, it.tileSide, it.augments, it.tools, it.rejectedTurns, it.rejected);
}
void fields(auto& wire, ShownImage& it) { wire(it.source, it.picture, it.tiles); }
/// Without its tokenizer, which the mirror has.
void fields(auto& wire, RunRow& it) { wire(it.sample, it.images, it.imageError); }
// clang-format on

} // namespace tilewright
