// Patterns from the grammar. Each case draws a small palette of constructs (swarm testing), so that
// any two or three of them meet, and nest, far more often than they would by uniform choice.
#pragma once

#include <array>
#include <vector>

#include "generators/alphabet.hpp"

namespace harness {

// The grammar's constructs, each as often as it should be drawn.
std::vector<Construct> weighted_constructs(const DialectPair& dialects);

class PatternMaker {
 public:
  PatternMaker(Dice& dice, const DialectPair& dialects, const std::vector<Construct>& weighted,
               const Query& query, const Alphabet& alphabet);

  // These make parts of a pattern. Call `finish` on the whole once they are put together.
  Node part(uint32_t size);
  Node build(Construct construct, uint32_t size);
  Node around(Construct construct, Node body);
  Node character(char32_t value, bool in_class);
  // A class or an atom, with its characters spelt in some unusual way.
  Node token();
  // Tens or hundreds of copies of something small, side by side or nested.
  Node bulk();
  // The smallest pattern that uses the construct.
  Node smallest(Construct construct);
  // The construct around `other` if it can hold it, and otherwise beside it.
  Node joined(Construct construct, Node other);
  // Sometimes puts the pattern between a loop and an atom, so that it is undone and matched again.
  Node perhaps_retried(Node pattern);
  // Changes, adds or removes something at one place.
  void mutate(Node& root);
  // Adds blanks and comments for `extended` to skip: beside atoms, before quantifiers and in
  // classes.
  void add_blanks(Node& node);
  // Restores precedence, and points each new reference at a group.
  void finish(Node& root);

 private:
  void add_to_palette(Construct construct);
  Construct draw(bool leaf);
  Node atom();
  Node word(std::u32string_view characters);
  Node sequence(uint32_t size);
  Node alternation(uint32_t size);
  Node set(Construct construct);
  Node member();
  Node bracket(Construct construct);
  void add_class_algebra();
  Node compound_member(Construct construct);
  Node nested_class(Construct construct);
  Node class_operation(Construct construct);
  Node class_string();
  Node extended_class();
  Node set_expression(uint32_t size);
  Node repetition(Construct construct, Node body);
  Node lookbehind_body(uint32_t size);
  Node condition(Construct construct, uint32_t size);
  Node condition_around(Construct construct, Node branch, uint32_t size);
  // Constructs of the palette, each around the last.
  Node tower(uint32_t height);
  // A part that always matches this many characters.
  Node of_width(uint32_t characters, uint32_t size);
  Node in_either_order(Construct list, Node one, Node other);
  Node variation(const Node& model);
  // An atom that matches nearly what this one does.
  Node look_alike(Node model);
  // Branches that are all variations of one short sequence.
  Node kindred_branches(uint32_t size);
  // A construct of the palette around the node.
  Node enclosed(Node node);
  // A character, a set or a class, whatever the palette holds.
  Node single();
  Node some_repetition(Node body);
  Node skippable();
  // A loop over one character, and then something that may or may not overlap it, as in `\d+\W`.
  Node loop_and_successor(uint32_t size);
  Node separator(Construct anchor);
  // An anchor with a part on each side, as in `a\n^b`.
  Node inner_anchor(Construct anchor, uint32_t size);
  Node verb();
  std::string flag_letters();
  Node spelt(Construct construct);
  void add_groups(Node& root);
  void resolve_references(Node& root);
  int guard_recursion(Node& node, const Node& root, std::vector<const Node*> entered, int spared);

  Dice& dice_;
  const DialectPair& dialects_;
  const std::vector<Construct>& weighted_;
  const Alphabet& alphabet_;
  bool extended_;
  bool dense_;         // more constructs and fewer plain characters
  bool shares_names_;  // all named groups have one name
  bool algebra_ = false;
  bool has_references_ = false;
  uint32_t class_depth_ = 0;

  struct Palette {
    std::array<Construct, 24> items{};
    uint32_t size = 0;
    void add(Construct construct) { items[size++] = construct; }
  };
  Palette leaves_;
  Palette wrappers_;
  Palette members_;
  Palette escapes_;
  Palette anchors_;
};

// Puts a blank or a comment inside a token, as in `{1, 2}` or `( ?:`. Only for two sides of one
// dialect.
Node split_a_token(Dice& dice, const DialectPair& dialects, const Node& pattern);

// Edits the printed pattern by a character or a token, to get one that is nearly valid, or valid in
// a spelling that we do not know. Only for two sides of one dialect.
Node misspell(Dice& dice, const DialectPair& dialects, const Node& pattern);

}  // namespace harness
