#include "oracles/adapters/stage.hpp"

#include "support/error.hpp"

namespace harness {

namespace {

// Small texts stay staged for a few calls, since a shrinker keeps returning to its best text.
constexpr uint64_t kTurnsKept = 6;
constexpr size_t kLargestKept = 4096;

}  // namespace

std::vector<Path> Stage::set(std::span<const Request> requests) {
  changed_ = false;
  ++turn_;
  std::vector<Path> folders;
  for (const Request& request : requests) {
    const Case& question = *request.question;
    if (question.corpus != nullptr) {
      folders.push_back(question.corpus->root);
      continue;
    }
    auto slot = std::ranges::find(slots_, question.own_texts, &Slot::texts);
    if (slot == slots_.end()) {
      slot = std::ranges::find_if(slots_, [&](const Slot& old) { return is_stale(old); });
      if (slot == slots_.end())
        slot = slots_.emplace(slot, Slot{root() / std::to_string(slots_.size())});
      fill(slot->folder, question.own_texts, slot->texts);
      changed_ = true;
    }
    slot->turn = turn_;
    folders.push_back(slot->folder);
  }
  // Remove stale texts only when the root has changed, and so must be indexed again anyway.
  for (Slot& slot : slots_) {
    if (changed_ && is_stale(slot)) fill(slot.folder, {}, slot.texts);
  }
  return folders;
}

bool Stage::is_stale(const Slot& slot) const {
  const bool small = slot.texts.size() == 1 && slot.texts[0].content.size() <= kLargestKept;
  return turn_ - slot.turn > (small ? kTurnsKept : 0);
}

void Stage::clear() {
  for (Slot& slot : slots_) fill(slot.folder, {}, slot.texts);
}

size_t Stage::sets() const {
  return static_cast<size_t>(
      std::ranges::count_if(slots_, [](const Slot& slot) { return !slot.texts.empty(); }));
}

Strings Stage::files() const {
  Strings paths;
  for (const Slot& slot : slots_) {
    for (const Text& text : slot.texts)
      paths.push_back(lossy((slot.folder.filename() / text.name).string()));
  }
  return paths;
}

// Makes `folder`, which holds `present`, hold `texts`. Only the files that differ are written.
void Stage::fill(const Path& folder, const std::vector<Text>& texts, std::vector<Text>& present) {
  const auto nested = [](const Text& text) { return text.name.find('/') != std::string::npos; };
  if (std::ranges::any_of(present, nested)) {
    std::filesystem::remove_all(folder);
    present.clear();
  }
  const auto named = [](const std::vector<Text>& list, const std::string& file) {
    const auto found = std::ranges::lower_bound(list, file, {}, &Text::name);
    return found != list.end() && found->name == file ? &*found : nullptr;
  };
  for (const Text& old : present) {
    if (named(texts, old.name) == nullptr) std::filesystem::remove(folder / old.name);
  }
  for (const Text& text : texts) {
    // The name may come from an untrusted ledger or report.
    if (text.name.starts_with('/') || has(split(text.name, "/"), ".."))
      throw Error("the file name {} leaves its folder", in_quotes(text.name));
    const Text* old = named(present, text.name);
    if (old != nullptr && *old == text) continue;
    if (present.empty() || nested(text))
      std::filesystem::create_directories((folder / text.name).parent_path());
    // Remove the old file first, since some file systems flush a truncated file to disk at once.
    if (old != nullptr) std::filesystem::remove(folder / text.name);
    write_file(folder / text.name, text.content);
  }
  present = texts;
}

}  // namespace harness
