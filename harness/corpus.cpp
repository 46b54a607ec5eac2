#include "harness/corpus.hpp"

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace harness {
namespace {

void read_folder(const Path& folder, const std::string& prefix, Corpus& corpus) {
  namespace fs = std::filesystem;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    throw_if_interrupted();
    const std::string file = entry.path().filename();
    if (file == ".git" || entry.is_symlink()) continue;
    if (entry.is_directory()) read_folder(entry.path(), prefix + file + '/', corpus);
    if (!entry.is_regular_file()) continue;
    try {
      if (entry.file_size() > kLargestCorpusFile) throw Error("too large");
      corpus.files.push_back({read_file(entry.path()), prefix + file});
    } catch (const std::runtime_error&) {
      ++corpus.left_out;
    }
  }
  if (failure) ++corpus.left_out;
}

}  // namespace

Corpus load_corpus(const Path& folder) {
  if (!std::filesystem::is_directory(folder))
    throw Error("the corpus {} is not a folder", folder.string());
  Corpus corpus{std::filesystem::canonical(folder), {}};
  read_folder(corpus.root, "", corpus);
  std::ranges::sort(corpus.files, {}, &Text::name);
  const auto has_text = [](const Text& file) {
    return file.content.find_first_not_of(" \t\r\n") != std::string::npos;
  };
  if (std::ranges::none_of(corpus.files, has_text))
    throw Error("the corpus {} holds no readable text", folder.string());
  return corpus;
}

uint64_t digest_of(const Corpus& corpus) {
  uint64_t state = digest("");
  for (const Text& file : corpus.files)
    state = digest(file.content, digest(file.name + '\0', state));
  return state;
}

}  // namespace harness
