// Tables of games. A position is a size for each heap. It is a P-position if the player to move
// loses, and its Grundy value is the least number that is the value of none of its options.
//
//   nimbit::fill_table({"wythoff"}, {100, 100}, nimbit::Table::Values::kGrundy).at({3, 4})
#pragma once

#include "destination.hpp"
#include "rows.hpp"

namespace nimbit {

struct Game {
  static constexpr unsigned kLargestMaxHeap = 16;

  std::string rules;       // "2,5,7", "(2,1) (1,3)", "wythoff", "mark:3", "@FILE", ...
  bool misere = false;     // the player who cannot move wins
  std::string defeated{};  // positions that are off the board, such as "(0,0) (1,0)"
  unsigned max_heap = 0;   // positions count the heaps of each size up to this; 0 for no bound
};

struct NIMBIT_API Table {
  enum class Values : std::uint8_t { kOutcomes, kGrundy };  // an outcome is 1 for a P-position

  std::vector<std::uint64_t> sizes;
  std::vector<std::uint32_t> cells;  // in C order
  Report report{};

  // Throws std::out_of_range for a position outside the box.
  [[nodiscard]] std::uint32_t at(const std::vector<std::uint64_t>& position) const;
};

// There is a size for each heap. The table has to fit in memory.
NIMBIT_API Table fill_table(const Game& game, const std::vector<std::uint64_t>& sizes,
                            Table::Values values = Table::Values::kOutcomes,
                            const Settings& settings = {});

// A table of any size, or a part of one.
struct GameTable {
  Game game;
  Option size;  // 1000 for each side, or "4096x2048"; a side may be as long as "10^1000"
  bool grundy = false;
  Option slice{};   // "z=5" keeps those cells, and drops that axis
  Option window{};  // "X0..X1,Y0..Y1"
  Option every{};   // keeps each N-th cell along each axis
  Option line{};    // "X,Y:DX,DY" keeps the cells (X,Y) + k (DX,DY)

  // These three are for write().
  Filter keep{};
  bool packed = false;   // npy with eight outcomes to a byte
  bool summary = false;  // the totals instead of the cells

  Option value{};  // with `grundy`: a cell is 1 if it has this Grundy value, and else 0

  // "blocks" computes equal blocks of cells only once, and serves tables of any size for most
  // subtraction games of up to three heaps. "fill" computes every cell. "auto" tries blocks first.
  Option method{};

  // The seconds after which an Error of kind kUndecided says how far the job came. Without it,
  // blocks get 30 seconds, and a fill takes as long as it needs.
  Option budget{};

  // For write(), and a game of one heap: rows of a heap and its genus, such as "5 4^146".
  bool genus = false;

  // With either of these, the table is rows: the coordinates of a cell, and then expressions in
  // them, outcome and grundy, such as "grundy,x+y". By default that is what the cell holds.
  Option statistics{};
  Question question{};

  [[nodiscard]] bool makes_rows() const {
    return statistics || question.where || question.limit || question.histogram ||
           question.count_at || question.offset || question.by;
  }
};

// Consecutive cells in C order.
struct Cells {
  std::vector<std::uint64_t> sizes;  // of all that is streamed
  std::uint64_t first = 0;           // how many cells came before these
  std::vector<std::uint32_t> values{};
};

NIMBIT_API Report stream(const GameTable& job, const std::function<void(Cells&&)>& take,
                         const Settings& settings = {});

// The rows of the table, whether or not the job asks a question.
NIMBIT_API Report stream(const GameTable& job, const TakeBatch& take,
                         const Settings& settings = {});

// The keys are cells and p_positions, and for Grundy values grundy.sum and grundy.max. With
// `value`, they are cells and with_value. For rows they are count, and for each statistic S: S.sum,
// S.max and S.argmax, which is a position.
//
//   nimbit::summarise(nimbit::GameTable{{"(2,1) (1,3)"}, "10^100"}).at("p_positions")
NIMBIT_API Totals summarise(const GameTable& job, const Settings& settings = {});

NIMBIT_API Report write(const GameTable& job, Destination& destination,
                        const Settings& settings = {});

}  // namespace nimbit
