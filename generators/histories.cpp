#include "generators/histories.hpp"

#include "generators/dice.hpp"
#include "model/history.hpp"

namespace harness {
namespace {

// Some are a file in one place and a folder in another, some differ only in case, and some sort
// between a folder and its files, as `d.txt` does between `d` and `d/a.txt`.
constexpr auto kFileNames = std::to_array<std::string_view>(
    {"a.txt", "b.txt", "c.rs", "A.txt", "d", "d.txt", "e", "é f.py"});
constexpr auto kFolderNames =
    std::to_array<std::string_view>({"d", "e", "d/e", "d-1", "dd", "a.txt"});

class HistoryMaker {
 public:
  HistoryMaker(const DialectPair& dialects, Dice dice) : dialects_(dialects), dice_(dice) {
    for (uint32_t left = dice_.between(1, 4); left > 0; --left) {
      std::string file = new_file();
      add({Event::kInitial, std::move(file), content()});
    }
  }

  Case next_search() {
    // Edits come before a restart, while the engine is stopped, or both.
    if (dice_.one_in(3)) {
      add_edits(dice_.below(3));
      add({dice_.one_in(2) ? Event::kRestart : Event::kStop});
      add_edits(dice_.below(3));
    } else {
      add_edits(1 + dice_.skewed(5));
    }
    Case search{.query = query(), .own_texts = tree_.texts(), .earlier = steps_};
    tree_.take(steps_.emplace_back(step_of(search.query)));
    return search;
  }

 private:
  bool add(Event event) {
    if (!tree_.is_followed(event, dialects_.engine)) return false;
    const auto before = tree_.files();
    if (!tree_.apply(event)) return false;
    // What an edit has taken away or brought in is what a stale index gets wrong.
    std::string changed;
    for (const auto& file : before) changed += has(tree_.files(), file) ? "" : file.second;
    for (const auto& file : tree_.files()) changed += has(before, file) ? "" : file.second;
    if (!changed.empty()) changed_ = std::move(changed);
    steps_.push_back(step_of(std::move(event)));
    return true;
  }

  void add_edits(uint32_t count) {
    for (int tries = 0; count > 0 && tries < 32; ++tries) count -= add(edit()) ? 1 : 0;
  }

  Event edit() {
    const uint32_t choice = tree_.files().empty() ? 0 : dice_.below(16);
    std::string file = choice < 3 ? new_file() : old_file();
    if (choice < 6) return {Event::kWrite, std::move(file), content()};
    if (choice < 8) return {Event::kRewrite, file, reworded(tree_.files().at(file))};
    if (choice < 10) return {Event::kDelete, std::move(file)};
    if (choice < 12) return {Event::kRename, std::move(file), "", new_file()};
    if (choice < 13) return {Event::kRename, std::move(file), "", old_file()};
    if (choice < 14) return {Event::kDelete, old_folder()};
    std::string folder = old_folder();
    return {Event::kRename, std::move(folder), "", std::string(dice_.pick(kFolderNames))};
  }

  std::string new_file() {
    std::string file(kFileNames[dice_.skewed(kFileNames.size())]);
    if (dice_.one_in(2)) return file;
    return std::string(kFolderNames[dice_.skewed(kFolderNames.size())]) + "/" + file;
  }

  std::string old_file() {
    return std::next(tree_.files().begin(), dice_.below(tree_.files().size()))->first;
  }

  std::string old_folder() {
    const auto& folders = tree_.folders();
    return folders.empty() ? "" : *std::next(folders.begin(), dice_.below(folders.size()));
  }

  std::string content() {
    std::string text;
    for (uint32_t left = dice_.one_in(12) ? 0 : dice_.between(1, 4); left > 0; --left) {
      text += dice_.pick(kHistoryWords);
      text += left > 1 && dice_.one_in(4) ? ' ' : '\n';
    }
    // An index often leaves out a binary file, and must take it in once it is text.
    return dice_.one_in(24) ? text + '\0' : text;
  }

  std::string reworded(std::string text) {
    const size_t size = kHistoryWords[0].size();
    for (size_t at = 0; at + size < text.size(); at += size + 1)
      text.replace(at, size, dice_.pick(kHistoryWords));
    return text;
  }

  std::string word() {
    std::vector<std::string_view> likely;
    std::ranges::copy_if(kHistoryWords, std::back_inserter(likely),
                         [&](std::string_view each) { return changed_.contains(each); });
    return std::string(likely.empty() || dice_.one_in(6) ? dice_.pick(kHistoryWords)
                                                         : dice_.pick(likely));
  }

  // A word as a fixed string or a regex, a choice of two, or a piece too short for a trigram.
  Query query() {
    const uint32_t choice = dice_.below(8);
    Query drawn{{literals(word().substr(0, choice == 0 ? 2 : std::string::npos))},
                dialects_.forced};
    if (choice == 1 && dialects_.has(Construct::kAlternation))
      drawn.patterns[0] = make(Construct::kAlternation, drawn.patterns[0], literals(word()));
    if (choice > 2) drawn.flags.add("fixed");
    if (dice_.one_in(4) && has(dialects_.flags, "ignore-case")) drawn.flags.add("ignore-case");
    return drawn;
  }

  const DialectPair& dialects_;
  Dice dice_;
  FileTree tree_;
  std::vector<Case> steps_;
  std::string changed_;
};

}  // namespace

Case history_case(const DialectPair& dialects, uint64_t seed, uint64_t number) {
  const rc::Random random(rc::Random::Key{seed, number / kSearchesPerHistory, 1, 0});
  HistoryMaker maker(dialects, Dice(random));
  for (uint64_t left = number % kSearchesPerHistory; left > 0; --left) maker.next_search();
  return maker.next_search();
}

}  // namespace harness
