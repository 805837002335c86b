#include "engine/hub/hub_client.h"

#include "engine/base/environment.h"
#include "engine/hub/curl_handle.h"
#include "engine/hub/hub_environment.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>

namespace tilewright::hub {
namespace {

constexpr long kDefaultTimeoutSeconds = 10;
constexpr long kPartialContent = 206;

long statusOf(CURL* curl) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/// Carries a request through libcurl's callbacks, which no exception may cross.
struct Transfer {
    CURL* curl;
    const Request& request;
    std::uint64_t received = 0;
    std::exception_ptr failure;

    bool attempt(const std::function<void()>& work) noexcept {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        return !failure;
    }

    static std::size_t onData(char* bytes, std::size_t /*itemSize*/, std::size_t count, Transfer* self) {
        const std::uint64_t start = statusOf(self->curl) == kPartialContent ? self->request.offset : 0;
        const std::uint64_t position = start + std::exchange(self->received, self->received + count);
        return self->attempt([&] { self->request.onData(position, {bytes, count}); }) ? count : 0;
    }

    static int onWait(Transfer* self, curl_off_t /*toGet*/, curl_off_t /*got*/, curl_off_t /*toSend*/,
                      curl_off_t /*sent*/) {
        return self->attempt(self->request.onWait) ? 0 : 1;
    }
};

long timeoutSeconds(const char* name) {
    const long seconds = std::strtol(environmentVariable(name).c_str(), nullptr, 10);
    return seconds > 0 ? seconds : kDefaultTimeoutSeconds;
}

bool mayPass(CURLcode code) {
    constexpr std::array kPassing{CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_PARTIAL_FILE,
                                  CURLE_OPERATION_TIMEDOUT,   CURLE_GOT_NOTHING,     CURLE_SEND_ERROR,
                                  CURLE_RECV_ERROR,           CURLE_HTTP2,           CURLE_HTTP2_STREAM,
                                  CURLE_SSL_CONNECT_ERROR};
    return std::ranges::count(kPassing, code) > 0;
}

} // namespace

HubClient::HubClient() : m_endpoint(endpoint()), m_token(token()), m_curl(startCurl(), curl_easy_cleanup) {
    CURL* curl = m_curl.get();
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, m_endpoint.starts_with("https://") ? "https" : "http,https");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &Transfer::onData);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &Transfer::onWait);
    if (!m_token.empty()) { // libcurl drops it when a redirect changes the host, port or scheme
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, m_token.c_str());
    }
}

void HubClient::get(const Request& request) {
    CURL* curl = m_curl.get();
    Transfer transfer{curl, request};
    const std::string address = m_endpoint + request.path;
    const std::string range = fmt::format("{}-", request.offset);
    curl_easy_setopt(curl, CURLOPT_URL, address.c_str());
    curl_easy_setopt(curl, CURLOPT_RANGE, request.offset > 0 ? range.c_str() : nullptr);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, timeoutSeconds(request.timeoutVariable));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, timeoutSeconds(request.timeoutVariable));
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    const CURLcode code = curl_easy_perform(curl);
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    if (statusOf(curl) >= 300 && (code == CURLE_OK || code == CURLE_HTTP_RETURNED_ERROR))
        failWithStatus(address, statusOf(curl));
    if (mayPass(code)) fail<Interruption>("{}: {}", address, curl_easy_strerror(code));
    if (code != CURLE_OK) fail("{}: {}", address, curl_easy_strerror(code));
}

void HubClient::failWithStatus(const std::string& address, long status) const {
    if (status == 429 || status >= 500)
        fail<Interruption>("{}: the server is busy or failing (HTTP {})", address, status);
    if (status == 404 || status == 416) fail<NotThere>("{}: not found (HTTP {}); check the name", address, status);
    if (status != 401 && status != 403) fail("{}: HTTP {}", address, status);
    fail("{}: access refused (HTTP {}); check the name, and for a private or gated model {}", address, status,
         m_token.empty() ? "set HF_TOKEN" : "that your token is valid and has access");
}

} // namespace tilewright::hub
