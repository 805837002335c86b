#pragma once

#include "engine/train/fit/needs.h"

#include <filesystem>
#include <functional>
#include <span>

namespace tilewright {

struct Preparation;
struct StagePlan;

[[nodiscard]] DiskNeed planDisk(std::span<const Preparation> legs, std::span<const StagePlan> stages);

/// On the file system that `folder` is on, or would be.
[[nodiscard]] std::int64_t freeDiskBytes(const std::filesystem::path& folder);

/// Throws Error if a new run in `folder` is sure to fill the disk, and tells `onNote` if it may.
void checkDisk(const DiskNeed& need, const std::filesystem::path& folder,
               const std::function<void(std::string_view)>& onNote);

} // namespace tilewright
