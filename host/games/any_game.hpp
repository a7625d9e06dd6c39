// Every kind of game that nimbit knows, from its notation to its table.
#pragma once

#include <variant>

#include "host/cells/stream.hpp"
#include "host/heaps/rules.hpp"
#include "host/lattice/game.hpp"
#include "host/subtraction/fill/table.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {

// GAME, and the values of the options that complete it.
struct GameText {
  std::string game;
  bool misere = false;
  std::optional<std::string> defeated{};
  std::optional<std::string> max_heap{};
};

struct AnyGame {
  std::variant<MoveSet, HeapRules, lattice::Game> rules;
  bool misere = false;
  std::optional<HeapRules> heaps{};  // that --max-heap made a lattice game of
  std::vector<std::string> notes{};  // for the user, on how a file was read

  [[nodiscard]] std::size_t dimensions() const;

  // A Refusal for infinitely many moves, and for heaps of unbounded size.
  [[nodiscard]] lattice::Game as_lattice() const;

  // `notes`, and one on what congruence and the quotient mean for this game, if that is not what
  // they usually mean.
  [[nodiscard]] std::vector<std::string> notes_on_sums() const;

  // What the reference spends on a cell of this box, in options looked at.
  [[nodiscard]] double reference_effort(const std::vector<u64>& sizes) const;

  // Whether table() can take a journal.
  [[nodiscard]] bool is_resumable() const;

  // With a journal, a finite game's moves are listed, however many they are.
  [[nodiscard]] CellStream table(const std::vector<u64>& sizes, bool grundy,
                                 const TableOptions& options) const;
};

// Bad text is a Refusal that names the cause.
AnyGame parse_any_game(const GameText& text, const Warn& warn = ignore_warning);

}  // namespace nimbit
