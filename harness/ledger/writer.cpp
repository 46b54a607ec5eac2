#include "harness/ledger/writer.hpp"

namespace harness {
namespace {

// Answers that have moved may have moved the blame with them.
void update_blame(TomlEditor& editor, const toml::table& table, const Evidence& now) {
  if (table.contains("wrong")) editor.set(table, "wrong", toml_string(name(now.wrong)));
  if (table.contains("spec_answer") || now.right_answer() != now.reference_answer)
    editor.set(table, "spec_answer", toml_string(now.spec_answer));
}

}  // namespace

LedgerWriter::LedgerWriter(Path folder) : folder_(std::move(folder)), lock_(lock_folder(folder_)) {
  for (const Path& path : files_in(folder_, ".toml")) open(path);
}

LedgerWriter::File& LedgerWriter::open(const Path& path) {
  if (!files_.contains(path)) {
    const std::string text = std::filesystem::exists(path) ? read_file(path) : "";
    files_.emplace(path, File{TomlEditor(text, path), parse_ledger(text, path)});
  }
  return files_.at(path);
}

template <typename Test>
LedgerWriter::Found LedgerWriter::find(const Entry& like, const Test& test) {
  for (auto& [path, file] : files_) {
    for (size_t i = 0; i < file.entries.size(); ++i) {
      const Entry& entry = file.entries[i];
      if (entry.id != like.id || entry.engine.name != like.engine.name ||
          entry.reference.name != like.reference.name || !test(entry))
        continue;
      return {&file, &entry, file.editor.table()["entry"][i].as_table()};
    }
  }
  return {};
}

LedgerWriter::Found LedgerWriter::find_in_range(const Entry& like) {
  return find(like, [&](const Entry& other) {
    return other.engine.takes_in(like.engine) && other.reference.takes_in(like.reference);
  });
}

bool LedgerWriter::add(const Entry& entry, bool bless) {
  // Two suites of one pair may find the same thing.
  if (has(added_, entry.id)) return true;
  const auto [file, old, table] = find_in_range(entry);
  if (old != nullptr && old->known.empty() && !entry.known.empty() && !bless) return false;
  added_.push_back(entry.id);
  // Cases that must agree cannot join an entry whose cases are known.
  if (old == nullptr || (!old->known.empty() && entry.known.empty())) {
    std::string stem = entry.engine.name + "-vs-" + entry.reference.name;
    std::ranges::replace(stem, '/', '-');
    File& target = open(folder_ / (stem + ".toml"));
    Entry added = entry;
    if (old != nullptr) {
      if (added.cases.size() == 1) return true;
      added.cases.erase(added.cases.begin());
      added.id = finding_id(entry.engine.name, entry.reference.name, added.cases.front().evidence);
    }
    target.editor.append(write_entry(added));
    target.edited = true;
    return true;
  }
  file->edited = true;
  if (bless) {
    const Evidence& evidence = entry.cases.front().evidence;
    file->editor.set(*table, "known", toml_string(lossy(entry.known)));
    if (evidence.stored == old->cases.front().evidence.stored) {
      file->editor.set(*table, "engine_answer", toml_string(evidence.engine_answer));
      file->editor.set(*table, "reference_answer", toml_string(evidence.reference_answer));
      update_blame(file->editor, *table, evidence);
    }
    for (size_t i = 1; i < old->cases.size(); ++i) {
      const toml::table& listed = *(*table)["also"][i - 1].as_table();
      if (evidence.stored == old->cases[i].evidence.stored && listed.is_inline())
        file->editor.replace(listed, write_inline_case({evidence}));
    }
  }
  join({file, old, table}, entry);
  return true;
}

bool LedgerWriter::extend(const std::string& id, Entry entry) {
  entry.id = id;
  const Found found = find_in_range(entry);
  if (found.entry == nullptr || found.entry->known.empty()) return false;
  join(found, entry);
  return true;
}

void LedgerWriter::join(const Found& found, const Entry& entry) {
  found.file->edited = true;
  Entry& joined =
      additions_.try_emplace(found.entry, Addition{found, *found.entry}).first->second.joined;
  if (!entry.commit.empty()) joined.commit = entry.commit;
  for (const Cover& cover : entry.covers) {
    const auto same = [&](const Cover& other) {
      return other.needs == cover.needs && other.acts_as == cover.acts_as;
    };
    if (std::ranges::none_of(joined.covers, same)) joined.covers.push_back(cover);
  }
  for (const EntryCase& added : entry.cases) {
    const auto same = [&](const EntryCase& other) {
      return other.evidence.stored == added.evidence.stored;
    };
    if (std::ranges::none_of(joined.cases, same)) joined.cases.push_back(added);
  }
}

void LedgerWriter::update(const EntryResult& result, const Build& engine, const Build& reference) {
  const Entry& seen = result.entry;
  const auto [file, entry, table] = find(seen, [&](const Entry& other) {
    return other.engine.versions == seen.engine.versions &&
           other.reference.versions == seen.reference.versions;
  });
  // Another run may have dealt with it since we read it.
  if (entry == nullptr || entry->known.empty() || entry->cases.size() != result.cases.size())
    return;
  TomlEditor& editor = file->editor;
  file->edited = true;
  const bool all_gone = std::ranges::all_of(
      result.cases, [](const Replayed& now) { return now.state == Replayed::State::kAgrees; });
  for (size_t i = 0; i < result.cases.size(); ++i) {
    const auto status = status_of(*entry, entry->cases[i], result.cases[i]);
    if (status != Status::kChanged && status != Status::kGone) continue;
    const Evidence& now = result.cases[i].evidence;
    const bool agrees = status == Status::kGone && !all_gone;
    const toml::table& place = i == 0 ? *table : *(*table)["also"][i - 1].as_table();
    if (place.is_inline()) {
      editor.replace(place, write_inline_case({{entry->cases[i].evidence.stored, now.kind,
                                                now.engine_answer, now.reference_answer},
                                               agrees}));
      continue;
    }
    if (status == Status::kChanged) editor.set(place, "kind", toml_string(name(now.kind)));
    if (status == Status::kChanged && place.contains("flaky")) editor.comment_out(place, "flaky");
    // Drop the covers if the family changed: a cover for a wrong answer must not excuse a crash.
    if (i == 0 && status == Status::kChanged &&
        family(now.kind) != family(entry->cases[0].evidence.kind) && table->contains("covers"))
      editor.comment_out(*table, "covers");
    editor.set(place, "engine_answer", toml_string(now.engine_answer));
    editor.set(place, "reference_answer", toml_string(now.reference_answer));
    if (status == Status::kChanged) update_blame(editor, place, now);
    if (agrees) editor.set(place, "agrees", "true");
  }
  if (all_gone) editor.comment_out(*table, "known");
  if (table->contains("engine_build")) editor.set(*table, "engine_build", write_build(engine));
  if (table->contains("reference_build"))
    editor.set(*table, "reference_build", write_build(reference));
}

std::vector<Path> LedgerWriter::commit() {
  for (const auto& [old, addition] : additions_) {
    const auto& [found, joined] = addition;
    Strings covers;
    for (const Cover& cover : std::span(joined.covers).subspan(old->covers.size()))
      covers.push_back(write_inline_cover(cover, old->cases.front().evidence.kind));
    Strings also;
    std::ranges::transform(std::span(joined.cases).subspan(old->cases.size()),
                           std::back_inserter(also), write_inline_case);
    TomlEditor& editor = found.file->editor;
    if (joined.commit != old->commit)
      editor.set(*found.table, "commit", toml_string(joined.commit));
    editor.add_items(*found.table, "covers", covers);
    editor.add_items(*found.table, "also", also);
  }
  std::vector<Path> written;
  for (const auto& [path, file] : files_) {
    if (!file.edited) continue;
    const std::string text = file.editor.result();
    try {
      parse_ledger(text, path);
    } catch (const Error& error) {
      throw Error(
          "{} is laid out in a way that cannot be edited safely, and was left as it is; write each "
          "entry under [[entry]] ({})",
          path.string(), error.what());
    }
    replace_file(path, text);
    written.push_back(path);
  }
  return written;
}

}  // namespace harness
