#include "shrinkers/history.hpp"

#include <utility>

#include "model/history.hpp"

namespace harness {
namespace {

using Steps = std::vector<Case>;

template <typename Visit>
void each_event(Case& history, const Visit& visit) {
  for (Case& step : history.earlier) {
    if (step.event) visit(*step.event);
  }
}

std::string line_of(std::string_view word) { return std::string(word) + "\n"; }

// The characters of the pattern, in order.
std::string letters_of(const Query& query) {
  std::string letters;
  walk(query.patterns.front(), [&](const Node& node) {
    if (node.is(Shape::kCharacter)) append(letters, node.value);
  });
  return letters;
}

// Each of the next three changes a whole history to a standard form, and changes that no further.

// The word that is searched for becomes the first word, in the query and in every file.
void standardise_words(Case& history) {
  const std::string sought = letters_of(history.query);
  const std::string first(kHistoryWords[0]);
  if (!has(kHistoryWords, sought) || sought == first) return;
  history.query.patterns = {literals(first)};
  each_event(history, [&](Event& event) {
    for (size_t at = 0; at < event.content.size(); ++at) {
      const std::string_view word = std::string_view(event.content).substr(at, first.size());
      if (word == sought || word == first)
        event.content.replace(at, first.size(), word == first ? sought : first);
    }
  });
}

// Each file becomes one line: the word that is searched for if it had that, or else another.
void standardise_contents(Case& history) {
  const std::string sought = letters_of(history.query);
  if (!has(kHistoryWords, sought)) return;
  const std::string_view other = kHistoryWords[sought == kHistoryWords[1] ? 0 : 1];
  each_event(history, [&](Event& event) {
    if (event.has_content())
      event.content = line_of(event.content.contains(sought) ? sought : other);
  });
}

// Names are given in order of first use: a.txt, b.txt and so on, or d, e and so on for folders.
void standardise_names(Case& history) {
  std::set<std::string> folders;
  FileTree tree;
  for (const Case& step : history.earlier) {
    tree.take(step);
    folders.insert_range(tree.folders());
  }
  std::map<std::string, std::string> names;
  std::array<int, 2> used{};
  const auto rename = [&](std::string& path) {
    std::string old;
    std::string fresh;
    for (const std::string_view part : split(path, "/")) {
      old.append(old.empty() ? "" : "/").append(part);
      if (!names.contains(old)) {
        const bool folder = folders.contains(old);
        const int number = used[folder ? 1 : 0]++;
        names[old] =
            std::string(1 + number / 23, static_cast<char>((folder ? 'd' : 'a') + number % 23)) +
            (folder ? "" : ".txt");
      }
      fresh.append(fresh.empty() ? "" : "/").append(names[old]);
    }
    path = fresh;
  };
  each_event(history, [&](Event& event) {
    if (event.is_edit()) rename(event.file);
    if (event.type == Event::kRename) rename(event.to);
  });
}

constexpr std::array kStandardisations{standardise_words, standardise_contents, standardise_names};

void replace_path(Case& history, size_t steps, const std::string& from, const std::string& to) {
  for (Case& step : std::span(history.earlier).first(steps)) {
    if (!step.event) continue;
    for (std::string* path : {&step.event->file, &step.event->to}) {
      if (is_at_or_below(*path, from)) path->replace(0, from.size(), to);
    }
  }
}

class HistoryShrinker {
 public:
  HistoryShrinker(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
                  const std::function<bool()>& out_of_time)
      : best_(std::move(start)), dialects_(dialects), run_(run), out_of_time_(out_of_time) {}

