#include "harness/ledger/ledger.hpp"

namespace harness {
namespace {

constexpr std::string_view kMustAgree = "this entry must agree, and does not";

void require_same_rules(const Entry& entry, const EntrySide& recorded, const Build& now) {
  const Build& then = recorded.build;
  if (then.version.empty()) return;
  std::string change;
  if (then.offsets != now.offsets)
    change = fmt::format("counts {} where that one counted {}", now.offsets, then.offsets);
  if (then.tables != now.tables)
    change = fmt::format("has {} tables where that one had {} tables", now.tables, then.tables);
  if (!now.unicode.empty() && parse_version(now.unicode) < parse_version(then.unicode)) {
    change =
        fmt::format("has Unicode {}, which is older than that one's {}", now.unicode, then.unicode);
  }
  if (change.empty()) return;
  throw Error(
      "{}: this entry was recorded on another kind of `{}`: this build {}. Its answers would "
      "differ wherever a table is read, "
      "and none of that would be a regression. Use a build like the ledger's, or keep another "
      "ledger with --regressions.",
      entry.place(), recorded.name, change);
}

std::string what_moved(const Entry& entry, const Evidence& then, const Evidence& now) {
  Strings moves;
  if (!is_as_recorded(then.engine_answer, now.engine_answer))
    moves.push_back(
        fmt::format("the engine ({}) moved, from {}", entry.engine.name, then.engine_answer));
  if (!is_as_recorded(then.reference_answer, now.reference_answer))
    moves.push_back(fmt::format("the reference ({}) moved, from {}", entry.reference.name,
                                then.reference_answer));
  return join(moves, "; ");
}

// A regression matters most, and a known difference least.
int urgency(Status status, bool tolerated) {
  constexpr std::array kRising{Status::kKnown, Status::kOld, Status::kGone, Status::kChanged,
                               Status::kNew};
  return tolerated ? 1 : 2 * static_cast<int>(std::ranges::find(kRising, status) - kRising.begin());
}

}  // namespace

std::vector<Entry> parse_ledger(std::string_view text, const Path& origin) {
  const toml::table table = parse_toml(text, origin);
  Fields file(table);
  if (uint64_t format = 1; file.read("format", format) && format != 1)
    throw file.error("format", "this ledger was written by a later harness");
  std::vector<Fields> tables = file.tables("entry");
  file.finish();
  std::vector<Entry> entries;
  std::ranges::transform(tables, std::back_inserter(entries), read_entry);
  return entries;
}

std::vector<Entry> read_ledger(const Path& folder) {
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder))
    throw Error("the ledger {} must be a folder", folder.string());
  std::vector<Entry> entries;
  for (const Path& file : files_in(folder, ".toml"))
    std::ranges::move(parse_ledger(read_input(file), file), std::back_inserter(entries));
  return entries;
}

std::vector<Entry> entries_for(const std::vector<Entry>& ledger, const EntrySide& engine,
                               const EntrySide& reference) {
  std::vector<Entry> entries;
  for (const Entry& entry : ledger) {
    if (!entry.engine.takes_in(engine) || !entry.reference.takes_in(reference)) continue;
    require_same_rules(entry, entry.engine, engine.build);
    require_same_rules(entry, entry.reference, reference.build);
    entries.push_back(entry);
  }
  return entries;
}

std::optional<Status> status_of(const Entry& entry, const EntryCase& recorded,
                                const Replayed& now) {
  if (now.state == Replayed::State::kNoAnswer) return std::nullopt;
  const bool differs = now.state == Replayed::State::kDiffers;
  if (entry.known.empty() || recorded.agrees)
    return !differs ? std::nullopt
                    : std::optional(now.evidence.in_base ? Status::kOld : Status::kNew);
  // One run says nothing of a difference that comes and goes.
  if (recorded.evidence.flaky)
    return !differs || fail_alike(recorded.evidence, now.evidence) ? Status::kKnown
                                                                   : Status::kChanged;
  if (!differs) return Status::kGone;
  return what_moved(entry, recorded.evidence, now.evidence).empty() ? Status::kKnown
                                                                    : Status::kChanged;
}

std::optional<Finding> finding_for(const EntryResult& result, bool old_fails) {
  const Entry& entry = result.entry;
  Form form{.evidence = entry.cases.front().evidence, .source = "regressions", .hits = result.hits};
  if (!entry.covers.empty()) form.cover = entry.covers.front();
  std::optional<Status> worst = result.hits > 0 ? std::optional(Status::kKnown) : std::nullopt;
  std::string note;
  bool tolerated = false;
  std::array<size_t, kStatusNames.size()> counts{};
  for (size_t i = 0; i < result.cases.size(); ++i) {
    const auto status = status_of(entry, entry.cases[i], result.cases[i]);
    if (!status) continue;
    ++counts[static_cast<size_t>(*status)];
    if (*status != Status::kGone) ++form.hits;
    const bool inherited =
        !old_fails && result.cases[i].evidence.in_base && status != Status::kKnown;
    if (worst && urgency(*worst, tolerated) >= urgency(*status, inherited)) continue;
    worst = status;
    tolerated = inherited;
    if (*status == Status::kKnown) continue;
    form.evidence = result.cases[i].evidence;
    if (*status == Status::kGone) form.evidence.kind = entry.cases.front().evidence.kind;
    note = *status == Status::kNew || *status == Status::kOld
               ? std::string(kMustAgree)
               : what_moved(entry, entry.cases[i].evidence, form.evidence);
  }
  if (!worst) return std::nullopt;
  // A must-agree entry's case differed in another source, though its replay was skipped or agreed.
  if (entry.known.empty() && *worst == Status::kKnown) {
    worst = Status::kNew;
    note = kMustAgree;
  }
  if (*worst != Status::kKnown && entry.cases.size() > 1) {
    note += fmt::format("{}{} of its {} cases", note.empty() ? "" : "; ",
                        counts[static_cast<size_t>(*worst)], entry.cases.size());
  }
  return Finding{entry.id, *worst, {std::move(form)}, entry.place(), entry.known, note,
                 {},       {},     tolerated};
}

}  // namespace harness
