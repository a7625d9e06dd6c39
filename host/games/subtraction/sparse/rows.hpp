// Finds the cells of a few small Grundy values in a game of two heaps, without visiting the others.
//
// If any number may be taken from the second heap, no row has a value twice. A value lies in the
// row's first cell that has no smaller value, and no move to the value. The moves along a ray reach
// it from whole lines of cells, so each value has a set of closed lines for each direction of the
// rays. The search reads 64 lines of each set at once, and leaps over long runs of closed lines.
// Other moves close cells of the row directly, a run of moves at a time.
//
// Where the closed lines form long runs, as in Wythoff's game, a row takes constant time for each
// ray and each run of moves. At worst it takes a step for each 64 cells. A row's value takes 4
// bytes.
#pragma once

#include <span>

#include "host/games/rules/move_set.hpp"
#include "kernels/base/zeroed_array.hpp"

namespace nimbit::sparse {

struct Job {
  u64 rows;
  u64 columns;  // both are below 2^32
  RaysAndRuns moves;
  bool misere;
  u64 values;  // the values below this one are found
};

class Rows {
 public:
  static double bytes(const Job& job);

  explicit Rows(const Job& job);

  // For each row, the column of each value, or Job::columns if the value is not in the box.
  [[nodiscard]] std::span<u32> table() const { return {table_.data(), job_.rows * job_.values}; }
  [[nodiscard]] u64 done() const { return row_; }  // the rows that are in the table

  // Finds the next rows up to `end_row`, or as many of them as take some milliseconds.
  void advance(u64 end_row);

  // Takes the rows up to `end_row` on trust, once the caller has put them in the table.
  void assume(u64 end_row);

 private:
  // The lines with the step (dx,dy). Value v and column y of the current row are on the line
  // origin + v * lines + y. The rows of one residue modulo dx share `pitch` lines.
  struct Direction {
    u64 dx;
    u64 dy;
    u64 pitch;
    u64 lines;
    u64 origin;
    u64 residue = 0;
    std::vector<std::pair<u64, u64>> first_moves{};  // of its rays
  };

  // The moves (dx,y), for first <= y < end.
  struct Run {
    u64 dx;
    u64 first;
    u64 end;
  };

  static std::vector<Direction> directions_of(const Job& job);

  u64 lay_out_sets();
  void close_lines(u64 value);
  u64 past_closed_words(u64 line);
  void close_cells(u64 value);
  u64 first_open(u64 value);
  void next_row();

  const Job& job_;
  std::vector<Direction> directions_;
  u64 line_words_;
  std::vector<Run> runs_;
  u64 terminal_rows_;  // in misere play, the first cells of this many rows have no move
  ZeroedArray<u32> table_;
  ZeroedArray<u64> closed_lines_;
  ZeroedArray<u32> leaps_;  // from each word of closed_lines_ on, at least this many words are full
  ZeroedArray<u64> closed_cells_;
  std::vector<std::pair<u64, u64>> closed_spans_;  // the columns that are set in closed_cells_
  ZeroedArray<u64> taken_;                         // the cells of the row that have a value
  u64 row_ = 0;
  u64 work_ = 0;  // of this call of advance(), in steps of about a nanosecond
};

}  // namespace nimbit::sparse
