// Resemblance: a case has all that some bug was seen to need. It is a guess, so it only groups
// findings for the reader, and keeps a run quiet about a difference that something else has
// cleared.
#pragma once

#include <optional>

#include "model/answer.hpp"
#include "model/condition.hpp"

namespace harness {

// Which cases resemble one bug.
struct Cover {
  Kind family = Kind::kMiss;
  Condition needs;
  // Uncommon features that a case may have even where the needs are few; "*" for any.
  Strings allows{};
  std::string avoided_by{};   // a law that steps around the bug, as a note for people
  std::string acts_as{};      // the engine's mistake, if one is known: see proof.hpp
  bool of_reference = false;  // the specification blames the reference alone

  bool operator==(const Cover&) const = default;
};

// The cover that needs just these features.
Cover plain_cover(Kind kind, const Features& features);

// Takes out the mistake, and the needs that only said where it holds.
void drop_mistake(Cover& cover);

// Whether the needs rule out most cases. "repeat" and "no atomic" do not, and "lookbehind" does.
bool is_selective(const Condition& needs);

bool is_about_text(const Feature& feature);

// Whether the case meets the needs. Where those are one common feature or none, it must
// have nothing uncommon besides.
bool resembles(const Cover& cover, const Features& features);

// Looser still: it meets half of the needs, and two at least. That is enough to leave an old
// difference unreported, where the full needs would bring up each new shape of a known bug.
bool half_resembles(const Cover& cover, const Features& features);

// A bug in one construct may show as a refusal here and as a wrong answer there. A crash or a hang
// goes only with its like.
bool may_show_as(const Cover& cover, Kind kind);

}  // namespace harness
