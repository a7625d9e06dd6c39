#include "host/games/rules/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/games/rules/families.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse_name(const std::string& name, bool allows_other_games) {
  if (is_listed(name, kSubtractionGameNames))
    throw BadExpression(fmt::format("has {} in the place of a number; let it stand alone", name));
  if (is_listed(name, kOtherGameNames)) {
    throw BadExpression(fmt::format("names {}, which is not a subtraction game{}", name,
                                    allows_other_games ? ", and cannot be mixed with other moves"
                                                       : "; this command takes only those"));
  }
  throw BadExpression(fmt::format(
      "has the unknown name {}; write moves as 1,3,4 or \"(2,1) (k,0)\" or @FILE, with the "
      "variables i, j, k and l, or name one of {}{}{}",
      name, kSubtractionGameNames, allows_other_games ? ", " : "",
      allows_other_games ? kOtherGameNames : ""));
}

// Whether the text looks like the code of an octal game, such as 0.77 or .07.
bool is_octal_code(std::string_view text) {
  const auto halves = split(text, ".");
  return halves.size() == 2 && (halves[0].empty() || halves[0] == "0" || halves[0] == "4") &&
         halves[1].find_first_not_of("01234567") == std::string_view::npos &&
         halves[1].find_first_not_of('0') != std::string_view::npos;
}

void add_moves(WrittenRules& rules, const MoveSet& more) {
  rules.set_dimensions(more.dimensions);
  MoveSet& game = rules.subtractions;
  game.moves.insert(game.moves.end(), more.moves.begin(), more.moves.end());
  game.families.insert(game.families.end(), more.families.begin(), more.families.end());
  game.general.insert(game.general.end(), more.general.begin(), more.general.end());
  game.primes = game.primes || more.primes;
  game.unlisted = game.unlisted || more.unlisted;
  game.has_variable_from_zero = game.has_variable_from_zero || more.has_variable_from_zero;
}

i128 constant_entry(const Expression& entry) {
  if (has_names(entry)) throw BadExpression("has a variable in a range; use a condition instead");
  const mpz_class value = evaluate(entry);
  if (mpz_sizeinbase(value.get_mpz_t(), 2) > 64)
    throw BadExpression("has an entry that is too large; the limit is 2^64-1");
  return to_wide(value);
}

// Adds the item's move or family, for each choice of a value from each of its ranges.
void add_item(WrittenRules& rules, const Item& item) {
  const std::size_t count = item.entries.size();
  rules.set_dimensions(count);
  const auto varies = [](const Entry& entry) {
    return entry.last.empty() && has_names(entry.first);
  };
  const bool is_family = !item.condition.empty() || std::ranges::any_of(item.entries, varies);
  std::array<i128, WrittenRules::kMostDimensions> first{};
  std::array<i128, WrittenRules::kMostDimensions> last{};
  i128 choices = 1;
  for (std::size_t axis = 0; axis < count; ++axis) {
    const Entry& entry = item.entries[axis];
    if (varies(entry)) continue;
    first[axis] = constant_entry(entry.first);
    last[axis] = entry.last.empty() ? first[axis] : constant_entry(entry.last);
    if (first[axis] > last[axis])
      throw BadExpression("has a range that is reversed; put the smaller end first");
    if ((choices *= last[axis] - first[axis] + 1) > (is_family ? 1 << 10 : 1 << 20)) {
      throw BadExpression(
          "has ranges past the limit of 2^20 moves, or 2^10 families; write them as (k : k<=N)");
    }
  }
  for (auto move = first; choices-- > 0;) {
    if (is_family) {
      std::vector<Expression> entries;
      for (const Entry& entry : item.entries) {
        const ExpressionNode number{Operation::kNumber, 1, to_long(move[entries.size()])};
        entries.push_back(varies(entry) ? entry.first : Expression{number});
      }
      add_moves(rules, family_of(item.text, entries, item.condition));
    } else if (move == decltype(move){}) {
      throw BadExpression("has the zero move, with which play need not end; remove it");
    } else {
      rules.add(std::span(move).first(count));
    }
    for (std::size_t axis = 0; axis < count && ++move[axis] > last[axis]; ++axis)
      move[axis] = first[axis];
  }
}

// Checkpoints and the rows of a census hold this text, so its form must not change.
std::string spelling_of(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) {
    const bool needs_brackets = !item.condition.empty() || item.text.find(',') < item.text.size();
    text += needs_brackets ? '(' + item.text + ")," : item.text + ',';
  }
  text.pop_back();
  return lower_case(text);
}

