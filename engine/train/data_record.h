#pragma once

#include "engine/train/preparation.h"

/// A run's data.json says which rows are held out, and shows when the rows or their order are no longer those that
/// the run began with.
namespace tilewright {

/// Also freezes the edits of a validation file.
void writeDataRecord(std::span<const Preparation> legs, const RunFolder& run);

/// Throws Error, naming the dataset and how it differs, unless the run can go on with these rows. A change in a
/// validation file is only told. Records where moved files are now, and what a record of an older format lacks.
void checkDataRecord(std::span<const Preparation> legs, const RunFolder& run, const TrainingObserver& observer);

} // namespace tilewright
