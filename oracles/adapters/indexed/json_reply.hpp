// Reading an engine's JSON by the pointers in its description. A broad query has megabytes of
// reply, so this is simdjson, kept out of every other file.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "oracles/adapters/indexed/searcher.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {

// Reading a reply that lacks the described shape throws UnansweredError with an invalid answer.
class JsonReply {
 public:
  JsonReply();
  JsonReply(const JsonReply&) = delete;
  JsonReply& operator=(const JsonReply&) = delete;
  ~JsonReply();

  // False if it is not JSON. Must succeed before the others are called.
  bool parse(std::string_view text);

  // A string as it is, and anything else as JSON. Nothing if it is absent or null.
  [[nodiscard]] std::optional<std::string> text(const std::string& pointer) const;
  [[nodiscard]] bool passes(const ReplyTest& test) const;
  // Paths lose whichever of the prefixes they start with.
  [[nodiscard]] Strings files(const std::string& pointer, const Strings& prefixes) const;
  [[nodiscard]] Page page(const ReplyShape& shape, const Strings& prefixes,
                          bool with_marks = false) const;

 private:
  struct Document;
  std::unique_ptr<Document> document_;
};

}  // namespace harness
