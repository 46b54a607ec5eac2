// Which files a search reads. The rules are those of gitignore(5), and a test holds this file to
// `git check-ignore`.
#include "model/ignore_rules.hpp"
#include "model/operations/search.hpp"
#include "oracles/spec/search.hpp"

namespace harness::spec {
namespace {

using Levels = std::span<const std::string_view>;

// What the last rule that matches says.
enum class Ruling : uint8_t { kNone, kPlain, kNegated };

void apply_rules(std::string_view content, Levels path, bool is_folder, Ruling& ruling) {
  if (content.find_first_of("?[") != std::string_view::npos && !std::ranges::all_of(path, is_ascii))
    abstain("the manual does not say whether `?` and brackets take bytes or characters");
  for (const IgnoreRule& rule : read_ignore_rules(content)) {
    if (rule.matches(path, is_folder)) ruling = rule.negated ? Ruling::kNegated : Ruling::kPlain;
  }
}

// Files from the level `top` down have a say, and a deeper one overrules a higher one.
Ruling ruling_on(Levels path, bool is_folder, const Query& query, size_t top) {
  Ruling ruling = Ruling::kNone;
  for (size_t depth = top; depth < path.size(); ++depth) {
    for (const Text& file : query.other_files) {
      const auto place = split(file.name, "/");
      if (place.back() != split(query.other_files[0].name, "/").back())
        abstain("ignore files with different names are not modelled together");
      if (std::ranges::equal(Levels(place).first(place.size() - 1), path.first(depth)))
        apply_rules(file.content, path.subspan(depth), is_folder, ruling);
    }
  }
  return ruling;
}

}  // namespace

bool is_read(const Text& file, const Query& query, const Setting& setting) {
  const auto path = split(file.name, "/");
  const size_t start = query.folder.empty() ? 0 : split(query.folder, "/").size();
  if (start > 0 && !file.name.starts_with(query.folder + "/")) return false;
  if (query.globs.size() > 1) abstain("several globs are not modelled together");
  const size_t top = setting.stances.ignore_files == "from-the-start" ? start : 0;
  const char* doubt = nullptr;
  for (size_t depth = 1; depth <= path.size(); ++depth) {
    const Levels entry = Levels(path).first(depth);
    const bool is_folder = depth < path.size();
    const Ruling ruling = ruling_on(entry, is_folder, query, top);
    Ruling glob = Ruling::kNone;
    apply_rules(join(query.globs, ""), entry, is_folder, glob);
    const bool hidden = setting.flags.has(kSkipHidden) && entry.back().starts_with('.');
    const bool unlisted = !is_folder && glob == Ruling::kNone && !query.globs.empty() &&
                          !query.globs[0].starts_with('!');
    if (ruling != Ruling::kPlain && !hidden && !unlisted && glob != Ruling::kNegated) continue;
    if (depth <= start) {
      doubt = "the manual does not say whether a folder that is named is still passed over";
    } else if (glob == Ruling::kPlain ||
               (ruling == Ruling::kNegated && glob == Ruling::kNone && !unlisted)) {
      doubt = "the manual does not say whether a glob or a negated rule brings the file back";
    } else {
      return false;
    }
  }
  if (doubt != nullptr) allow_either(doubt, {YesOrNo{true}}, {YesOrNo{false}});
  return true;
}

}  // namespace harness::spec
