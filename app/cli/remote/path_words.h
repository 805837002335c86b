#pragma once

#include <span>
#include <string>
#include <vector>

namespace tilewright {

/// A path on a command line that is handed on without being parsed.
struct PathWord {
    std::size_t index = 0; ///< of its word
    std::string option;    ///< such as --out; empty for DATA or RUN
    std::string path;      ///< the word's end: all of it, or what follows the =

    /// Changes it in the words that it was found in.
    void replace(std::vector<std::string>& words, const std::string& other) const {
        words[index].replace(words[index].size() - path.size(), path.size(), other);
    }
};

/// The positional arguments and the values of the options that take a path. `words` start with the command's name.
[[nodiscard]] std::vector<PathWord> pathWordsIn(std::span<const std::string> words);

} // namespace tilewright
