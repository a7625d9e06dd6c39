// Outcome cycles by jumping from one P-position to the next.
//
// A game's state is the mask of the coming positions that have a move to a P-position. Most games
// cycle within a few jumps, so all get the same small budget, with no branch that depends on a
// lane. Those that need more are gathered, and start again with a larger one.
#include <hwy/aligned_allocator.h>

#include <array>

#include "kernels/census/cpu/lanes.hpp"

#define HWY_TARGET_INCLUDE "kernels/census/cpu/jumps.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
constexpr u32 kFirstJumps = 8;
constexpr u32 kMostJumps = 1000;

// The number of trailing ones plus 1, read from the float exponent of the lowest clear bit.
template <class D, class V>
HWY_INLINE V jump_length(D d, V blocked) {
  const V next = hn::AndNot(blocked, hn::Add(blocked, hn::Set(d, 1)));
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    const auto real =
        hn::ConvertTo(hn::Rebind<float, D>(), hn::BitCast(hn::RebindToSigned<D>(), next));
    return hn::Sub(hn::ShiftRight<23>(hn::BitCast(d, real)), hn::Set(d, 126));
  } else {
    const hn::Rebind<double, D> reals;
    const auto bias = hn::Set(reals, 0x1p52);
    const auto real = hn::Sub(hn::Or(hn::BitCast(reals, next), bias), bias);
    return hn::Sub(hn::ShiftRight<52>(hn::BitCast(d, real)), hn::Set(d, 1022));
  }
}

// `position` is the one after the last P-position, and bit 0 of `blocked` stands for it.
template <class D, class V>
HWY_INLINE void jump(D d, V moves, V& blocked, V& position) {
  const V length = jump_length(d, blocked);
  position = hn::Add(position, length);
  blocked = hn::Or(hn::Shr(blocked, length), moves);
}

// The states of a group of games after each of 2 * budget jumps. A game is solved if its state
// after `budget` jumps comes again.
template <class Word>
class JumpTrails {
 public:
  // Enough independent vectors to hide the latency of a jump.
  static constexpr u32 kGames = 256 / sizeof(Word);

  explicit JumpTrails(u32 budget)
      : budget_(budget),
        blocked_(hwy::AllocateAligned<Word>((2 * budget + 1) * kGames)),
        positions_(hwy::AllocateAligned<Word>((2 * budget + 1) * kGames)) {
    if (!blocked_ || !positions_) throw std::bad_alloc();
  }

  // Writes a period of 0 for a game that is not solved within the budget.
  void solve(const Word* masks, bool misere, Word* periods, Word* preperiods) {
    walk(masks, misere);
    for (std::size_t game = 0; game < kGames; game += hn::Lanes(D())) find_period(game, periods);
    find_preperiods(masks, periods, preperiods);
  }

 private:
  using D = hn::CappedTag<Word, 16>;
  using V = hn::Vec<D>;

  void walk(const Word* masks, bool misere) {
    const D d;
    Word* blocked = blocked_.get();
    Word* positions = positions_.get();
    for (std::size_t game = 0; game < kGames; game += hn::Lanes(d)) {
      const V moves = hn::LoadU(d, masks + game);
      const V terminal = hn::Xor(moves, hn::Sub(moves, hn::Set(d, 1)));
      hn::Store(misere ? terminal : hn::Zero(d), d, blocked + game);
      hn::Store(hn::Zero(d), d, positions + game);
    }
    for (u32 left = 2 * budget_; left > 0; --left, blocked += kGames, positions += kGames) {
      for (std::size_t game = 0; game < kGames; game += hn::Lanes(d)) {
        V state = hn::Load(d, blocked + game);
        V position = hn::Load(d, positions + game);
        jump(d, hn::LoadU(d, masks + game), state, position);
        hn::Store(state, d, blocked + kGames + game);
        hn::Store(position, d, positions + kGames + game);
      }
    }
  }

  // Also starts a second walker one cycle of jumps ahead of the start, for find_preperiods().
  void find_period(std::size_t game, Word* periods) {
    const D d;
    const std::size_t marked = std::size_t{budget_} * kGames;
    const Word* blocked = blocked_.get() + game;
    const Word* positions = positions_.get() + game;
    const V mark = hn::Load(d, blocked + marked);
    V cycle = hn::Zero(d);  // the first return to the mark, as an offset in the trails
    V returned = hn::Load(d, positions + marked);
    V offset = hn::Set(d, static_cast<Word>(marked));
    for (std::size_t at = 2 * marked; at > marked; at -= kGames) {
      const auto again = hn::Eq(hn::Load(d, blocked + at), mark);
      cycle = hn::IfThenElse(again, offset, cycle);
      returned = hn::IfThenElse(again, hn::Load(d, positions + at), returned);
      offset = hn::Sub(offset, hn::Set(d, kGames));
    }
    hn::StoreU(hn::Sub(returned, hn::Load(d, positions + marked)), d, periods + game);
    const auto ahead = hn::BitCast(hn::RebindToSigned<D>(), hn::Add(cycle, hn::Iota(d, 0)));
    hn::StoreU(hn::GatherIndex(d, blocked, ahead), d, &blocked_ahead_[game]);
    hn::StoreU(hn::GatherIndex(d, positions, ahead), d, &positions_ahead_[game]);
  }

