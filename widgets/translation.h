#pragma once

#include <QString>

#include <string_view>

namespace tilewright {

/// For code outside a class, whose texts lupdate files under the namespace's name.
[[nodiscard]] QString tr(const char* text);

/// One of the engine's fixed texts, which cmake/update-translations gathers. Any other text comes back as it is.
[[nodiscard]] QString engineText(std::string_view text);
/// A job's phase, which may end in a name, as "Reading rows.jsonl" does.
[[nodiscard]] QString phaseText(const QString& phase);

/// "&Stop" marks its key in the word, and "停止(&S)" after it.
[[nodiscard]] QString withoutMnemonic(QString text);

} // namespace tilewright
