#pragma once

#include "engine/project/settings.h"

#include <QComboBox>

#include <filesystem>

namespace tilewright {

inline constexpr const char* kKeyOfProjectModel = "project";

/// A model that the Use panel can work with.
struct ModelChoice {
    QString key;               ///< stays the same while a run's newest checkpoint changes
    QString name;              ///< for the user
    Settings settings;         ///< the model and what goes with it; empty for no model
    std::filesystem::path run; ///< that it belongs to, if any
    QString untuned;           ///< of a checkpoint: the key of the model that it lies over
    bool isOnHost = false;     ///< the model is a HOST:RUN that the user has typed

    [[nodiscard]] bool isUsable() const { return settings != Settings(); }
    [[nodiscard]] bool isTrained() const { return !untuned.isEmpty(); }
    /// The settings, for a command.
    [[nodiscard]] QStringList arguments() const;
    bool operator==(const ModelChoice&) const = default;
};

[[nodiscard]] ModelChoice choiceOfFolder(const std::filesystem::path& folder);
/// The newest checkpoint, the earlier ones, and last the models that they lie over. None before a checkpoint.
[[nodiscard]] std::vector<ModelChoice> choicesOfRun(const std::filesystem::path& run);
[[nodiscard]] QString keyOfNewest(const std::filesystem::path& run);

class ModelBox : public QComboBox {
    Q_OBJECT
public:
    explicit ModelBox(const QString& accessibleName);

    /// Keeps the choice if its key is still there, and else takes the first. Emits nothing.
    void setChoices(std::vector<ModelChoice> choices);
    /// The first if there is no such key. Emits nothing.
    void choose(const QString& key);
    [[nodiscard]] ModelChoice choice() const;

private:
    std::vector<ModelChoice> m_choices;
};

} // namespace tilewright
