#pragma once

#include "engine/base/error.h"

#include <optional>
#include <span>
#include <string>

namespace tilewright {

/// Trying again would only count against the user's account.
class LoginRefused : public Error {
public:
    using Error::Error;
};

/// As one word of a command line, for sh, csh and fish alike. A plain word stays as it is.
[[nodiscard]] std::string shellWord(std::string_view word);

/// The streams that ssh gets; -1 leaves one as this process has it.
struct SshStreams {
    int input = -1;
    int output = -1;
    bool keepsErrors = false; ///< what the command prints as errors goes into lastWords(), and not to ours
    bool hasTerminal = false;
};

/// `tilewright WORDS` on a host, through the user's own ssh with its config, agent and known hosts.
class SshCommand {
public:
    /// `variables` are NAME=VALUE. They and the words reach the command as they are, whatever the login shell.
    SshCommand(std::string host, std::span<const std::string> words, const SshStreams& streams,
               std::span<const std::string> variables = {});
    SshCommand(const SshCommand&) = delete;
    SshCommand& operator=(const SshCommand&) = delete;
    /// Ends it.
    ~SshCommand();

    /// The command's exit status. Throws Error, or LoginRefused, if it did not run to its end.
    [[nodiscard]] int wait();
    /// What ssh said last, or the command if its errors are kept.
    [[nodiscard]] std::string lastWords() const;

private:
    std::string m_host;
    int m_log = -1;
    int m_process = 0;
};

} // namespace tilewright
