// The totals and the star iterates of a game of one or two heaps, in a box that fits a few bitmaps.
//
// The cells of one Grundy value are found in one pass, in C order: a cell that has no value yet
// gets this one, unless it is *blocked*, which means that it has a move to an earlier such cell.
// Each word of new cells at once blocks all the cells that can move to it. That costs the same for
// each row of the move bitmap, so lanes share those rows, and it suits the dense move sets of the
// star operator as well as a few moves.
#pragma once

#include <memory>
#include <span>

#include "kernels/base/integers.hpp"

namespace nimbit {

struct SmallTables {
  static constexpr u64 kBitmaps = 3;
  static constexpr u64 kMostWords = 2048;  // of a bitmap; all three fit in shared memory

  u32 rows;
  u32 columns;
  bool misere = false;
  bool grundy = false;
  bool star = false;

  static bool fit(u64 rows, u64 columns) {
    return u128{rows} * divide_up(columns, 64) <= kMostWords;
  }
  [[nodiscard]] NIMBIT_HD u32 width() const { return (columns + 63) / 64; }  // in words
};

struct SmallResult {
  u32 p_positions;
  u32 grundy_max;
  u64 grundy_sum;
  u32 star_steps;
  u32 star_moves;
};

// Word w of row x lies at w * stride + x, so that lanes with consecutive rows read consecutive
// words.
struct Bitmap {
  u64* words;
  u32 stride;

  [[nodiscard]] NIMBIT_HD u64& at(u32 x, u32 w) const { return words[w * stride + x]; }
};

// The cells `taken` of word w of row x, and the moves that lead to them.
struct Blocking {
  Bitmap moves;
  Bitmap blocked;
  u32 x;
  u32 w;
  u64 taken;
  u32 rows;   // of moves that may be set, and that stay in the box
  u32 words;  // in each row of moves, that may be set and that stay in the box
  u32 width;

  // Blocks the cells that the moves in row dx lead from.
  NIMBIT_HD void apply(u32 dx) const {
    for (u32 dw = 0; dw < words; ++dw) {
      u64 low = 0;
      u64 high = 0;
      for (u64 left = moves.at(dx, dw); left != 0; left &= left - 1) {
        low |= taken << lowest_bit(left);
        high |= taken >> 1 >> (63 - lowest_bit(left));
      }
      blocked.at(x + dx, w + dw) |= low;
      if (w + dw + 1 < width) blocked.at(x + dx, w + dw + 1) |= high;
    }
  }
};

// A Team is the threads that share one game. It has member() and size(), a barrier sync(), and
// block(Blocking). Every member follows each pass itself, so they need no other exchange.
template <class Team>
class SmallTable {
 public:
  // `memory` holds the bitmaps, each of stride * width words.
  NIMBIT_HD SmallTable(SmallTables job, u64* memory, u32 stride)
      : job_(job),
        size_(stride * job.width()),
        moves_{memory, stride},
        other_{memory + size_, stride},
        blocked_{memory + 2 * u64{size_}, stride} {}

  // Each move is given as the number of its cell.
  NIMBIT_HD SmallResult solve(const u32* moves, u32 count) {
    clear(moves_);
    clear(other_);
    for (u32 i = 0; i < count; ++i) {
      const u32 x = moves[i] / job_.columns;
      const u32 y = moves[i] % job_.columns;
      reach_.include(x, y / 64);
      if (Team::member() == 0) moves_.at(x, y / 64) |= u64{1} << y % 64;
    }
    SmallResult result{};
    u32 left = job_.rows * job_.columns;
    for (u32 value = 0; value == 0 || (job_.grundy && left > 0); ++value) {
      const u32 cells = pass(job_.misere && value == 0, false).cells;
      if (value == 0) result.p_positions = cells;
      result.grundy_max = value;
      result.grundy_sum += u64{value} * cells;
      left -= cells;
    }
    if (job_.star) iterate(result);
    return result;
  }

