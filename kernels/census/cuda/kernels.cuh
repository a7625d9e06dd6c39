// The kernels of a census. Each round gives every pending game a budget, and lists the games that
// outlast it. So the lanes of a warp have like amounts of work, and no launch runs long.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/move_sets.hpp"
#include "kernels/device/compiler.cuh"

namespace nimbit::cuda {

// The games of one launch. A game's place is its index in the chunk: its rank less first_rank.
struct CensusBatch {
  u64 first_rank;
  u32 moves;
  u32 largest;  // the largest move of any set in the chunk
  bool grundy;
  bool misere;
  DeviceSpan<const u64> binomials;

  u32 budget;                     // in jumps or in words of positions
  DeviceSpan<const u32> pending;  // places; if empty, all of them in order
  u32 begin;                      // in `pending`
  u32 end;

  DeviceSpan<Cycle> rows;
  DeviceSpan<u32> unsolved;        // places, in no order
  DeviceSpan<u32> unsolved_count;  // one number

  [[nodiscard]] NIMBIT_HD Ranking ranking() const { return {moves, largest, binomials.data()}; }

  // The i-th pending place, clamped to the chunk in case a device fault has corrupted the list.
  [[nodiscard]] NIMBIT_HD u32 place(u32 i) const {
    return pending.empty() ? i : lesser(pending[i], static_cast<u32>(rows.size() - 1));
  }
};

// Finds the outcome cycles of games whose state fits a word. It needs no scratch memory.
void launch_jumps(Stream& stream, const CensusBatch& batch);

// These two share the games among `lanes` threads, a whole number of warps. Each thread keeps a
// history of GrundyWindow::words() or wide_game_words() words in `scratch`.
void launch_grundy_windows(Stream& stream, const CensusBatch& batch, u32 lanes,
                           DeviceSpan<u64> scratch, DeviceSpan<u32> counter);
void launch_wide_games(Stream& stream, const CensusBatch& batch, u32 lanes,
                       DeviceSpan<u64> scratch);

// A sum and a maximum for each column, and the number of rows that have no period.
inline constexpr u64 kTotalWords = 5;

// Totals fewer than 2^32 rows, the first of which has rank `first`. Throws if one is unsolved.
CensusTotals total_rows(Stream& stream, u64 first, DeviceSpan<const Cycle> rows,
                        DeviceSpan<AtomicWord> room);

}  // namespace nimbit::cuda
