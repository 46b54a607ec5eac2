// Which files of a tree are read. Every text holds a match, and the query's other files hold ignore
// rules that are made from the texts' paths, so that most rules apply to some file or nearly do.
#include <set>

#include "model/dialect/dialect_pair.hpp"
#include "model/operations/search.hpp"

namespace harness {
namespace {

constexpr auto kPlainNames = std::to_array<std::string_view>({"a", "b", "ab", "a.c", "b.c"});
constexpr auto kOddNames = std::to_array<std::string_view>(
    {".a", ".b.c", "A", "a b", "a ", " a", "#a", "!a", "[a]", "a*", "a?", "{a,b}", "a\\b", "é"});

class TreeMaker {
 public:
  explicit TreeMaker(const Draw& draw) : draw_(draw) {
    // A few names serve at every level, since a rule must tell `a/b` from `b/a/b`.
    Strings names;
    for (uint32_t left = 2 + draw_(3); left > 0; --left)
      names.emplace_back(one_in(4) ? pick(kOddNames) : pick(kPlainNames));
    std::set<Strings> paths;
    for (uint32_t left = 16; left > 0; --left) {
      Strings path(1 + draw_(4));
      std::ranges::generate(path, [&] { return pick(names); });
      const auto clashes = [&](const Strings& other) {
        return std::ranges::starts_with(other, path) || std::ranges::starts_with(path, other);
      };
      // A short path rules out all that would lie below it.
      if (std::ranges::none_of(paths, clashes) && (path.size() > 1 || left < 8)) paths.insert(path);
    }
    paths_.assign_range(paths);
  }

  void fill(Case& drawn, const std::string& ignore_file, bool with_globs) {
    drawn.own_texts.clear();
    for (const Strings& path : paths_) drawn.own_texts.push_back({"a\n", join(path, "/")});
    std::ranges::sort(drawn.own_texts, {}, &Text::name);
    Query& query = drawn.query;
    std::set<Strings> folders{{}};
    for (uint32_t left = draw_(3); left > 0; --left) folders.insert(some_folder());
    for (Strings place : folders) {
      std::string rules = rules_below(place);
      place.push_back(ignore_file);
      query.other_files.push_back({std::move(rules), join(place, "/")});
    }
    if (one_in(3)) query.folder = join(some_folder(), "/");
    if (with_globs && one_in(6)) query.globs = {(one_in(2) ? "!" : "") + pattern_for(pick(paths_))};
  }

 private:
  bool one_in(uint32_t odds) { return draw_(odds) == 0; }
  template <typename Range>
  std::ranges::range_value_t<Range> pick(const Range& range) {
    return range[draw_(static_cast<uint32_t>(std::size(range)))];
  }

  Strings some_folder() {
    Strings path = pick(paths_);
    path.resize(std::min<size_t>(path.size() - 1, 1 + draw_(2)));
    return path;
  }

  std::string rules_below(const Strings& folder) {
    std::vector<Strings> below;
    for (const Strings& path : paths_) {
      if (std::ranges::starts_with(path, folder))
        below.emplace_back(path.begin() + std::ssize(folder), path.end());
    }
    const std::string line_end = one_in(10) ? "\r\n" : "\n";
    std::string rules(one_in(16) ? kByteOrderMark : "");
    for (uint32_t number = 0, count = 1 + draw_(4); number < count; ++number) {
      if (one_in(number == 0 && folder.empty() ? 12 : 3)) rules += '!';
      if (one_in(24)) rules += pick(std::array{"#", " ", "\n"});
      rules += pattern_for(pick(below));
      if (one_in(10)) rules += pick(std::array{" ", "  ", "\\ ", "\t"});
      if (number + 1 < count || !one_in(8)) rules += line_end;
    }
    return rules;
  }

  std::string pattern_for(const Strings& path) {
    const auto size = static_cast<uint32_t>(path.size());
    const uint32_t first = one_in(2) ? 0 : draw_(size);
    Strings parts;
    for (uint32_t at = first, end = first + 1 + draw_(size - first); at < end; ++at)
      parts.push_back(part_for(path[at]));
    if (parts.size() > 1 && one_in(8)) parts.insert(parts.begin() + 1, "**");
    std::string pattern = one_in(3) ? pick(std::array{"/", "/", "**/", "*/"}) : "";
    pattern += join(parts, one_in(24) ? pick(std::array{"?", "*", "[!a]"}) : "/");
    return one_in(3) ? pattern + pick(std::array{"/", "/", "/**", "/*"}) : pattern;
  }

  std::string part_for(const std::string& name) {
    const auto escaped = [&](std::string_view text) {
      return backslashed(text, one_in(8) ? "\\[" : "\\[*?#! ");
    };
    if (one_in(2) || !is_ascii(name)) return escaped(name);
    if (one_in(3)) return one_in(3) ? "**" : "*";
    const size_t at = draw_(static_cast<uint32_t>(name.size()));
    std::string part = escaped(name.substr(0, at));
    part += pick(std::array{"*", "*", "?", "**", "[ab]", "[a-b]", "[!a]", "[^b]", "[[:alpha:]]"});
    return part + escaped(name.substr(at + 1));
  }

  const Draw& draw_;
  std::vector<Strings> paths_;
};

void generate_tree(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  Query query{{literal('a')}, dialects.forced};
  query.operation = &kFiles;
  if (drawn.query.flags.has(kSkipHidden)) query.flags.add(kSkipHidden);
  drawn.query = std::move(query);
  Strings shared = dialects.engine.ignore_files;
  std::erase_if(
      shared, [&](const std::string& name) { return !has(dialects.reference.ignore_files, name); });
  // With no name in common there can be no rules, and the case is not admitted.
  if (shared.empty()) shared = dialects.engine.ignore_files;
  const std::string& name = shared[draw(static_cast<uint32_t>(shared.size()))];
  TreeMaker(draw).fill(drawn, name, dialects.engine.globs && dialects.reference.globs);
}

bool admits_tree(const Query& query, const DialectPair& dialects) {
  return std::ranges::all_of(query.other_files, [&](const Text& file) {
    const std::string name = Path(file.name).filename();
    return has(dialects.engine.ignore_files, name) && has(dialects.reference.ignore_files, name);
  });
}

}  // namespace

const Operation kFiles{.name = "files",
                       .weight = 16,
                       .complexity = 2,
                       .options = {kSkipHidden},
                       .generate = generate_tree,
                       .admits = admits_tree};

}  // namespace harness
