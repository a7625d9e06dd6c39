#include "kernels/table/cpu/band_layout.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "kernels/table/cpu/row_schedule.hpp"
#include "kernels/table/cpu/unskew.hpp"

#define HWY_TARGET_INCLUDE "kernels/table/cpu/band_layout.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
using Bytes = hn::CappedTag<u8, kWidthGrain>;
using Words = hn::Repartition<u64, Bytes>;

// The loop takes two vectors at a time if every eighth width is a multiple of two vectors.
constexpr bool kPairs = hn::MaxLanes(Bytes()) < kWidthGrain;

// One plane of one level. The cells of value v are the P-positions among the cells that have no
// smaller value, so outcomes and Grundy values are the same loop.
struct Pass {
  std::span<const BandMove> moves;
  const u8* const* sources;
  std::size_t plane_offset;
  const u8* eligible;
  const u8* open_before;
  u8* open_after;
  u8* out;
};

// With this many moves or fewer, their number is compiled in and their addresses stay in registers.
constexpr std::size_t kFewMoves = 8;

// Returns, lane by lane, how many cells are P-positions or, for Grundy values, how many are still
// without a value. kMoves is 0 for any number of moves, with or without masks.
template <bool kGrundy, std::size_t kMoves>
HWY_INLINE auto run_pass(const Pass pass, std::size_t width) {
  const Bytes d;
  const std::size_t lanes = hn::Lanes(d);
  const bool has_masks = !pass.moves.empty() && pass.moves[0].serves != nullptr;
  auto counts = hn::Zero(Words());
  std::array<const u8*, kMoves> few{};
  if constexpr (kMoves > 0) {
    for (std::size_t move = 0; move < kMoves; ++move)
      few[move] = pass.sources[move] + pass.plane_offset;
  }
  const auto settle = [&](auto seen, std::size_t i) HWY_ATTR {
    const auto taken = hn::AndNot(seen, hn::Load(d, pass.eligible + i));
    hn::Store(taken, d, pass.out + i);
    if constexpr (!kGrundy) return hn::PopulationCount(taken);
    const auto open = hn::Xor(hn::Load(d, pass.open_before + i), taken);
    hn::Store(open, d, pass.open_after + i);
    return hn::PopulationCount(open);
  };
  for (std::size_t i = 0; i < width; i += (kPairs ? 2 : 1) * lanes) {
    auto low = hn::Zero(d);
    auto high = low;
    for (const u8* source : few) {
      low = hn::Or(low, hn::LoadU(d, source + i));
      if (kPairs) high = hn::Or(high, hn::LoadU(d, source + i + lanes));
    }
    const auto add_moves = [&](auto masked) HWY_ATTR {
      const std::size_t moves = pass.moves.size();
#pragma GCC unroll 4
      for (std::size_t move = 0; move < moves; ++move) {
        const auto options = [&](std::size_t at) HWY_ATTR {
          const auto bits = hn::LoadU(d, pass.sources[move] + (pass.plane_offset + at));
          return masked ? hn::And(bits, hn::Load(d, pass.moves[move].serves + at)) : bits;
        };
        low = hn::Or(low, options(i));
        if (kPairs) high = hn::Or(high, options(i + lanes));
      }
    };
    if (kMoves == 0 && has_masks) add_moves(std::true_type());
    if (kMoves == 0 && !has_masks) add_moves(std::false_type());
    auto ones = settle(low, i);
    if (kPairs) ones = hn::Add(ones, settle(high, i + lanes));
    counts = hn::Add(counts, hn::SumsOf8(ones));
  }
  return counts;
}

HWY_INLINE u64 add_lanes(hn::Vec<Words> counts) {
  return hn::GetLane(hn::SumOfLanes(Words(), counts));
}

// Moves each eighth's last rows into the next eighth's halo, and the last eighth's into the carry.
// It runs backwards because a halo longer than an eighth is fed from its own far end.
template <std::size_t kMostBytes>
HWY_INLINE void pass_halo(u8* level, std::size_t width, std::size_t halo, u8* carry, u8 level_bit,
                          bool carried) {
  const hn::CappedTag<u8, kMostBytes> d;
  const auto bit = hn::Set(d, level_bit);
  const auto incoming = hn::Set(d, carried ? 1 : 0);
  u8* front = level - halo;
  for (std::size_t i = halo; i > 0;) {
    i -= hn::Lanes(d);
    const auto tail = hn::Load(d, front + width + i);
    const auto kept = hn::Load(d, carry + i);
    const auto lowest = hn::IfThenElseZero(hn::TestBit(kept, bit), incoming);
    const auto outgoing = hn::IfThenElseZero(hn::TestBit(tail, hn::Set(d, 0x80)), bit);
    hn::Store(hn::Or(hn::Add(tail, tail), lowest), d, front + i);
    hn::Store(hn::Or(hn::AndNot(bit, kept), outgoing), d, carry + i);
  }
}

