// The passes over what surrounds a file: the other files, and for `files` the paths and the ignore
// rules, which shrink together.
#include "shrinkers/passes.hpp"

namespace harness {
namespace {

// Offers the text without each of its lines, and then without each short run of characters.
bool offer_cuts(const std::string& text, const std::function<bool(std::string)>& offer) {
  const auto lines = lines_of(text);
  for (size_t run = lines.size() / 2; run > 0; run /= 2) {
    for (size_t first = 0; first + run <= lines.size(); first += run) {
      const std::string_view cut(lines[first].begin(), lines[first + run - 1].end());
      if (offer(std::string(text).erase(cut.data() - text.data(), cut.size()))) return true;
    }
  }
  const std::u32string characters = decode(text);
  // The last line feed stays: a file is no plainer without it.
  const size_t size = characters.size() - (text.ends_with('\n') ? 1 : 0);
  for (const size_t run : {size / 2, size_t{3}, size_t{2}, size_t{1}}) {
    for (size_t at = 0; run > 0 && at + run <= size;
         at += size > 32 ? std::max(run, size / 8) : 1) {
      if (offer(encode(std::u32string(characters).erase(at, run)))) return true;
    }
  }
  return false;
}

// Applies `edit` to the levels of every path, and `edit_rules` to every ignore file and glob.
template <typename Edit, typename EditRules>
Case with_tree_edited(Case single, const Edit& edit, const EditRules& edit_rules) {
  const auto edit_path = [&](std::string& path) {
    const auto parts = split(path, "/");
    Strings levels(parts.begin(), parts.end());
    edit(levels);
    path = join(levels, "/");
  };
  edit_path(single.text().name);
  edit_path(single.query.folder);
  for (Text& file : single.query.other_files) {
    edit_path(file.name);
    edit_rules(file.content);
  }
  std::ranges::for_each(single.query.globs, edit_rules);
  return single;
}

bool drop_levels(const Case& single, const Strings& path, const Offer& offer) {
  for (ptrdiff_t depth = 0; depth < std::ssize(path) && path.size() > 1; ++depth) {
    const auto drop = [&](Strings& levels) {
      if (std::ranges::starts_with(levels, std::span(path).first(depth + 1)))
        levels.erase(levels.begin() + depth);
    };
    for (const std::string& cut : {std::string("\0", 1), path[depth] + "/", "/" + path[depth]}) {
      if (offer(with_tree_edited(single, drop, [&](std::string& rules) {
            if (const size_t at = rules.find(cut); at != std::string::npos)
              rules.erase(at, cut.size());
          })))
        return true;
    }
  }
  return false;
}

bool rename_levels(const Case& single, const Strings& path, const Offer& offer) {
  for (const std::string& from : path) {
    for (const std::string to : {"a", "b", ".a"}) {
      const auto rename = [&](Strings& levels) { std::ranges::replace(levels, from, to); };
      if (offer(with_tree_edited(single, rename, [](std::string&) {})) ||
          offer(with_tree_edited(single, rename, [&](std::string& rules) {
            rules = with_all_replaced(rules, backslashed(from, "\\[*?#! "), to);
            rules = with_all_replaced(rules, from, to);
          })))
        return true;
    }
  }
  return false;
}

// Puts a name of the path, or `*`, in the place of one level of a rule.
bool offer_plainer_levels(const std::string& rules, Strings names,
                          const std::function<bool(std::string)>& offer) {
  names.emplace_back("*");
  for (size_t start = 0, end = 0; start < rules.size(); start = end + 1) {
    if (rules[start] == '!') ++start;
    end = std::min(rules.find_first_of("/\r\n", start), rules.size());
    for (const std::string& name : end > start ? names : Strings()) {
      if (offer(std::string(rules).replace(start, end - start, name))) return true;
    }
  }
  return false;
}

}  // namespace

bool cut_other_files(const DifferingCase& current, const DialectPair& /*dialects*/,
                     const Offer& offer) {
  const Case& single = current.single;
  for (ptrdiff_t i = 0; i < std::ssize(single.query.other_files); ++i) {
    Case fewer = single;
    fewer.query.other_files.erase(fewer.query.other_files.begin() + i);
    if (offer(std::move(fewer))) return true;
  }
  if (Case whole = single; !std::exchange(whole.query.folder, "").empty() && offer(whole))
    return true;
  for (size_t i = 0; i < single.query.other_files.size(); ++i) {
    if (offer_cuts(single.query.other_files[i].content, [&](std::string content) {
          Case cut = single;
          cut.query.other_files[i].content = std::move(content);
          return offer(std::move(cut));
        }))
      return true;
  }
  return false;
}

bool plain_tree(const DifferingCase& current, const DialectPair& /*dialects*/, const Offer& offer) {
  const Case& single = current.single;
  if (single.query.operation != &kFiles) return false;
  const auto parts = split(single.text().name, "/");
  const Strings path(parts.begin(), parts.end());
  if (drop_levels(single, path, offer) || rename_levels(single, path, offer)) return true;
  for (size_t i = 0; i < single.query.other_files.size(); ++i) {
    const auto offer_rules = [&](std::string rules) {
      Case changed = single;
      changed.query.other_files[i].content = std::move(rules);
      return offer(std::move(changed));
    };
    const std::string& rules = single.query.other_files[i].content;
    if (offer_plainer_levels(rules, path, offer_rules) || offer_rules(rules + '\n')) return true;
  }
  const auto offer_glob = [&](std::string glob) {
    Case changed = single;
    changed.query.globs = {std::move(glob)};
    return !changed.query.globs[0].empty() && offer(std::move(changed));
  };
  return single.query.globs.size() == 1 &&
         (offer_cuts(single.query.globs[0], offer_glob) ||
          offer_plainer_levels(single.query.globs[0], path, offer_glob));
}

}  // namespace harness
