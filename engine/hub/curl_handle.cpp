#include "engine/hub/curl_handle.h"

#include "engine/base/environment.h"
#include "engine/base/error.h"
#include "engine/hub/hub_environment.h"

namespace tilewright::hub {

CURL* startCurl() {
    CURL* curl = curl_easy_init();
    if (curl == nullptr) fail("libcurl could not start");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tilewright");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 19U);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    // libcurl reads the proxy variables itself, but not these.
    if (const std::string bundle = firstVariable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"});
        !bundle.empty())
        curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.c_str());
    if (const std::string folder = environmentVariable("SSL_CERT_DIR"); !folder.empty())
        curl_easy_setopt(curl, CURLOPT_CAPATH, folder.c_str());
    return curl;
}

} // namespace tilewright::hub