WrittenRules rules_of_list(std::string_view text, const GameContext& context) {
  const Grammar grammar{
      .source = context.source,
      .has_names = true,
      .is_word = [](const std::string& name) { return is_listed(name, kSubtractionGameNames); },
      .value_of =
          [&](const std::string& name) {
            const auto value = context.parameter ? context.parameter(name) : std::nullopt;
            if (!value && !is_variable(name)) refuse_name(name, context.allows_other_games);
            return value;
          }};
  WrittenRules rules;
  std::vector<Item> items;
  try {
    if (context.allows_other_games && is_octal_code(text))
      throw BadExpression(
          fmt::format("has a decimal point; for the octal game, write octal:{}", text));
    items = parse_list(text, grammar);
    for (const Item& item : items) {
      if (item.word.empty()) {
        add_item(rules, item);
      } else {
        add_moves(rules, named_game(item));
      }
    }
    MoveSet& game = rules.subtractions;
    if (game.finite() && game.moves.empty() && rules.signed_rules.empty())
      throw BadExpression("has no move that meets its condition");
    if (!game.finite()) game.text = spelling_of(items);
  } catch (const BadExpression& error) {
    // A member of a census is shown with the values of its parameters.
    const bool shows_values = context.parameter && !items.empty();
    throw Refusal(fmt::format("the game {} {}", in_quotes(shows_values ? spelling_of(items) : text),
                              error.what()));
  }
  return rules;
}

WrittenRules rules_of_arrow(std::string_view text, const GameContext& context) {
  WrittenRules none{.subtractions = {},
                    .signed_rules = {},
                    .on_positions = parse_position_rule(text, context.parameter)};
  WrittenRules rules = none;
  // A rule may pass over a zero move or a fraction, which a list of moves may not have.
  try {
    for (const PositionRule::Option& option : none.on_positions->options) {
      const std::optional<Item> move = as_move(*none.on_positions, option);
      if (!move) return none;
      add_item(rules, *move);
    }
  } catch (const BadExpression&) {
    return none;
  } catch (const Refusal&) {
    return none;
  }
  MoveSet& game = rules.subtractions;
  if (game.finite()) return game.moves.empty() && rules.signed_rules.empty() ? none : rules;
  game.text = none.on_positions->text;
  const bool is_plain = std::ranges::all_of(game.general, &GeneralFamily::has_only_moves);
  return is_plain && rules.signed_rules.empty() ? rules : none;
}

}  // namespace

void WrittenRules::set_dimensions(std::size_t count) {
  std::size_t& dimensions = subtractions.dimensions;
  if (count > kMostDimensions) {
    throw BadExpression(fmt::format("has {} dimensions; the limit is {}, or {} for a lattice game",
                                    count, kMaxDimensions, kMostDimensions));
  }
  if (dimensions != 0 && dimensions != count) {
    throw BadExpression(fmt::format("mixes dimensions: a move has {}, and the move before it {}",
                                    count, dimensions));
  }
  dimensions = count;
}

void WrittenRules::add(std::span<const i128> move) {
  set_dimensions(move.size());
  if (move.size() > kMaxDimensions || std::ranges::min(move) < 0) {
    if (signed_rules.size() == 1 << 20)
      throw BadExpression("has too many rules for a lattice game");
    constexpr i128 kCap = FiniteRules::kCap;
    std::vector<i64>& rule = signed_rules.emplace_back();
    for (const i128 entry : move) rule.push_back(static_cast<i64>(std::clamp(entry, -kCap, kCap)));
    return;
  }
  std::vector<Point>& moves = subtractions.moves;
  if (moves.size() >= 1 << 16 && std::has_single_bit(moves.size())) {
    require_memory(3.0 * sizeof(Point) * static_cast<double>(moves.size()), "the list of moves",
                   "use fewer moves");
  }
  std::ranges::transform(move, moves.emplace_back().begin(),
                         [](i128 entry) { return static_cast<u64>(entry); });
}

WrittenRules parse_rules(std::string_view text, const GameContext& context) {
  constexpr std::string_view kTerms = "terms:";
  const bool may_name_file = context.source == Grammar::Source::kOption && !context.parameter;
  WrittenRules rules;
  if (may_name_file && text.starts_with('@')) {
    rules = read_move_file(std::string(text.substr(1)));
  } else if (may_name_file && text.starts_with(kTerms)) {
    rules = read_terms_file(std::string(text.substr(kTerms.size())));
  } else {
    rules = is_rule(text) ? rules_of_arrow(text, context) : rules_of_list(text, context);
  }
  rules.subtractions.sort_moves();
  return rules;
}

MoveSet parse_game(std::string_view text, const GameContext& context) {
  WrittenRules rules = parse_rules(text, context);
  if (rules.on_positions && rules.subtractions.dimensions == 0) {
    throw Refusal(fmt::format("the options of the game {} depend on the position", in_quotes(text)),
                  "this needs moves that only subtract");
  }
  if (rules.signed_rules.empty()) return std::move(rules.subtractions);
  if (rules.subtractions.dimensions > kMaxDimensions) {
    throw Refusal(fmt::format("the game {} has {} dimensions; the limit is {}", in_quotes(text),
                              rules.subtractions.dimensions, kMaxDimensions));
  }
  throw Refusal(fmt::format("the game {} has a negative entry, which only a lattice game may",
                            in_quotes(text)),
                "this needs moves that only subtract");
}

LongPoint parse_long_box(std::string_view text, std::size_t dimensions, const mpz_class& longest) {
  LongPoint sizes = parse_sizes(text, "`size`", longest);
  if (sizes.size() == 1) sizes.assign(dimensions, mpz_class(sizes[0]));
  if (sizes.size() != dimensions) {
    throw Refusal(fmt::format("`size` {} has {} dimensions, and the game has {}", in_quotes(text),
                              sizes.size(), dimensions),
                  "give one side for each heap");
  }
  return sizes;
}

}  // namespace nimbit
