// What a census asks about its games. The inputs of its expressions are the facts, and then the
// parameters.
#pragma once

#include "host/games/census/facts.hpp"

namespace nimbit {

struct CensusQuestion : RowQuestion {
  // Reads the texts of `stat` and `where`. Bad text is a Refusal. A condition that has only
  // parameters is tested before a game is built.
  CensusQuestion(std::shared_ptr<const GameFamily> games, FactJob options,
                 std::string_view statistics, const std::optional<std::string>& where = {});

  // Whether it asks only for the periods and preperiods of ranked sets, with no filter.
  [[nodiscard]] bool is_plain() const;

  // Lists the games of these keys that pass the early filter, with their parameters.
  void list_games(Window keys, FactColumns& found) const;

  // Throws a Mismatch unless the game with this key is in `found` and `rows` as it should be.
  // Returns its place in `found`, if any.
  [[nodiscard]] std::optional<std::size_t> check(const FactColumns& found, const Rows& rows,
                                                 u64 key) const;

  std::shared_ptr<const GameFamily> family;
  FactJob facts;
};

}  // namespace nimbit
