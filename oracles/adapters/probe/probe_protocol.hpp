// The lines of docs/probe-protocol.md. Each reader throws Error for a line of the wrong shape.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "oracles/adapters/adapter.hpp"
#include "support/units.hpp"

namespace harness {

struct BuildLine {
  Build build;
  std::optional<Strings> flags;  // the flags that the probe knows, if it says
};

BuildLine read_build_line(std::string_view line);

class ProbeProtocol {
 public:
  ProbeProtocol(const Engine& engine, const Build& build);

  // Appends nothing and returns false if the pattern cannot be given to this probe.
  bool write_request(uint64_t id, const Request& request, std::string& out) const;
  void read_reply(uint64_t id, std::string_view line, const Request& request, Reply& reply) const;

 private:
  [[nodiscard]] bool can_send(std::string_view text) const {
    return unit_ == Unit::kBytes || is_utf8(text);
  }
  [[nodiscard]] bool can_send_subject(std::string_view subject, const Query& query) const;
  // The query's offset in the probe's units. Nothing if the subject cannot be sent with it.
  [[nodiscard]] std::optional<size_t> start_in(std::string_view subject, const Query& query) const;
  // A request carries one start offset, in the probe's units, taken from its first sendable
  // subject. Subjects in which the byte offset converts to another value, or to none, are left out.
  [[nodiscard]] std::optional<size_t> start_of(const Case& question) const;
  void to_bytes(std::string_view subject, std::vector<Span>& spans) const;
  void read_field(std::string_view field, const Request& request, std::string_view subject,
                  Answer& answer) const;
  // False if the field is not an answer to this operation.
  bool read_result(std::string_view field, const Query& query, std::string_view subject,
                   Answer& answer) const;
  void read_failure(Reason reason, std::string_view field, const Request& request,
                    Answer& answer) const;

  const Engine& engine_;
  Unit unit_;
  bool only_match_;
};

}  // namespace harness
