// A pass is a plain function that offers candidates, the boldest first. It need not check that they
// are smaller, valid or new: the shrinker does. A candidate may carry several texts, which costs
// little more than one; the first is the likeliest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// A case with one text, and how the two sides differ on it.
struct DifferingCase {
  Case single;
  Difference difference;
};

using Pass = bool(const DifferingCase& current, const DialectPair& dialects, const Offer& offer);

// text_passes.cpp. None of them changes the pattern's shape.
Pass keep_differing_line;
Pass drop_filler;
Pass cut_text;  // never to nothing
Pass empty_text;
Pass plain_file;  // its name and its final line feed
Pass drop_offset;
Pass rename_characters;      // in pattern and text together
Pass plain_text_characters;  // one at a time

// tree_passes.cpp
Pass cut_other_files;
Pass plain_tree;  // fewer levels and plainer names, in paths and ignore rules together

// pattern_passes.cpp. These only take away.
Pass drop_options;
Pass hoist_subtree;
Pass delete_nodes;
Pass delete_nodes_on_any_text;
Pass lower_counts;  // `{2,3}` for `{4,9}`, but not `+`
Pass cut_raw_text;

// replacement_passes.cpp. These put one thing in the place of another.
Pass plain_spellings;   // `\1` for `\k<n>`, `a?` for `a|`
Pass plain_constructs;  // a letter for a set, `+` for `{1,3}?`
Pass lift_inline_flags;
Pass spell_out_flags;     // `^` for `anchored`, and so on
Pass simplify_operation;  // by the operation's own pass
Pass unnest;
Pass first_law;

}  // namespace harness