template <bool kGrundy, std::size_t kMoves>
void fill_range(const BandLayout& shared, LevelRange levels, RowSchedule& schedule,
                Unskewer* unskewer, TableTotals& totals) {
  // A copy, or each store of bytes would make the compiler load every field again.
  const BandLayout s = shared;
  const std::size_t plane_bytes = s.depth * s.pitch();
  const u32 passes = kGrundy ? s.planes - 1 : 1;
  auto first_counts = hn::Zero(Words());
  auto sums = first_counts;
  u64 max = totals.max;
  u32 used = s.used_planes->load();
  std::size_t slot = levels.first % s.depth;
  std::size_t group = levels.first / 8 % s.carry_groups;
  u64 cells = 0;
  std::array<const u8*, kMoves> few{};
  const std::span sources(kMoves > 0 ? few.data() : s.sources,
                          kMoves > 0 ? kMoves : s.moves.size());
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = s.level_bytes(0, (slot + s.depth - s.moves[i].levels) % s.depth) - s.moves[i].rows;
  const u8* const last_slot = s.level_bytes(0, s.depth - 1);
  for (u64 level = levels.first; level < levels.end; ++level) {
    if (level == schedule.next_change()) schedule.change();
    cells += schedule.alive_count();
    const auto level_bit = static_cast<u8>(1U << level % 8);
    const bool carried = s.carried.first <= level && level < s.carried.end;
    Pass pass{s.moves, sources.data(), 0, s.playable, s.alive, s.open, s.level_bytes(0, slot)};
    for (u32 plane = 0; plane < std::min(used, passes); ++plane) {
      // Cells left open by the last pass have the largest value, which no mex needs to test.
      if (kGrundy && plane + 1 == passes) pass.open_after = pass.out + plane_bytes;
      const auto counts = run_pass<kGrundy, kMoves>(pass, s.width);
      if (plane == 0) first_counts = hn::Add(first_counts, counts);
      if constexpr (kGrundy) {
        sums = hn::Add(sums, counts);  // a cell of value v is left open by v passes
        if (plane >= max && add_lanes(counts) > 0) {
          max = plane + 1;
          used = std::max(used, plane + 2);
        }
      }
      u8* carry = s.carry + (plane * s.carry_groups + group) * s.halo;
      if (s.halo == kShortHalo) {
        pass_halo<kShortHalo>(pass.out, s.width, kShortHalo, carry, level_bit, carried);
      } else {
        pass_halo<kWidthGrain>(pass.out, s.width, s.halo, carry, level_bit, carried);
      }
      if constexpr (!kGrundy) break;
      pass.eligible = pass.open_before = s.open;
      pass.plane_offset += plane_bytes;
      pass.out += plane_bytes;
    }
    if (unskewer != nullptr) unskewer->add(shared, slot, used);
    for (const u8*& source : sources)
      source =
          source > last_slot - s.pitch() ? source + s.pitch() - plane_bytes : source + s.pitch();
    if (++slot == s.depth) slot = 0;
    if (level % 8 == 7 && ++group == s.carry_groups) group = 0;
  }
  totals +=
      {kGrundy ? cells - add_lanes(first_counts) : add_lanes(first_counts), add_lanes(sums), max};
  for (u32 known = s.used_planes->load(); known < used;) {
    s.used_planes->compare_exchange_weak(known, used);
  }
}

template <std::size_t kMoves = kFewMoves>
HWY_INLINE void fill_for_moves(const BandLayout& layout, LevelRange levels, RowSchedule& schedule,
                               Unskewer* unskewer, TableTotals& totals) {
  if constexpr (kMoves > 0) {
    if (layout.moves.size() != kMoves || layout.moves[0].serves != nullptr) {
      return fill_for_moves<kMoves - 1>(layout, levels, schedule, unskewer, totals);
    }
  }
  (layout.grundy ? fill_range<true, kMoves> : fill_range<false, kMoves>)(layout, levels, schedule,
                                                                         unskewer, totals);
}

void fill_band(const BandLayout& layout, LevelRange levels, RowSchedule& schedule,
               Unskewer* unskewer, TableTotals& totals) {
  fill_for_moves(layout, levels, schedule, unskewer, totals);
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

void fill_levels(const BandLayout& layout, LevelRange levels, RowSchedule& schedule,
                 Unskewer* unskewer, TableTotals& totals) {
  NIMBIT_SIMD(fill_band)(layout, levels, schedule, unskewer, totals);
}

}  // namespace nimbit::cpu
#endif
