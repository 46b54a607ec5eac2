// HTTP requests, on one kept connection. libcurl brings thirty libraries with it, so it is loaded
// only when a run has a server to talk to.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "support/timer.hpp"

namespace harness {

struct HttpReply {
  enum class End : uint8_t { kWhole, kBroken, kTimedOut, kTooLong };
  End end = End::kWhole;
  long status = 0;   // NOLINT(google-runtime-int): libcurl's type
  std::string body;  // or what went wrong
  Pace pace = Pace::kPrompt;
};

class HttpClient {
 public:
  HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  // Sends a POST if `json` is given, or else a GET. Follows no redirect, and uses no proxy for
  // loopback. The result is valid until the next call. `server` is the server's PID, or 0.
  const HttpReply& fetch(const std::string& url, const std::optional<std::string>& json,
                         const TimeLimit& limit, pid_t server);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
  HttpReply reply_;
};

}  // namespace harness
