// The kernels of a census. Each round gives every pending game a budget, and lists the games that
// outlast it. So the lanes of a warp have like amounts of work, and no launch runs long.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/grundy_window.hpp"
#include "kernels/census/move_sets.hpp"
#include "kernels/census/wide_game.hpp"
#include "kernels/device/compiler.cuh"

namespace nimbit::cuda {

// The games of one launch. A game's place is its index in the chunk: its rank less first_rank.
struct CensusBatch {
  u64 first_rank;
  Ranking ranking;  // of the chunk, with its binomials in the device's memory
  Play play;
  u32 budget;                     // in jumps or in words of positions
  DeviceSpan<const u32> pending;  // places; if empty, all of them in order
  u32 begin = 0;                  // in `pending`
  u32 end = 0;

  DeviceSpan<Cycle> rows;
  DeviceSpan<u32> unsolved;        // places, in no order
  DeviceSpan<u32> unsolved_count;  // one number

  // The i-th pending place, clamped to the chunk in case a device fault has corrupted the list.
  [[nodiscard]] NIMBIT_HD u32 place(u32 i) const {
    return pending.empty() ? i : lesser(pending[i], static_cast<u32>(rows.size() - 1));
  }
};

__device__ inline void report(const CensusBatch& batch, u32 place, Cycle cycle) {
  batch.rows[place] = cycle;
  if (cycle.period == 0) batch.unsolved[atomicAdd(&batch.unsolved_count[0], 1U)] = place;
}

// `key` has a value in its high half, and the complement of a place in its low half. So the largest
// key is the first maximum.
struct ColumnTotal {
  AtomicWord sum;
  AtomicWord key;

  NIMBIT_HD void add(u32 value, u64 place) {
    sum += value;
    key = greater<AtomicWord>(key, u64{value} << 32 | (kMaxU32 - place));
  }
};

// Of the games that are solved. A whole warp has to call publish().
struct CycleTotals {
  ColumnTotal period;
  ColumnTotal preperiod;
  AtomicWord solved;

  NIMBIT_HD void add(Cycle cycle, u64 place) {
    if (cycle.period == 0) return;
    period.add(cycle.period, place);
    preperiod.add(cycle.preperiod, place);
    ++solved;
  }

  __device__ void publish(DeviceSpan<AtomicWord> out) {
    add_for_warp(out[0], period.sum);
    raise_for_warp(out[1], period.key);
    add_for_warp(out[2], preperiod.sum);
    raise_for_warp(out[3], preperiod.key);
    add_for_warp(out[4], solved);
  }
};

inline constexpr u64 kTotalWords = sizeof(CycleTotals) / sizeof(AtomicWord);

// Each lane keeps a history of `words` words in `scratch`.
// The lanes of a warp interleave their words, so that an access by all of them is one transaction.
template <class Word>
__device__ Word* lane_scratch(DeviceSpan<u64> scratch, u64 words) {
  const u64 lane = item_index();
  return reinterpret_cast<Word*>(scratch.data()) + lane / kWarp * kWarp * words + lane % kWarp;
}

// Goes from one P-position to the next.
template <class Word>
struct Jumper {
  Word blocked;  // the coming positions that have a move to a P-position
  u32 position;  // the one after the last P-position, which bit 0 stands for

  __device__ void jump(Word moves) {
    // A population count takes half as many slow instructions as finding the lowest zero.
    const u32 length = count_ones(blocked ^ (blocked + 1));
    position += length;
    blocked = blocked >> length | moves;
  }
};

// Solves the game if its state after `budget` jumps comes again within as many more.
template <class Word>
__device__ Cycle outcome_cycle(Word moves, bool misere, u32 budget) {
  const Jumper<Word> start{.blocked = misere ? moves ^ (moves - 1) : 0, .position = 0};
  Jumper<Word> mark = start;
  for (u32 i = 0; i < budget; ++i) mark.jump(moves);
  // `ahead` keeps step with the search, and so ends one cycle from the start.
  Jumper<Word> search = mark;
  Jumper<Word> ahead = start;
  u32 left = budget;
  do {
    search.jump(moves);
    ahead.jump(moves);
  } while (search.blocked != mark.blocked && --left > 0);
  if (left == 0) return {.period = 0, .preperiod = 0};

  // The last time that the two walkers' P-positions do not differ by the period, the unmatched one
  // is the last exception to the period, and so gives the preperiod.
  const u32 period = search.position - mark.position;
  Jumper<Word> behind{.blocked = start.blocked, .position = period};
  u32 settled = period;
  while (behind.blocked != ahead.blocked) {
    if (behind.position != ahead.position) settled = greater(behind.position, ahead.position);
    behind.jump(moves);
    ahead.jump(moves);
  }
  return {period, settled - period};
}

// Finds the outcome cycles of games whose state fits a word, and adds up those that it solves. It
// needs no scratch memory. A lane that has finished one game takes another.
template <class Word>
__global__ void jump_games(CensusBatch batch, u32 lanes, DeviceSpan<AtomicWord> out) {
  CycleTotals totals{};
  for (auto i = static_cast<u32>(batch.begin + item_index()); i < batch.end; i += lanes) {
    const u32 place = batch.place(i);
    const auto moves = static_cast<Word>(batch.ranking.mask(batch.first_rank + place));
    const Cycle cycle = outcome_cycle(moves, batch.play.misere, batch.budget);
    report(batch, place, cycle);
    totals.add(cycle, place);
  }
  totals.publish(out);
}

// One thread's game. Unrolling makes every array index a constant, so all stays in registers.
template <class Word>
struct GrundyLane {
  using Window = GrundyWindow<Word>;

