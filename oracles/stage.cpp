#include "oracles/stage.hpp"

#include "model/error.hpp"

namespace harness {

std::vector<Path> Stage::set(std::span<const Request> requests) {
  present_.resize(std::max(present_.size(), requests.size()));
  std::vector<Path> folders;
  for (size_t i = 0; i < present_.size(); ++i) {
    const Path folder = root() / std::to_string(i);
    const Case* question = i < requests.size() ? requests[i].question : nullptr;
    fill(folder, question != nullptr ? question->own_texts : std::vector<Text>(), present_[i]);
    if (question != nullptr)
      folders.push_back(question->corpus != nullptr ? question->corpus->root : folder);
  }
  return folders;
}

// While a pattern is being shrunk the texts hardly change, so only what differs is written.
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
    // A ledger or a report may come from anywhere.
    if (text.name.starts_with('/') || has(split(text.name, "/"), ".."))
      throw Error("the file name {} leaves its folder", in_quotes(text.name));
    const Text* old = named(present, text.name);
    if (old != nullptr && *old == text) continue;
    if (present.empty() || nested(text))
      std::filesystem::create_directories((folder / text.name).parent_path());
    // Some file systems write a file to disk at once if it was truncated.
    if (old != nullptr) std::filesystem::remove(folder / text.name);
    write_file(folder / text.name, text.content);
  }
  present = texts;
}

}  // namespace harness
