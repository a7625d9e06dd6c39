// Games by their definitions, in plain loops, and seeded games to try them on.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "host/games/periodicity/recognition.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/fill/verify.hpp"

namespace nimbit::test {

// The reference's table of these moves, which are cells of the box.
inline std::vector<u32> plain_table(const std::vector<u64>& moves, const std::vector<u64>& box,
                                    Play play) {
  const auto game = reference_game({.sizes = box,
                                    .moves = {},
                                    .play = play,
                                    .move_cells = std::make_shared<std::vector<u64>>(moves)});
  reference::Table table(game);
  std::vector<u32> values(count_cells(box));
  for (u32& value : values) value = table.next();
  return values;
}

inline std::vector<u64> plain_star(const std::vector<u64>& moves, const std::vector<u64>& box,
                                   bool misere) {
  const std::vector<u32> is_p = plain_table(moves, box, {.misere = misere});
  std::vector<u64> cells;
  for (u64 cell = 1; cell < is_p.size(); ++cell) {
    if (is_p[cell] == 1) cells.push_back(cell);
  }
  return cells;
}

inline std::vector<u64> members_in(const periodic::Table& set, const std::vector<u64>& box) {
  std::vector<u64> cells;
  for (u64 cell = 0; cell < count_cells(box); ++cell) {
    if (set.at(position_of(cell, box)) == 1) cells.push_back(cell);
  }
  return cells;
}

// Some single moves and one or two progressions, or all moves but a few.
inline std::string random_periodic_game(std::mt19937& random) {
  const auto below = [&](u32 limit) { return random() % limit; };
  if (below(4) == 0)
    return fmt::format("(k : k!={} && k!={} && k!={})", 1 + below(9), 1 + below(9), 1 + below(9));
  const u64 step = 2 + below(8);
  std::string game = fmt::format("{}k+{}", step, below(12));
  if (below(2) == 0) game += fmt::format(",{}k+{}", step, below(12));
  for (u64 left = below(4); left > 0; --left) game += fmt::format(",{}", 1 + below(12));
  return game;
}

inline std::string random_vectors(std::mt19937& random, std::size_t heaps, u32 largest) {
  std::string game;
  for (u64 left = 1 + random() % 4; left > 0; --left) {
    std::vector<u64> move(heaps);
    for (u64& entry : move) entry = random() % 2 == 0 ? 0 : random() % (largest + 1);
    move[random() % heaps] = 1 + random() % largest;
    game += fmt::format("({}) ", fmt::join(move, ","));
  }
  return game;
}

}  // namespace nimbit::test
