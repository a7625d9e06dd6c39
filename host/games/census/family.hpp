// The games of a census, numbered from 0: all sets of some kind, a game with parameters, or a list.
#pragma once

#include <memory>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/games/rules/move_set.hpp"
#include "host/io/row_format.hpp"
#include "host/rows/parameters.hpp"
#include "kernels/census/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestCensusMove = 1 << 16;
inline constexpr u64 kMostCensusMoves = 64;

// Any thread may call the functions.
class GameFamily {
 public:
  virtual ~GameFamily() = default;

  // Throws a Refusal for a bad member, such as one with the zero move.
  [[nodiscard]] virtual MoveSet game(u64 index) const = 0;

  // The game in normal form and without spaces, such as "2,5,7" or "(1,3),(2,1)".
  [[nodiscard]] virtual std::string name(u64 index) const;

  // It writes name(key - 1), and refers to the family.
  [[nodiscard]] virtual Labeller labeller() const {
    return [this](u64 key, Text& text) { text.append(name(key - 1)); };
  }

  // For messages: "the game 2,5,7", "at a = 0, b = 3", or a line of a file.
  [[nodiscard]] virtual std::string place(u64 index) const { return "the game " + name(index); }

  u64 count = 0;
  std::size_t heaps = 1;             // of the first game
  std::string description;           // stands for the games in the job's identity
  Parameters parameters;             // each game has the combination with its index
  u64 largest_entry = u64{1} << 60;  // of any move; a guess, unless the family is of all sets
  std::vector<std::string> notes;    // for the user, on how a file was read

  // If it is a range of the ranks of one-heap sets, the kernels can make its games themselves.
  std::optional<CensusJob> ranked;
};

struct AllSets {
  Range largest;  // entry
  u64 moves = 0;  // 0 for any number
  u64 heaps = 1;
  bool symmetric = false;  // n - a is a move with each move a below the largest, n
};

// All three throw a Refusal for bad text, or past a limit.
std::unique_ptr<GameFamily> all_sets(AllSets sets);
std::unique_ptr<GameFamily> games_of_file(const std::string& path);

// `ranges` is such as "a=1..30,b=a+1..30".
std::unique_ptr<GameFamily> games_with_parameters(std::string_view game, std::string_view ranges);

std::string name_of(const MoveSet& game);

}  // namespace nimbit