  DifferingCase shrunk() && {
    keep_one_file();
    for (Case before; before != best_.single;) {
      before = best_.single;
      simplify_query();
      for (const auto standardise : kStandardisations) {
        Case standard = best_.single;
        standardise(standard);
        take(std::move(standard));
      }
      drop_steps(best_.single, [this](Case fewer) { return take(std::move(fewer)); }, out_of_time_);
      for (size_t step = 0; step < steps().size(); ++step) {
        while (step < steps().size() && simplify_step(step)) continue;
      }
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] const Steps& steps() const { return best_.single.earlier; }

  // A candidate keeps each standard form that the best has, so many shrinks try the same ones.
  bool take(Case candidate) {
    const auto complete = [&] {
      candidate = history_of(candidate.query, candidate.earlier, dialects_.engine);
    };
    complete();
    for (const auto standardise : kStandardisations) {
      Case standard = best_.single;
      standardise(standard);
      if (standard == best_.single) standardise(candidate);
    }
    complete();
    if (candidate.own_texts.empty() || history_size(candidate) > history_size(best_.single) ||
        candidate == best_.single || has(taken_, candidate) || out_of_time_())
      return false;
    const auto difference = run_(candidate);
    if (!difference) return false;
    taken_.push_back(std::exchange(best_, {std::move(candidate), *difference}).single);
    return true;
  }

  // Most bugs need only the edits of the file that differs, under each name that it has had.
  void keep_one_file() {
    Strings names{best_.single.own_texts[best_.difference.text].name};
    Case fewer = best_.single;
    for (size_t i = steps().size(); i-- > 0;) {
      const Event event = steps()[i].event.value_or(Event());
      bool needed = !event.is_edit();
      for (const std::string& file : Strings(names)) {
        const auto is_on = [&](const std::string& path) { return is_at_or_below(file, path); };
        needed |= is_on(event.file) || is_on(event.to);
        const std::string old = is_on(event.to) ? event.file + file.substr(event.to.size()) : file;
        if (!has(names, old)) names.push_back(old);
      }
      fewer.earlier[i] = step_of(event);
      if (!needed) fewer.earlier.erase(fewer.earlier.begin() + static_cast<ptrdiff_t>(i));
    }
    take(std::move(fewer));
  }

  void simplify_query() {
    const std::string letters = letters_of(best_.single.query);
    for (const std::string_view word : kHistoryWords) {
      if (!letters.contains(word) && !word.contains(letters)) continue;
      Case plain = best_.single;
      plain.query = {{literals(std::string(word))}, dialects_.forced};
      plain.query.flags.add("fixed");
      if (take(std::move(plain))) return;
    }
  }

  bool replace(size_t step, const Event& event) {
    Case changed = best_.single;
    changed.earlier[step] = step_of(event);
    return take(std::move(changed));
  }

  // Each candidate is smaller by `history_size`.
  bool simplify_step(size_t step) {
    const Event event = steps()[step].event.value_or(Event());
    if (!steps()[step].event) return replace(step, event);
    if (!event.is_edit()) {
      return (event.type > Event::kUpdate && replace(step, {Event::kUpdate})) ||
             (event.type == Event::kStop && replace(step, {Event::kRestart}));
    }
    if (event.type == Event::kRewrite && replace(step, {Event::kWrite, event.file, event.content}))
      return true;
    return (event.type == Event::kWrite && make_initial(step, event)) ||
           (event.type == Event::kRename && undo_rename(step, event)) ||
           aim_at_one_file(step, event) || lift(event.file) || lift(event.to) ||
           shorten(step, event);
  }

  bool make_initial(size_t step, const Event& event) {
    Case changed = best_.single;
    changed.earlier.erase(changed.earlier.begin() + static_cast<ptrdiff_t>(step));
    changed.earlier.insert(changed.earlier.begin(),
                           step_of(Event{Event::kInitial, event.file, event.content}));
    return take(std::move(changed));
  }

  // The file has its new name from the start, or one half of the rename is done by other means.
  bool undo_rename(size_t step, const Event& event) {
    Case changed = best_.single;
    replace_path(changed, step + 1, event.file, event.to);
    if (take(std::move(changed)) || replace(step, {Event::kDelete, event.file})) return true;
    const auto files = files_before(step);
    return files.contains(event.file) &&
           replace(step, {Event::kWrite, event.to, files.at(event.file)});
  }

  // An edit of a folder becomes one of a file in it, which is then taken out of the folder.
  bool aim_at_one_file(size_t step, const Event& event) {
    return std::ranges::any_of(files_before(step), [&](const auto& file) {
      if (!file.first.starts_with(event.file + "/")) return false;
      const std::string to =
          event.to.empty() ? "" : event.to + file.first.substr(event.file.size());
      return replace(step, {event.type, file.first, "", to});
    });
  }

  // Moves a path to the top of the tree, in every step, under a name that is not in use.
  bool lift(const std::string& path) {
    if (!has(path, '/')) return false;
    std::string flat = path;
    std::ranges::replace(flat, '/', '_');
    Case changed = best_.single;
    replace_path(changed, steps().size(), path, flat);
    return take(std::move(changed));
  }

  bool shorten(size_t step, const Event& event) {
    const size_t piece = kHistoryWords[0].size() + 1;
    for (size_t at = 0; event.content.size() > piece && at < event.content.size(); at += piece) {
      if (replace(step, {event.type, event.file, std::string(event.content).erase(at, piece)}))
        return true;
    }
    return false;
  }

  [[nodiscard]] std::map<std::string, std::string> files_before(size_t step) const {
    FileTree tree;
    for (const Case& each : std::span(steps()).first(step)) tree.take(each);
    return tree.files();
  }

  DifferingCase best_;
  const DialectPair& dialects_;
  const RunSteps& run_;
  const std::function<bool()>& out_of_time_;
  Steps taken_;  // each earlier best, since two standard forms may be of one size
};

}  // namespace

Size history_size(const Case& history) {
  uint32_t particular = 0;
  uint32_t on_folders = 0;
  uint32_t depth = 0;
  uint32_t lines = 0;
  FileTree tree;
  for (const Case& step : history.earlier) {
    const Event event = step.event.value_or(Event());
    particular += step.event ? event.type : Event::kWrite;
    on_folders += tree.folders().contains(event.file) ? 1 : 0;
    depth += static_cast<uint32_t>(std::ranges::count(event.file + event.to, '/'));
    // An empty file is a special case, and so no plainer than one of a single word.
    if (event.has_content())
      lines += static_cast<uint32_t>(std::max(event.content.size(), kHistoryWords[0].size() + 1));
    tree.take(step);
  }
  return {static_cast<uint32_t>(history.earlier.size()), particular, on_folders, depth, lines};
}

DifferingCase shrink_history(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
                             const std::function<bool()>& out_of_time) {
  return HistoryShrinker(std::move(start), dialects, run, out_of_time).shrunk();
}

}  // namespace harness
