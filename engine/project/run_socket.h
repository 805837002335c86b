#pragma once

#include "engine/base/input_lines.h"
#include "engine/base/json_fwd.h"
#include "engine/project/run_folder.h"

#include <chrono>
#include <memory>

/// A run's socket has an abstract name, made of its folder's device and inode and of a suffix that each engine draws.
/// So it has no path that could be too long, and goes with its process. Both ends check who the other is.
namespace tilewright {

/// One request and its answers, each a line of JSON. Its functions throw Error.
class RunConnection {
public:
    /// Takes the descriptor over. Sending and receiving give up after `patience`; with 0 they never do.
    RunConnection(int descriptor, std::chrono::seconds patience);
    RunConnection(const RunConnection&) = delete;
    RunConnection& operator=(const RunConnection&) = delete;
    ~RunConnection();

    /// Null if no engine trains the run. Throws if one does and cannot be reached.
    [[nodiscard]] static std::unique_ptr<RunConnection> open(const RunFolder& run, std::chrono::seconds patience);

    /// False if the other end has gone.
    bool send(const Json& message) const;
    void refuse(std::string_view cause) const;
    /// Null once the other end has gone. Throws the cause of a refusal.
    [[nodiscard]] Json receive();

private:
    int m_descriptor;
    InputLines m_lines;
};

class RunListener {
public:
    explicit RunListener(const RunFolder& run);
    RunListener(const RunListener&) = delete;
    RunListener& operator=(const RunListener&) = delete;
    ~RunListener();

    /// Waits for the next connection of this user or of root, and turns others away unread. Null after shutDown().
    [[nodiscard]] std::unique_ptr<RunConnection> accept() const;
    /// Safe on any thread.
    void shutDown() const;

private:
    int m_descriptor;
};

} // namespace tilewright