 private:
  struct Reach {
    u32 rows = 0;
    u32 words = 0;

    NIMBIT_HD void include(u32 x, u32 w) { *this = {greater(rows, x + 1), greater(words, w + 1)}; }
  };

  struct Pass {
    u32 cells = 0;
    bool recurs = true;  // whether the cells found equal an earlier iterate
    Reach reach{};
  };

  NIMBIT_HD void clear(Bitmap bitmap) const {
    Team::sync();
    for (u32 i = Team::member(); i < size_; i += Team::size()) bitmap.words[i] = 0;
    Team::sync();
  }

  // Misere play has settled when an iterate recurs at once, and normal play when an even one does
  // after two steps. Until it is overwritten, other_ holds the iterate before the last.
  NIMBIT_HD void iterate(SmallResult& result) {
    for (u32 made = 1;; ++made) {
      const Pass next = pass(job_.misere, true);
      const Bitmap old = moves_;
      moves_ = other_;
      other_ = old;
      reach_ = next.reach;
      if (!next.recurs || (!job_.misere && made % 2 == 1)) continue;
      result.star_steps = made - (job_.misere ? 1 : 2);
      result.star_moves = next.cells;
      return;
    }
  }

  // The least column of a move in row x, if that is below `least`.
  [[nodiscard]] NIMBIT_HD u32 least_column(u32 x, u32 least) const {
    for (u32 w = 0; x < reach_.rows && w < reach_.words && 64 * w < least; ++w) {
      if (moves_.at(x, w) != 0) return lesser(least, 64 * w + lowest_bit(moves_.at(x, w)));
    }
    return least;
  }

  // For the star operator, other_ becomes the cells found, without the origin. Otherwise it has the
  // cells that already have a value, and gains these.
  NIMBIT_HD Pass pass(bool skips_terminal, bool for_star) {
    clear(blocked_);
    Pass found;
    const u64 near_moves = moves_.at(0, 0) | 1;
    for (u32 x = 0, playable = skips_terminal ? job_.columns : 0; x < job_.rows; ++x) {
      playable = least_column(x, playable);
      for (u32 w = 0; w < job_.width(); ++w) {
        const u64 old = other_.at(x, w);
        u64 open = ~blocked_.at(x, w) & ~(for_star ? 0 : old) & low_bits(job_.columns - 64 * w) &
                   ~low_bits(minus_or_zero(playable, u64{64} * w));
        u64 taken = 0;
        for (; open != 0; open &= ~(near_moves << lowest_bit(open))) taken |= open & (0 - open);
        const u64 kept = for_star && x + w == 0 ? taken & ~u64{1} : taken;
        found.cells += count_ones(kept);
        found.recurs = found.recurs && kept == (job_.misere ? moves_.at(x, w) : old);
        if (kept != 0) found.reach.include(x, w);
        Team::sync();
        if (Team::member() == 0) other_.at(x, w) = for_star ? kept : old | kept;
        if (taken != 0) {
          Team::block({moves_, blocked_, x, w, taken, lesser(reach_.rows, job_.rows - x),
                       lesser(reach_.words, job_.width() - w), job_.width()});
        }
        Team::sync();
      }
    }
    return found;
  }

  SmallTables job_;
  u32 size_;
  Bitmap moves_;
  Bitmap other_;
  Bitmap blocked_;
  Reach reach_;  // of moves_
};

// One thread's workspace. This class solves on the CPU.
class SmallTableEngine {
 public:
  virtual ~SmallTableEngine() = default;

  // Game i has the moves from starts[i] to starts[i + 1] - 1.
  virtual void solve(SmallTables job, std::span<const u32> starts, std::span<const u32> moves,
                     std::span<SmallResult> out);
};

namespace cuda {
std::unique_ptr<SmallTableEngine> make_small_table_engine();
}  // namespace cuda

}  // namespace nimbit