  // Runs two walkers a cycle apart. The last time that their P-positions do not differ by the
  // period, the unmatched one is the last exception to the period, and so gives the preperiod.
  void find_preperiods(const Word* masks, const Word* periods, Word* preperiods) {
    const D d;
    const Word* positions = positions_.get();
    for (u32 done = 0; done < budget_; ++done, positions += kGames) {
      for (std::size_t game = 0; game < kGames; game += hn::Lanes(d)) {
        V state = hn::LoadU(d, &blocked_ahead_[game]);
        V ahead = hn::LoadU(d, &positions_ahead_[game]);
        const V period = hn::LoadU(d, periods + game);
        const V behind = hn::Add(hn::Load(d, positions + game), period);
        const V known = done == 0 ? hn::Zero(d) : hn::LoadU(d, preperiods + game);
        const V exception = hn::Sub(hn::Max(behind, ahead), period);
        hn::StoreU(hn::IfThenElse(hn::Eq(behind, ahead), known, exception), d, preperiods + game);
        jump(d, hn::LoadU(d, masks + game), state, ahead);
        hn::StoreU(state, d, &blocked_ahead_[game]);
        hn::StoreU(ahead, d, &positions_ahead_[game]);
      }
    }
  }

  alignas(64) std::array<Word, kGames> blocked_ahead_{};
  std::array<Word, kGames> positions_ahead_{};
  u32 budget_;
  hwy::AlignedFreeUniquePtr<Word[]> blocked_;
  hwy::AlignedFreeUniquePtr<Word[]> positions_;
};

template <class Word>
std::vector<u32> jump_through(const LaneWork& work) {
  constexpr u32 kGames = JumpTrails<Word>::kGames;
  // The games of a tile stay in the cache from one budget to the next.
  constexpr u64 kTile = 1 << 13;
  std::vector<JumpTrails<Word>> rounds;
  const u32 first_budget = work.first_budget != 0 ? work.first_budget : kFirstJumps;
  // Lanes past the last game compute on stale masks, and their results are ignored.
  std::vector<Word> masks(round_up(std::min(kTile, work.ranks.count), kGames));
  std::vector<u32> places(masks.size());
  std::vector<u32> unsolved;
  alignas(64) std::array<Word, kGames> periods{};
  alignas(64) std::array<Word, kGames> preperiods{};
  const Ranking ranking = work.ranking;
  Cycle* const out = work.out;
  u64 mask = ranking.mask(work.ranks.first);
  for (u64 first = 0; first < work.ranks.count; first += kTile) {
    u64 count = std::min(kTile, work.ranks.count - first);
    for (u64 i = 0; i < count; mask = ranking.mask_after(work.ranks.first + first + i++, mask)) {
      masks[i] = static_cast<Word>(mask);
      places[i] = static_cast<u32>(first + i);
    }
    for (u32 round = 0, budget = first_budget; count > 0 && budget <= kMostJumps;
         ++round, budget *= 3) {
      if (round == rounds.size()) rounds.emplace_back(budget);
      u64 kept = 0;
      for (u64 group = 0; group < count; group += kGames) {
        rounds[round].solve(&masks[group], work.misere, periods.data(), preperiods.data());
        for (u64 i = 0; i < std::min<u64>(kGames, count - group); ++i) {
          const u32 place = places[group + i];
          out[place] = {static_cast<u32>(periods[i]), static_cast<u32>(preperiods[i])};
          masks[kept] = masks[group + i];
          places[kept] = place;
          kept += periods[i] == 0 ? 1 : 0;
        }
      }
      count = kept;
    }
    unsolved.insert(unsolved.end(), places.data(), places.data() + count);
  }
  return unsolved;
}

std::vector<u32> jump_through_all(const LaneWork& work) {
  return work.largest <= kLargestInWord<u32> ? jump_through<u32>(work) : jump_through<u64>(work);
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

std::vector<u32> find_outcome_cycles(const LaneWork& work) {
  return NIMBIT_SIMD(jump_through_all)(work);
}

}  // namespace nimbit::cpu
#endif
