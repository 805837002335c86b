#include "engine/project/run_socket.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <random>
#include <thread>

namespace tilewright {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSocketName = "the run's socket";

std::filesystem::path suffixFile(const RunFolder& run) {
    return run.path / "socket";
}

/// Empty before the run's first engine.
std::string suffixOf(const RunFolder& run) {
    constexpr std::size_t kLongest = 32;
    return std::filesystem::exists(suffixFile(run)) ? File::openToRead(suffixFile(run)).read(0, kLongest) : "";
}

class Address {
public:
    Address(const RunFolder& run, std::string_view suffix) {
        struct stat folder{};
        if (stat(run.path.c_str(), &folder) != 0) failWithErrno(run.path);
        const std::string name =
            fmt::format("{}tilewright-run-{:x}-{:x}-{}", '\0', folder.st_dev, folder.st_ino, suffix);
        m_size = offsetof(sockaddr_un, sun_path) + name.copy(std::data(m_address.sun_path), name.size());
    }
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): as the socket calls demand
    [[nodiscard]] const sockaddr* data() const { return reinterpret_cast<const sockaddr*>(&m_address); }
    [[nodiscard]] socklen_t size() const { return m_size; }

private:
    sockaddr_un m_address{.sun_family = AF_UNIX};
    socklen_t m_size = 0;
};

int newSocket() {
    const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) failWithErrno(kSocketName);
    return descriptor;
}

uid_t userAtOtherEnd(int descriptor) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) failWithErrno(kSocketName);
    return peer.uid;
}

/// Anyone can listen on an abstract name. Root trusts the user who has written the run's state.
void requireOwnEngine(int descriptor, const RunFolder& run) {
    const uid_t engine = userAtOtherEnd(descriptor);
    struct stat state{};
    if (engine == geteuid() ||
        (geteuid() == 0 && stat(run.statusFile().c_str(), &state) == 0 && state.st_uid == engine))
        return;
    fail("{}: its engine belongs to another user, who alone can steer it", run.path.string());
}

} // namespace

RunConnection::RunConnection(int descriptor, std::chrono::seconds patience)
    : m_descriptor(descriptor), m_lines(descriptor, kSocketName) {
    const timeval limit{.tv_sec = patience.count()};
    for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
        setsockopt(m_descriptor, SOL_SOCKET, direction, &limit, sizeof limit);
}

RunConnection::~RunConnection() {
    close(m_descriptor);
}

std::unique_ptr<RunConnection> RunConnection::open(const RunFolder& run, std::chrono::seconds patience) {
    constexpr int kTries = 40; // an engine holds the lock a moment before it listens, and after
    for (int tries = 0; tries < kTries; ++tries) {
        if (!run.engineProcess()) return nullptr;
        const Address address(run, suffixOf(run));
        auto connection = std::make_unique<RunConnection>(newSocket(), patience);
        if (connect(connection->m_descriptor, address.data(), address.size()) == 0) {
            requireOwnEngine(connection->m_descriptor, run);
            return connection;
        }
        if (errno != ECONNREFUSED) failWithErrno(kSocketName);
        std::this_thread::sleep_for(25ms);
    }
    fail("{}: its engine cannot be reached from here. Steer it on the machine and in the container where it runs; "
         "one from before version 0.3 only stops, on SIGTERM",
         run.path.string());
}

bool RunConnection::send(const Json& message) const {
    const std::string line = jsonLine(message);
    for (std::string_view rest = line; !rest.empty();) {
        const ssize_t sent = TEMP_FAILURE_RETRY(::send(m_descriptor, rest.data(), rest.size(), MSG_NOSIGNAL));
        if (sent < 0) return false;
        rest.remove_prefix(sent);
    }
    return true;
}

void RunConnection::refuse(std::string_view cause) const {
    send({{"error", cause}});
}

Json RunConnection::receive() {
    const std::optional<std::string> line = m_lines.next();
    if (!line) return nullptr;
    Json message = Json::parse(*line, nullptr, /*allow_exceptions=*/false);
    if (!message.is_object()) fail("{}: a message was cut short", kSocketName);
    if (message.contains("error")) throw Error(message["error"].get<std::string>());
    return message;
}

RunListener::RunListener(const RunFolder& run) {
    std::random_device entropy;
    const std::string suffix = fmt::format("{:08x}{:08x}", entropy(), entropy());
    const Address address(run, suffix);
    m_descriptor = newSocket();
    try {
        if (bind(m_descriptor, address.data(), address.size()) != 0 || listen(m_descriptor, SOMAXCONN) != 0)
            failWithErrno(kSocketName);
        writeFile(suffixFile(run), suffix); // only now, so that no other user can take the name first
    } catch (const Error&) {
        close(m_descriptor);
        throw;
    }
}

RunListener::~RunListener() {
    close(m_descriptor);
}

std::unique_ptr<RunConnection> RunListener::accept() const {
    for (;;) {
        const int descriptor = accept4(m_descriptor, nullptr, nullptr, SOCK_CLOEXEC);
        if (descriptor < 0 && errno == EINVAL) return nullptr;
        if (descriptor < 0) { // out of descriptors, perhaps
            std::this_thread::sleep_for(100ms);
            continue;
        }
        auto connection = std::make_unique<RunConnection>(descriptor, 2s);
        if (const uid_t user = userAtOtherEnd(descriptor); user == geteuid() || user == 0) return connection;
    }
}

void RunListener::shutDown() const {
    shutdown(m_descriptor, SHUT_RDWR);
}

} // namespace tilewright
