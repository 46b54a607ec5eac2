// Running the program on real PCRE2 with faults planted in it.
#pragma once

#include "tests/helpers/helpers.hpp"

namespace harness::test {

// The arguments for a suite of `planted@FAULTS` against PCRE2.
inline Strings planted(const std::string& faults, const std::string& engine = "planted") {
  return {"--config", HARNESS_SOURCE_DIR "/tests/tools/planted.toml", "--engine",
          engine + "@" + faults};
}

inline Strings generated(int cases, int seed = 1) {
  return {"--source", "grammar,regressions", "--generate", std::to_string(cases),
          "--seed",   std::to_string(seed)};
}

// A finding as "kind pattern flags subject".
inline std::string gist(const Json& finding) {
  return fmt::format("{} {} [{}] {}", finding.at("kind").get<std::string>(),
                     finding.at("pattern").get<std::string>(),
                     join(finding.at("flags").get<Strings>(), ","),
                     visible(finding.at("subject").get<std::string>()));
}

inline Strings gists(const Ran& ran, const std::string& status = "new") {
  Strings all;
  for (const Json& finding : ran.findings(status)) all.push_back(gist(finding));
  return all;
}

}  // namespace harness::test
