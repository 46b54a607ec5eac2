// The shrunk cases that count as one cause: those that meet its needs, and have no other telling
// feature but the ones it allows. A case with anything more may be another bug that shares a
// construct, so it is covered only if an experiment ties it to this one.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/answer.hpp"
#include "model/condition.hpp"

namespace harness {

// The telling features that a covered case may have beyond its needs.
struct Allowed {
  std::vector<Feature> features{};
  bool scaffolding = false;  // features that only expose a bug: see is_scaffolding
  bool anything = false;

  // A ledger writes the two booleans in the list of features, as "scaffolding" and "*".
  static Allowed read(Strings texts);
  [[nodiscard]] Strings written() const;
  bool operator==(const Allowed&) const = default;
};

// Whether nearly any bug might need the feature in order to show.
bool is_scaffolding(const Feature& feature);

// Whether the needs rule out most cases. "repeat" and "no atomic" do not, and "lookbehind" does.
bool is_selective(const Condition& needs);

// Whether the two sides agree on a case under this law, or with this mistake made for the
// reference too.
using Cured = std::function<bool(const std::string& cure)>;

struct Cover {
  Kind family = Kind::kMiss;
  Condition needs;
  Allowed allows{};
  // A law under which the two sides agree again, if there is one. A case with scaffolding is
  // covered only if the same law helps it too.
  std::string avoided_by{};
  // A mistake that foretells the engine's answers, such as "end as text-end", if there is one. It
  // ties a case to this cause whatever its text and whatever else its pattern holds.
  std::string acts_as{};
  bool of_reference = false;  // the specification blames the reference alone

  // A bug of the reference's must not stand for one of the engine's that looks like it.
  [[nodiscard]] bool fits_blame(Wrong wrong) const {
    return !of_reference || !blames_engine(wrong);
  }
  // Whether a case cannot be of this cause without meeting the need.
  [[nodiscard]] bool insists_on(const Need& need) const;
  // Whether a case, shrunk or not, could hold this cause.
  [[nodiscard]] bool suspects(Kind kind, const Features& features) const;
  // Whether the case meets the needs, and any other telling feature is explicitly allowed.
  [[nodiscard]] bool fits_exactly(Kind kind, const Features& features) const;
  // The case must be fully shrunk: in any other, what looks like scaffolding may be the bug.
  [[nodiscard]] bool covers(Kind kind, const Features& features, const Cured& cured) const;

  bool operator==(const Cover&) const = default;
};

}  // namespace harness
