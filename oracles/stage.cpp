#include "oracles/stage.hpp"

#include "model/error.hpp"

namespace harness {

std::vector<Path> Stage::set(std::span<const Request> requests) {
  changed_ = false;
  std::vector<Path> folders;
  std::vector<bool> wanted(present_.size() + requests.size());
  std::vector<size_t> homeless;
  // While a query is being shrunk its texts stay the same, and so are neither written nor indexed.
  for (const Request& request : requests) {
    const Case& question = *request.question;
    const auto place =
        static_cast<size_t>(std::ranges::find(present_, question.own_texts) - present_.begin());
    folders.push_back(question.corpus != nullptr ? question.corpus->root : folder(place));
    if (question.corpus != nullptr) continue;
    place < present_.size() ? void(wanted[place] = true) : homeless.push_back(folders.size() - 1);
  }
  size_t place = 0;
  for (const size_t number : homeless) {
    while (wanted[place]) ++place;
    wanted[place] = changed_ = true;
    present_.resize(std::max(present_.size(), place + 1));
    folders[number] = folder(place);
    fill(folder(place), requests[number].question->own_texts, present_[place]);
  }
  // What nobody asked for would only be indexed again.
  for (size_t i = 0; changed_ && i < present_.size(); ++i) {
    if (!wanted[i]) fill(folder(i), {}, present_[i]);
  }
  return folders;
}

Strings Stage::files() const {
  Strings paths;
  for (size_t place = 0; place < present_.size(); ++place) {
    for (const Text& text : present_[place])
      paths.push_back(lossy(fmt::format("{}/{}", place, text.name)));
  }
  return paths;
}

// Only what differs is written.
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
