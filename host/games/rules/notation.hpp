// Move sets as users write them: 1,3,4 or "(2,1) (k,0)" or squares or @FILE.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "host/base/errors.hpp"
#include "host/base/parser.hpp"
#include "host/games/rules/move_set.hpp"
#include "host/games/rules/position_rule.hpp"

namespace nimbit {

// A game's moves as they were written. Only a lattice game has `signed_rules`.
struct WrittenRules {
  static constexpr std::size_t kMostDimensions = 16;

  MoveSet subtractions;           // its `dimensions` also hold for signed_rules
  std::vector<Vec> signed_rules;  // with a negative entry, or over kMaxDimensions

  // Set if the game was written as POSITION -> OPTIONS. The two members above then have its moves
  // if it does nothing but subtract them, and otherwise have none and no dimensions.
  std::optional<PositionRule> on_positions{};

  // Both throw BadExpression: for another dimension than that of the moves before, or past a limit.
  void set_dimensions(std::size_t count);
  void add(std::span<const i128> move);
};

struct GameContext {
  Grammar::Source source = Grammar::Source::kOption;
  bool allows_other_games = false;  // so that a message may advise a heap game or a lattice game

  // The value of a parameter of a census, or none if the name is no parameter.
  std::function<std::optional<u64>(const std::string& name)> parameter{};
};

// Bad text is a Refusal that names the cause. Only the text of an option may name a file.
WrittenRules parse_rules(std::string_view text, const GameContext& context);

// As parse_rules(), but it takes only a subtraction game.
MoveSet parse_game(std::string_view text, const GameContext& context = {});

// One number stands for a square or a cube.
LongPoint parse_long_box(std::string_view text, std::size_t dimensions, const mpz_class& longest);

// Parses a box that is small enough to be filled.
inline std::vector<u64> parse_box(std::string_view text, std::size_t dimensions) {
  return short_sides(parse_long_box(text, dimensions, kMostCells));
}

// Reads one move from each row.
WrittenRules read_move_file(const std::string& path);

// The terms of a b-file, as the first moves of a game on one heap.
WrittenRules read_terms_file(const std::string& path);

}  // namespace nimbit
