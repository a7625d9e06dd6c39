// A subtraction game's table, one cell at a time from its options.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nimbit::reference {

// Cells are numbered in C order. A cell's value is its Grundy value, or 1 for a P-position.
class Game {
 public:
  using Position = std::vector<std::uint64_t>;

  Game(Position sizes, const std::vector<Position>& moves, bool grundy, bool misere);

  [[nodiscard]] bool grundy() const { return grundy_; }

  // How many cells back the furthest option lies.
  [[nodiscard]] std::uint64_t reach() const;

  [[nodiscard]] Position position(std::uint64_t cell) const;
  void advance(Position& position) const;

  // Replaces `options` with the cells that one move leads to from `cell`, which is at `position`.
  void list_options(std::uint64_t cell, const Position& position,
                    std::vector<std::uint64_t>& options) const;

  [[nodiscard]] std::uint32_t value(std::span<const std::uint32_t> option_values) const;

 private:
  struct Move {
    Position amounts;
    std::uint64_t cells_back;
  };

  Position sizes_;
  std::vector<Move> moves_;
  bool grundy_;
  bool misere_;
};

// Yields the values of all cells in order, and keeps only those that a move can still reach.
class Table {
 public:
  explicit Table(const Game& game);

  static double bytes(const Game& game) { return 4.0 * static_cast<double>(game.reach() + 1); }

  std::uint32_t next();

 private:
  const Game& game_;
  std::vector<std::uint32_t> recent_;
  std::uint64_t cell_ = 0;
  Game::Position position_;
  std::vector<std::uint64_t> options_;
  std::vector<std::uint32_t> option_values_;
};

struct Tally {
  std::uint64_t p_positions = 0;
  std::uint64_t sum = 0;  // of Grundy values
  std::uint64_t max = 0;

  void add(const Game& game, std::uint32_t value);
};

}  // namespace nimbit::reference
