#include "engine/model/frozen_model.h"

#include "engine/model/files/stored_model.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/memory_settings.h"
#include "engine/project/setting_list.h"

namespace tilewright {

Device openDevice(const Settings& settings) {
    setMemoryLimit(setting::memoryLimitOf(settings));
    return openDevice(settings[setting::kDevice], settings[setting::kDtype], settings[setting::kThreads]);
}

std::unique_ptr<const Model> loadFrozenModel(const ModelProfile& profile, const Settings& settings) {
    const Device device = openDevice(settings);
    const StoredModel stored = openStoredModel(profile);
    auto model = std::make_unique<Model>(stored.config);
    model->load(stored.weights, device, {});
    return model;
}

} // namespace tilewright
