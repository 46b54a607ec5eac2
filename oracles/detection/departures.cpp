#include "oracles/detection/departures.hpp"

#include "model/pattern/charset.hpp"
#include "model/pattern/respell.hpp"

namespace harness {
namespace {

bool has_trial(const std::vector<CapabilityTests::Row>& rows, std::string_view key) {
  return std::ranges::find(rows, key, &CapabilityTests::Row::first_word) != rows.end();
}

std::string characters_not_in(std::string characters, const std::string& others) {
  std::erase_if(characters, [&](char character) { return has(others, character); });
  return characters;
}

class DepartureFinder {
 public:
  DepartureFinder(const Dialect& known, const DetectedDialect& found, const CapabilityTests& tests)
      : known_(known), found_(found), ours_(found.consistent_with(known)), tests_(tests) {}

  std::vector<Departure> run(const Syntax& notation) {
    constructs();
    escapes();
    flags();
    inline_flags();
    properties();
    sets(notation);
    topics();
    return std::move(departures_);
  }

 private:
  using Of = Departure::Of;

  void add(Of of, std::string key, std::string value, std::string evidence) {
    departures_.push_back({of, std::move(key), std::move(value), std::move(evidence)});
  }

  void constructs() {
    for (const ConstructInfo& info : kConstructs) {
      const auto& ours = ours_.syntax.of(info.construct);
      const auto& theirs = known_.syntax.of(info.construct);
      if (!has_trial(tests_.constructs, info.name) || std::ranges::is_permutation(ours, theirs))
        continue;
      const std::string key = fmt::format("constructs.{}", info.name);
      if (ours.empty()) {
        add(Of::kConstruct, "without", toml_string(info.name),
            toml_spellings(theirs) + " fails its test");
      } else if (theirs.empty()) {
        add(Of::kConstruct, key, toml_spellings(ours), "the dialect does not have it");
      } else {
        add(Of::kSpelling, key, toml_spellings(ours), "the dialect has " + toml_spellings(theirs));
      }
    }
  }

  // A dialect need not list every escape that works, so only those that fail are departures.
  void escapes() {
    const Syntax& ours = ours_.syntax;
    const Syntax& theirs = known_.syntax;
    const std::string failed = characters_not_in(theirs.escapable, ours.escapable + ours.special);
    if (!failed.empty()) {
      add(Of::kSpelling, "escapable", toml_string(characters_not_in(theirs.escapable, failed)),
          "it cannot escape " + in_quotes(failed));
    }
    const std::string operators = characters_not_in(ours.class_special, theirs.class_special);
    if (!operators.empty()) {
      add(Of::kSpelling, "class_special", toml_string(theirs.class_special + operators),
          in_quotes(operators) + " is not plain in a class");
    }
  }

  void flags() {
    Strings tried;
    for (const CapabilityTests::Row& test : ours_.search ? tests_.search_flags : tests_.flags)
      tried.push_back(test.key);
    if (!ours_.search) tried.emplace_back(kOffsetFlag);
    for (const std::string& flag : tried) {
      const bool always = has(ours_.always, flag);
      const bool switches = has(ours_.flags, flag);
      // Detection records a `ucp` that is always on as sets, not as a flag.
      const bool lacks_always = has(known_.always, flag) && !always && flag != "ucp";
      if (always && !has(known_.always, flag)) {
        add(Of::kFlag, "always", toml_string(flag), "it is on even when not asked for");
      } else if (lacks_always) {
        add(Of::kFlag, "without", toml_string(flag), "the dialect always has this flag on");
      } else if (has(known_.flags, flag) && !switches && !always) {
        add(Of::kFlag, "without", toml_string(flag),
            "the flag has no effect; does the adapter pass it on?");
      }
      // A search tool's flags come from its description, whatever its dialect.
      if (switches && !has(known_.flags, flag) && !ours_.search)
        add(Of::kFlag, "flags", toml_string(flag), "it can be turned on and off");
    }
  }

  void inline_flags() {
    auto letters = known_.syntax.inline_flags;
    for (const auto& [letter, flag] : kInlineFlags) {
      if (has_trial(tests_.flags, flag) && !has(ours_.always, flag) && !ours_.search)
        letters.erase({letter});
    }
    for (const auto& [letter, spelt] : ours_.syntax.inline_flags) letters[letter] = spelt;
    if (letters == known_.syntax.inline_flags) return;
    Strings pairs;
    for (const auto& [letter, spelt] : letters)
      pairs.push_back(letter + " = " + toml_string(spelt));
    add(Of::kSpelling, "inline_flags", "{ " + join(pairs, ", ") + " }", "these letters work");
  }

  void properties() {
    for (const CapabilityTests::Row& test : tests_.properties) {
      const bool ours = has(ours_.properties, test.key);
      if (ours == has(known_.properties, test.key)) continue;
      add(Of::kProperty, ours ? "properties" : "without", toml_string(test.key),
          ours ? "the dialect does not have it" : "the property fails its test");
    }
  }

  void sets(const Syntax& notation) {
    for (const auto& [set, members] : ours_.sets) {
      const auto theirs = known_.sets.find(set);
      if (theirs == known_.sets.end() ||
          found_.misfits(set, theirs->second) <= found_.misfits(set, members))
        continue;
      std::u32string apart;
      for (const auto& [character, member] : found_.members.at(set)) {
        if (contains(theirs->second, character) != member) apart += character;
      }
      add(Of::kSet, "sets." + set, toml_string(print(members, notation)),
          "they differ on " + in_quotes(encode(apart)));
    }
  }

  void topics() {
    const auto trial_of = [&](const std::string& topic, const std::string& stance) {
      return std::ranges::find_if(found_.stances, [&](const DetectedDialect::Stance& tried) {
        return tried.topic == topic && tried.stance == stance;
      });
    };
    Flags names;
    for (const DetectedDialect::Stance& tried : found_.stances) names.add(tried.topic);
    for (const std::string& topic : names.names()) {
      const std::string ours(ours_.stance_on(topic));
      const std::string theirs(known_.stance_on(topic));
      auto tried = trial_of(topic, theirs);
      if (tried != found_.stances.end() && tried->shown) continue;
      // An empty or "refused" stance has no test, so use the test of the detected stance instead.
      if (tried == found_.stances.end() && (theirs.empty() || theirs == "refused"))
        tried = trial_of(topic, ours);
      if (tried == found_.stances.end()) continue;
      add(Of::kTopic, "topics." + topic, toml_string(ours), tried->evidence);
    }
  }

  const Dialect& known_;
  const DetectedDialect& found_;
  Dialect ours_;
  const CapabilityTests& tests_;
  std::vector<Departure> departures_;
};

}  // namespace

std::vector<Departure> departures_from(const Dialect& known, const DetectedDialect& found,
                                       const CapabilityTests& tests, const Syntax& notation) {
  return DepartureFinder(known, found, tests).run(notation);
}

std::string toml_spellings(const std::vector<Spelling>& spellings) {
  Strings templates;
  std::ranges::transform(spellings, std::back_inserter(templates), template_of);
  return templates.size() == 1 ? toml_string(templates[0]) : toml_strings(templates);
}

}  // namespace harness
