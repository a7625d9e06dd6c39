// A game that is written as POSITION -> OPTIONS, such as "n -> n-1, n/2, (n-k : 2k<=n)". Its
// options are expressions in the entries of the position, and in the variables of a family. An
// option does not exist if its condition is 0, if an entry is negative or a fraction, or if it is
// the position itself.
#pragma once

#include "host/base/parser.hpp"
#include "host/games/rules/general_family.hpp"

namespace nimbit {

struct PositionRule {
  static constexpr std::size_t kMostParts = 2;

  // The *inputs* of an option are the entries of the position, and then its own variables. A
  // *member* of the option has a value for each variable.
  struct Option {
    std::string text;               // for messages
    std::vector<OptionPart> parts;  // a sum, if there are two
    Expression condition;           // empty if there is none
    std::vector<std::string> inputs{};
    std::array<i128, GeneralFamily::kMostVariables> starts{};  // the first value of each variable

    [[nodiscard]] u32 input_of(const std::string& name) const {
      return static_cast<u32>(std::ranges::find(inputs, name) - inputs.begin());
    }
  };

  std::size_t dimensions = 0;
  std::vector<Option> options{};
  std::string text{};  // without spaces. Checkpoints hold it, so its form must not change

  [[nodiscard]] std::vector<std::string> entry_names() const {
    return {options[0].inputs.begin(), options[0].inputs.begin() + static_cast<i64>(dimensions)};
  }

  // Whether some option is a sum or a Nim heap, so that even an outcome needs Grundy values.
  [[nodiscard]] bool adds_values() const;
};

// parameter(name) gives the value of a parameter of a census, and may be empty. Bad text is a
// Refusal that names the cause.
PositionRule parse_position_rule(
    std::string_view text,
    const std::function<std::optional<u64>(const std::string&)>& parameter = {});

// The move or family of moves that the option subtracts, if that is the same for all positions.
std::optional<Item> as_move(const PositionRule& rule, const PositionRule::Option& option);

// The disjunctive sum of `copies` copies of a rule that adds no values, as one game. Its position
// has the entries of the first copy, then those of the second, and so on.
PositionRule side_by_side(const PositionRule& rule, std::size_t copies);

}  // namespace nimbit