  Word options;
  Word digits[Window::kDigits];
  Word mark[Window::kDigits];

  __device__ void begin(u64 mask, bool misere) {
    options = Window::options(mask);
    NIMBIT_UNROLL
    for (u32 d = 0; d < Window::kDigits; ++d) digits[d] = mark[d] = Window::start(mask, misere);
  }

  __device__ void set_mark() {
    NIMBIT_UNROLL
    for (u32 d = 0; d < Window::kDigits; ++d) mark[d] = digits[d];
  }

  // The mex of the next position's options. It tests four values at a time.
  [[nodiscard]] __device__ u32 mex() const {
    u32 value = 0;
    NIMBIT_UNROLL
    for (u32 group = 0; group < Window::kBits / 4; ++group) {
      Word members = options;
      NIMBIT_UNROLL
      for (u32 d = 2; d < Window::kDigits; ++d) {
        members &= (group >> (d - 2) & 1) != 0 ? digits[d] : ~digits[d];
      }
      value = 4 * group + 4;
      if ((members & digits[1] & digits[0]) == 0) value = 4 * group + 3;
      if ((members & digits[1] & ~digits[0]) == 0) value = 4 * group + 2;
      if ((members & ~digits[1] & digits[0]) == 0) value = 4 * group + 1;
      if ((members & ~digits[1] & ~digits[0]) == 0) value = 4 * group;
      if (value < 4 * group + 4) break;
    }
    return value;
  }

  // Computes a word of positions. Returns how many came before the first match with the mark.
  __device__ u32 advance(Word deciding) {
    u32 misses = Window::kBits;
    for (u32 step = 0; step < Window::kBits; ++step) {
      const u32 value = mex();
      Word changed = 0;
      NIMBIT_UNROLL
      for (u32 d = 0; d < Window::kDigits; ++d) {
        digits[d] = digits[d] >> 1 | Word{value >> d} << (Window::kBits - 1);
        changed |= digits[d] ^ mark[d];
      }
      if ((changed & deciding) == 0) misses = lesser(misses, step);
    }
    return misses;
  }
};

// Games differ widely in length, so after every word a lane that is done takes the next game. The
// vote brings the warp together again for the next word, where nearly all the time goes.
template <class Word>
__global__ void slide_windows(CensusBatch batch, DeviceSpan<u64> scratch, DeviceSpan<u32> counter) {
  using Window = GrundyWindow<Word>;
  Word* const history = lane_scratch<Word>(scratch, Window::words(batch.budget));
  GrundyLane<Word> lane{};
  Window window;
  u32 place = 0;
  const auto take_game = [&] {
    const u32 i = batch.begin + atomicAdd(&counter[0], 1U);
    if (i >= batch.end) return false;
    place = batch.place(i);
    lane.begin(batch.ranking.mask(batch.first_rank + place), batch.play.misere);
    window = {};
    return true;
  };
  for (bool busy = take_game(); __any_sync(kAllLanes, busy ? 1 : 0) != 0;) {
    if (!busy) continue;
    const u32 misses = lane.advance(Window::deciding(batch.ranking.largest));
    const Cycle cycle = window.template append<kWarp>(history, lane.digits, 1, misses);
    if (cycle.period != 0 || window.filled == batch.budget) {
      report(batch, place, cycle);
      busy = take_game();
    } else if (window.move_mark()) {
      lane.set_mark();
    }
  }
}

// Neighbouring sets share all but their least move, so a warp reads its histories in step.
static __global__ void fill_wide_games(CensusBatch batch, u32 lanes, DeviceSpan<u64> scratch) {
  u64* const own =
      lane_scratch<u64>(scratch, wide_game_words(batch.ranking, batch.play.grundy, batch.budget));
  for (auto i = static_cast<u32>(batch.begin + item_index()); i < batch.end; i += lanes) {
    const u32 place = batch.place(i);
    WideGame<kWarp> game(batch.ranking, batch.first_rank + place, batch.play.grundy,
                         batch.play.misere, own);
    report(batch, place, game.solve(batch.budget));
  }
}

}  // namespace nimbit::cuda
