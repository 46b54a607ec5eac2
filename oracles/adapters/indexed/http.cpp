#include "oracles/adapters/indexed/http.hpp"

#include <curl/curl.h>
#include <dlfcn.h>

#include "support/error.hpp"

namespace harness {
namespace {

constexpr size_t kLongestReply = size_t{128} << 20U;

template <typename Function>
Function* from_libcurl(const char* symbol) {
  void* library = ::dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
  void* found = library != nullptr ? ::dlsym(library, symbol) : nullptr;
  if (found == nullptr)
    throw Error("a server needs libcurl (apt-get install libcurl4): {}", ::dlerror());
  return reinterpret_cast<Function*>(found);  // NOLINT(*-reinterpret-cast)
}

size_t receive_body(char* bytes, size_t /*one*/, size_t count, void* target) {
  std::string& body = *static_cast<std::string*>(target);
  if (body.size() + count > kLongestReply) return 0;
  body.append(bytes, count);
  return count;
}

bool is_loopback(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  const std::string_view host = url.substr(0, url.find_first_of(":/"));
  return host == "localhost" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos) ||
         url.starts_with("[::1]");
}

}  // namespace

// NOLINTBEGIN(*-vararg, google-runtime-int)
struct HttpClient::Session {
  template <typename Handle>
  using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

  decltype(&curl_easy_setopt) set = from_libcurl<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(&curl_easy_getinfo) get = from_libcurl<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(&curl_multi_add_handle) add =
      from_libcurl<decltype(curl_multi_add_handle)>("curl_multi_add_handle");
  decltype(&curl_multi_remove_handle) remove =
      from_libcurl<decltype(curl_multi_remove_handle)>("curl_multi_remove_handle");
  decltype(&curl_multi_perform) perform =
      from_libcurl<decltype(curl_multi_perform)>("curl_multi_perform");
  decltype(&curl_multi_poll) poll = from_libcurl<decltype(curl_multi_poll)>("curl_multi_poll");
  decltype(&curl_multi_info_read) ending =
      from_libcurl<decltype(curl_multi_info_read)>("curl_multi_info_read");
  const char* (*explain)(CURLcode) = from_libcurl<const char*(CURLcode)>("curl_easy_strerror");
  Owned<curl_slist> headers{from_libcurl<decltype(curl_slist_append)>("curl_slist_append")(
                                nullptr, "Content-Type: application/json"),
                            from_libcurl<void(curl_slist*)>("curl_slist_free_all")};
  Owned<CURL> handle{from_libcurl<CURL*()>("curl_easy_init")(),
                     from_libcurl<void(CURL*)>("curl_easy_cleanup")};
  Owned<CURLM> multi{from_libcurl<CURLM*()>("curl_multi_init")(),
                     from_libcurl<void(CURLM*)>("curl_multi_cleanup")};

  // libcurl's own timeout goes by the wall clock, so the transfer is driven from here.
  CURLcode transfer(Timer& timer, pid_t server) const {
    add(multi.get(), handle.get());
    int count = 1;
    for (perform(multi.get(), &count); count > 0 && !interrupted() && !timer.expired(server);
         perform(multi.get(), &count))
      poll(multi.get(), nullptr, 0, Timer::kTick.count(), nullptr);
    const CURLMsg* done = ending(multi.get(), &count);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_OPERATION_TIMEDOUT;
    remove(multi.get(), handle.get());
    return code;
  }
};

HttpClient::HttpClient() : session_(std::make_unique<Session>()) {
  CURL* handle = session_->handle.get();
  session_->set(handle, CURLOPT_WRITEFUNCTION, &receive_body);
  session_->set(handle, CURLOPT_WRITEDATA, &reply_.body);
  session_->set(handle, CURLOPT_NOSIGNAL, 1L);
  session_->set(handle, CURLOPT_BUFFERSIZE, 256L << 10U);
}

HttpClient::~HttpClient() = default;

const HttpReply& HttpClient::fetch(const std::string& url, const std::optional<std::string>& json,
                                   const TimeLimit& limit, pid_t server) {
  CURL* handle = session_->handle.get();
  session_->set(handle, CURLOPT_URL, url.c_str());
  session_->set(handle, CURLOPT_PROXY, is_loopback(url) ? "" : nullptr);
  session_->set(handle, CURLOPT_HTTPHEADER, json ? session_->headers.get() : nullptr);
  if (json) {
    session_->set(handle, CURLOPT_POSTFIELDS, json->c_str());
  } else {
    session_->set(handle, CURLOPT_HTTPGET, 1L);
  }
  reply_.body.clear();
  Timer timer(limit);
  const CURLcode code = session_->transfer(timer, server);
  throw_if_interrupted();
  reply_.pace = timer.pace();
  session_->get(handle, CURLINFO_RESPONSE_CODE, &reply_.status);
  reply_.end = code == CURLE_OK                   ? HttpReply::End::kWhole
               : code == CURLE_OPERATION_TIMEDOUT ? HttpReply::End::kTimedOut
               : code == CURLE_WRITE_ERROR        ? HttpReply::End::kTooLong
                                                  : HttpReply::End::kBroken;
  if (code != CURLE_OK) reply_.body = session_->explain(code);
  return reply_;
}
// NOLINTEND(*-vararg, google-runtime-int)

}  // namespace harness
