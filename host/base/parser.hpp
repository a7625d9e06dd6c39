// The one parser of what users write: numbers, expressions, vectors, lists and rules.
//
//   list       = [NAME "="] ("{" items "}" | "[" items "]") | items
//   items      = item, separated by commas or by spaces
//   item       = WORD [":" sum] | "(" entries [":" conditions] ")" | entry [":" conditions]
//   entry      = expression [".." expression]
//   rule       = (NAME | "(" NAMES ")") "->" list, in which each item is an option
//   option     = "(" parts [":" conditions] ")" | parts, which "|" separates
//   part       = "*" expression | "(" entries ")" | entries
//   expression = operands and these operators, from the loosest binding to the tightest:
//                  ||    &&    == != < <= > >=    + -    * / // % and 3k    - !    ^ **
//   operand    = NUMBER | NAME | "term:" operand | FUNCTION "(" expressions ")" | "(" expression
//   ")"
//
// Comparisons chain as in Python, and powers group from the right. `/` is exact, and fraction.hpp
// compiles it away. Text that has two natural readings is refused, with a spelling for each.
//
// Every function here throws BadExpression for bad text.
#pragma once

#include <optional>
#include <string_view>

#include "host/base/expression.hpp"

namespace nimbit {

// What a piece of text may hold.
struct Grammar {
  enum class Source : u8 {
    kOption,
    kPosition,  // plain numbers joined by +, - or / are refused, since 2+2 may be two heaps
    kFile,      // they are refused here too, as is a rounded float; but 4.0 is 4
  };

  Source source = Source::kOption;
  std::size_t most_bits = kMostNumberBits;  // of a number such as 1e100
  bool has_names = false;
  bool has_options = false;  // the items of a list are the options of a rule

  // Whether a name is a WORD: an item by itself, such as the name of a game. If this is given, all
  // names are read in lower case.
  std::function<bool(const std::string& name)> is_word{};

  // The number to put in the place of a name, if any. It may throw for a name that is not known.
  std::function<std::optional<u64>(const std::string& name)> value_of{};
};

struct Entry {
  Expression first;
  Expression last{};  // empty unless the entry is a range
};

// An option of a rule is a sum of parts. Each is a position, or a Nim heap with its size as entry.
struct OptionPart {
  bool is_nim_heap = false;
  std::vector<Expression> entries{};
};

struct Item {
  std::string text;            // as it was written, without spaces and without its own brackets
  bool is_enclosed = false;    // whether it has such brackets
  std::string word;            // empty unless the item is a WORD
  std::vector<Entry> entries;  // a WORD has none, or its parameter
  Expression condition;        // empty if there is none

  std::vector<OptionPart> parts{};  // an option of a rule has these in the place of `entries`
};

// `spelling` receives the text without its spaces.
Expression parse_expression(std::string_view text, const Grammar& grammar,
                            std::string* spelling = nullptr);

// The expression may have names.
inline Expression parse_expression(std::string_view text, std::size_t most_bits) {
  return parse_expression(text, {.most_bits = most_bits, .has_names = true});
}

// Reads an expression without names, whose value need not be whole.
mpq_class parse_fraction(std::string_view text);

// Returns at least one item.
std::vector<Item> parse_list(std::string_view text, const Grammar& grammar);

// Whether the text has the arrow of a rule: "n -> n-1, n//2".
bool is_rule(std::string_view text);

// Returns the options of a rule. `names` receives those of the position, before any option is read.
std::vector<Item> parse_rule(std::string_view text, Grammar grammar,
                             std::vector<std::string>& names);

// Whether the name is one of those that a family runs over: i, j, k and l.
inline bool is_variable(std::string_view name) {
  return name.size() == 1 && name[0] >= 'i' && name[0] <= 'l';
}

// Reads names with their ranges: "a=1..30,b=a+1..30".
std::vector<std::pair<std::string, Entry>> parse_definitions(std::string_view text);

// Whether the name can only be that of a function.
bool is_function(std::string_view name);

}  // namespace nimbit
