#include "oracles/detection/detect_dialect.hpp"

#include "model/pattern/charset.hpp"

namespace harness {
namespace {

constexpr std::array kPropertyConstructs{Construct::kProperty, Construct::kNotProperty};

// The described dialects, each at its newest version.
std::vector<Dialect> known_dialects(const Catalog& catalog, bool search) {
  std::vector<Dialect> known{catalog.dialect("pcre2")};
  for (const std::string& dialect : catalog.dialect_names()) {
    if (Dialect found = catalog.dialect(dialect, kNewestVersion); search || !found.search)
      known.push_back(std::move(found));
  }
  return known;
}

// A plugin stops the run when it is sent a flag that it does not know, so each gets its own try.
void detect_flags(const CapabilityTests& tests, const Workspace& workspace, Engine& engine,
                  Strings& refused) {
  Dialect& dialect = engine.dialect;
  for (const CapabilityTests::Row& test : tests.flags) {
    Engine hopeful = engine;
    hopeful.dialect.flags.push_back(test.key);
    FlagEffect effect = FlagEffect::kNone;
    try {
      EngineTester tester(tests, hopeful, workspace);
      effect = effect_of(tester, test);
    } catch (const Error&) {
      refused.push_back(test.key);
      EngineTester tester(tests, engine, workspace);
      effect = effect_of(tester, test);
    }
    if (effect == FlagEffect::kSwitches) dialect.flags.push_back(test.key);
    // An always-on `dotall` is recorded as a stance, and an always-on `ucp` as sets, not as flags.
    if (effect == FlagEffect::kAlways && test.key != "dotall" && test.key != "ucp")
      dialect.always.push_back(test.key);
  }
}

// No test can find a search tool's options, so its flags stay as described.
void detect_search_modes(const CapabilityTests& tests, const Workspace& workspace,
                         const Dialect& described, Engine& engine) {
  Dialect& dialect = engine.dialect;
  dialect.search = true;
  dialect.flags = described.flags;
  dialect.forbidden = {'\n', '\0'};
  EngineTester tester(tests, engine, workspace);
  for (const CapabilityTests::Row& test : tests.search_flags) {
    if (!has(dialect.flags, test.key) && effect_of(tester, test) == FlagEffect::kAlways)
      dialect.always.push_back(test.key);
  }
  if (tester.ask_exactly("^a..$", "aé", {}).matched()) dialect.topics["line-matching"] = "bytes";
}

void detect_escapes(EngineTester& tester, Syntax& syntax) {
  for (char mark = ' '; mark <= '~'; ++mark) tester.announce({{mark}, {'a', mark}});
  for (char mark = ' '; mark <= '~'; ++mark) {
    if (isalnum(mark) != 0 || has(syntax.special, mark)) continue;
    const auto matches = [&](const std::string& pattern, const std::string& subject) {
      return tester.ask_exactly(pattern, subject, {}).matched();
    };
    if (matches({'a', '\\', mark}, {'a', mark}) && !matches({'a', '\\', mark}, "a") &&
        !matches({'\\', mark}, "a"))
      syntax.escapable += mark;
    // In a class, && or ~~ may be a set operator: then [a&&b] does not match "&".
    if (has(std::string_view("&~"), mark) && !matches({'[', 'a', mark, mark, 'b', ']'}, {mark}))
      syntax.class_special += mark;
  }
}

void detect_construct(EngineTester& tester, const std::vector<Dialect>& known, Construct construct,
                      Syntax& syntax) {
  std::vector<Spelling> candidates;
  for (const Dialect& dialect : known) {
    for (const Spelling& spelling : dialect.syntax.of(construct)) {
      if (!has(candidates, spelling)) candidates.push_back(spelling);
    }
  }
  // Try ASCII-only hex escapes last, since they are kept only if the full-range form fails.
  std::ranges::stable_partition(
      candidates, [](const Spelling& spelling) { return spelling.slot != Slot::kHexAscii; });
  std::vector<Spelling> passed;
  for (const Spelling& spelling : candidates) {
    const bool covered =
        spelling.slot == Slot::kHexAscii && std::ranges::any_of(passed, [&](const Spelling& other) {
          return other.prefix == spelling.prefix;
        });
    if (!covered && tester.fault_of(syntax, construct, spelling) == "") passed.push_back(spelling);
  }
  syntax.spellings[index(construct)] = std::move(passed);
}

void detect_inline_flags(EngineTester& tester, const CapabilityTests& tests, Syntax& syntax) {
  const bool group = syntax.has(Construct::kFlagGroup);
  syntax.inline_flags.clear();
  if (!group && !syntax.has(Construct::kFlagSetting)) return;
  for (const auto& [letter, flag] : kInlineFlags) {
    const auto test = std::ranges::find(tests.flags, flag, &CapabilityTests::Row::key);
    if (test == tests.flags.end() || has(tester.engine().dialect.always, flag)) continue;
    for (const char spelt : {letter, 'm'}) {
      const std::string pattern = group ? fmt::format("(?{}:{})", spelt, test->values[0])
                                        : fmt::format("(?{}){}", spelt, test->values[0]);
      if (tester.ask_exactly(pattern, test->values[1], {}).matched())
        syntax.inline_flags.emplace(std::string{letter}, std::string{spelt});
    }
  }
}

// Chooses, among the sets that some dialect declares, the one that fits the answers best.
void detect_set(EngineTester& tester, const std::vector<Dialect>& known, const std::string& set,
                const std::string& pattern, const std::string& after, DetectedDialect& found) {
  Dialect& dialect = found.dialect;
  constexpr std::u32string_view kSamples =
      U"\t\n\v\f\r\x1c "
      U"!+09AZ_az\x85\xa0²éΩ\u0301\u0663\u0903\u180e\u2003\u200d\u2028\u203f\u2167\u24b6\ufeff";
  std::map<char32_t, bool> members;
  for (const char32_t& sample : kSamples) tester.announce({"a" + encode({&sample, 1}) + after});
  for (const char32_t& sample : kSamples) {
    if ((sample >= 0x80 && !tester.is_wide()) || holds(dialect.forbidden, sample)) continue;
    const auto answer = tester.ask(dialect.syntax, pattern, "a" + encode({&sample, 1}) + after,
                                   set == "line-end" ? "multiline" : "");
    if (!answer || !answer->decided()) return;
    members[sample] = answer->matched();
  }
  found.members[set] = std::move(members);
  const auto misfits = [&](const Node& candidate) { return found.misfits(set, candidate); };
  Node& best = dialect.sets.at(set);
  for (const Dialect& other : known) {
    for (const auto* sets : {&other.sets, &other.ucp_sets}) {
      if (sets->contains(set) && misfits(sets->at(set)) < misfits(best)) best = sets->at(set);
    }
  }
}

void detect_property(EngineTester& tester, const CapabilityTests::Row& test,
                     DetectedDialect& found) {
  bool known = false;
  for (const Construct construct : kPropertyConstructs) {
    const bool negated = construct == Construct::kNotProperty;
    for (const Spelling& spelling : found.dialect.syntax.of(construct)) {
      Syntax syntax = found.dialect.syntax;
      syntax.spellings[index(construct)] = {spelling};
      const auto answer = tester.ask(
          syntax, fmt::format("^\\{}{{{}}}$", negated ? 'P' : 'p', test.key), test.values[0]);
      const bool fits = answer && is_answer(*answer, negated ? "nomatch" : "match");
      if (!fits) found.unfit_spellings[test.key].push_back(spelling);
      known = known || (fits && !negated);
    }
  }
  if (known) found.dialect.properties.push_back(test.key);
}

void detect_topics(EngineTester& tester, const CapabilityTests& tests, DetectedDialect& found) {
  Dialect& dialect = found.dialect;
  for (const CapabilityTests::Row& test : tests.topics) {
    const Strings& values = test.values;
    if (!is_ascii(values[1] + values[2]) && !tester.is_wide()) continue;
    const auto answer = tester.ask(dialect.syntax, values[1], values[2], values[0]);
    if (!answer || answer->is(Reason::kUnsupported)) continue;
    // An engine that does not say where it matches cannot show a stance on that.
    if (answer->is_bare_match() && values[3].starts_with('(')) continue;
    const DetectedDialect::Stance& tried = found.stances.emplace_back(DetectedDialect::Stance{
        test.first_word(), test.key.substr(test.key.find(' ') + 1), is_answer(*answer, values[3]),
        fmt::format("`{}`{} on {} answers {}", values[1],
                    values[0].empty() ? "" : " (" + values[0] + ")", in_quotes(values[2]),
                    show(*answer))});
    if (tried.shown) dialect.topics[tried.topic] = tried.stance;
  }
}

}  // namespace

FlagEffect effect_of(EngineTester& tester, const CapabilityTests::Row& test) {
  const Dialect& dialect = tester.engine().dialect;
  const auto shows = [&](Strings flags) {
    if (dialect.search) {
      flags.append_range(dialect.needed_by(test.key));
      const Text file{test.values[1], std::string(kPlainFileName)};
      return is_answer(tester.search({test.values[0]}, {file}, flags)[0], test.values[2]);
    }
    if (test.key != "utf" && tester.has_flag("utf")) flags.emplace_back("utf");
    return is_answer(tester.ask_exactly(test.values[0], test.values[1], flags), test.values[2]);
  };
  if (!shows({test.key})) return FlagEffect::kNone;
  return shows({}) ? FlagEffect::kAlways : FlagEffect::kSwitches;
}

bool takes_offset(EngineTester& tester) {
  return is_answer(tester.ask_exactly("a", "ab", {}, 1), "nomatch") &&
         tester.ask_exactly("b", "ab", {}, 1).matched();
}

size_t DetectedDialect::misfits(const std::string& set, const Node& candidate) const {
  if (!members.contains(set)) return 0;
  return static_cast<size_t>(std::ranges::count_if(members.at(set), [&](const auto& member) {
    return contains(candidate, member.first) != member.second;
  }));
}

Dialect DetectedDialect::consistent_with(const Dialect& base) const {
  const auto unfit = [&](const std::string& property, const Spelling& spelling) {
    return unfit_spellings.contains(property) && has(unfit_spellings.at(property), spelling);
  };
  Dialect kept = dialect;
  for (const Construct construct : kPropertyConstructs) {
    std::vector<Spelling> first = dialect.syntax.of(construct);
    std::erase_if(
        first, [&](const Spelling& spelling) { return !has(base.syntax.of(construct), spelling); });
    if (first.empty() && dialect.syntax.has(construct))
      first = {dialect.syntax.of(construct).front()};
    for (const Spelling& spelling : first)
      std::erase_if(kept.properties,
                    [&](const std::string& property) { return unfit(property, spelling); });
  }
  for (const Construct construct : kPropertyConstructs) {
    for (const std::string& property : kept.properties) {
      std::erase_if(kept.syntax.spellings[index(construct)],
                    [&](const Spelling& spelling) { return unfit(property, spelling); });
    }
  }
  return kept;
}

DetectedDialect detect_dialect(const Catalog& catalog, const Engine& engine,
                               const Workspace& workspace) {
  const CapabilityTests tests(catalog);
  const std::vector<Dialect> known = known_dialects(catalog, engine.dialect.search);
  DetectedDialect found;
  Engine blank = engine;
  blank.dialect = catalog.dialect("minimal");
  engine.dialect.search ? detect_search_modes(tests, workspace, engine.dialect, blank)
                        : detect_flags(tests, workspace, blank, found.refused_flags);

  EngineTester tester(tests, blank, workspace);
  Dialect& dialect = found.dialect = blank.dialect;
  Syntax& syntax = dialect.syntax;
  if (takes_offset(tester)) dialect.flags.emplace_back(kOffsetFlag);
  detect_escapes(tester, syntax);
  syntax.inline_flags = {{"i", "i"}};
  for (const CapabilityTests::Row& test : tests.constructs) {
    if (const auto construct = construct_named(test.key))
      detect_construct(tester, known, *construct, syntax);
  }
  detect_inline_flags(tester, tests, syntax);
  for (const CapabilityTests::Row& test : tests.properties) detect_property(tester, test, found);
  for (const auto& [set, pattern, after] :
       std::vector<std::array<std::string, 3>>{{"dot", "a.z", "z"},
                                               {"line-end", "^z", "z"},
                                               {"digit", R"(a\dz)", "z"},
                                               {"word", R"(a\wz)", "z"},
                                               {"space", R"(a\sz)", "z"},
                                               {"hspace", R"(a\hz)", "z"},
                                               {"boundary", R"(a\B)", ""}}) {
    detect_set(tester, known, set, pattern, after, found);
  }
  detect_topics(tester, tests, found);
  dialect.name = engine.name;
  return found;
}

}  // namespace harness
