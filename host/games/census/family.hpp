// The games of a census, numbered from 0: all sets or codes of some kind, a game with parameters,
// or a list.
#pragma once

#include <memory>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/games/any/any_game.hpp"
#include "host/io/row_format.hpp"
#include "host/rows/parameters.hpp"
#include "kernels/census/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestCensusMove = 1 << 16;
inline constexpr u64 kMostCensusMoves = 64;
inline constexpr u64 kMostOctalDigits = 21;

// Any thread may call the functions.
class GameFamily {
 public:
  virtual ~GameFamily() = default;

  // Throws a Refusal for a bad member, such as one with the zero move.
  [[nodiscard]] virtual AnyGame game(u64 index, bool misere) const = 0;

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
  bool has_periods = true;           // the first game is of a kind that has one
  bool has_saltus = false;           // the first game has infinitely many moves on one heap
  bool has_heap_games = false;       // the size of a table limits the search for their periods
  std::string description;           // stands for the games in the job's identity
  Parameters parameters;             // each game has the combination with its index
  u64 largest_entry = u64{1} << 60;  // of any move; a guess, unless the family is of all sets
  std::vector<std::string> notes;    // for the user, on how a file was read

  // If it is a range of the ranks of one-heap sets, the kernels can make its games themselves.
  std::optional<CensusJob> ranked;

 protected:
  void take_as_first(const AnyGame& game);
};

struct AllSets {
  Range largest;  // entry
  u64 moves = 0;  // 0 for any number
  u64 heaps = 1;
  bool symmetric = false;  // n - a is a move with each move a below the largest, n
};

// All four throw a Refusal for bad text, or past a limit.
std::unique_ptr<GameFamily> all_sets(AllSets sets);
std::unique_ptr<GameFamily> all_octal_games(u64 digits);
std::unique_ptr<GameFamily> games_of_file(const std::string& path);

// `ranges` is such as "a=1..30,b=a+1..30".
std::unique_ptr<GameFamily> games_with_parameters(std::string_view game, std::string_view ranges);

std::string name_of(const MoveSet& game);
std::string name_of(const AnyGame& game);

}  // namespace nimbit
