#include "kernels/cpu/strips.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/strips.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<u8, kStripGrain>;
using Words = hn::Repartition<u64, Bytes>;

// One plane of one level. The cells of value v are the P-positions among the cells that have no
// smaller value, so outcomes and Grundy values are the same loop.
struct Pass {
  std::span<const StripMove> moves;
  const u8* const* sources;
  std::size_t plane_offset;
  const u8* eligible;
  const u8* open_before;
  u8* open_after;
  u8* out;
};

// Returns how many cells are P-positions or, for Grundy values, how many are still without a value.
template <bool kGrundy, bool kMasked>
HWY_INLINE u64 run_pass(const Pass pass, std::size_t width) {
  const Bytes d;
  const std::size_t lanes = hn::Lanes(d);
  auto counts = hn::Zero(Words());
  const auto option = [&](std::size_t move, std::size_t i) HWY_ATTR {
    const auto bits = hn::LoadU(d, pass.sources[move] + pass.plane_offset + i);
    if constexpr (kMasked) return hn::And(bits, hn::Load(d, pass.moves[move].serves + i));
    return bits;
  };
  const auto settle = [&](auto seen, std::size_t i) HWY_ATTR {
    const auto taken = hn::AndNot(seen, hn::Load(d, pass.eligible + i));
    hn::Store(taken, d, pass.out + i);
    if constexpr (!kGrundy) return hn::PopulationCount(taken);
    const auto open = hn::Xor(hn::Load(d, pass.open_before + i), taken);
    hn::Store(open, d, pass.open_after + i);
    return hn::PopulationCount(open);
  };
  std::size_t i = 0;
  for (; i + 4 * lanes <= width; i += 4 * lanes) {
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
    for (std::size_t move = 0; move < pass.moves.size(); ++move) {
      s0 = hn::Or(s0, option(move, i));
      s1 = hn::Or(s1, option(move, i + lanes));
      s2 = hn::Or(s2, option(move, i + 2 * lanes));
      s3 = hn::Or(s3, option(move, i + 3 * lanes));
    }
    auto ones = settle(s0, i);
    ones = hn::Add(ones, settle(s1, i + lanes));
    ones = hn::Add(ones, settle(s2, i + 2 * lanes));
    ones = hn::Add(ones, settle(s3, i + 3 * lanes));
    counts = hn::Add(counts, hn::SumsOf8(ones));
  }
  for (; i < width; i += lanes) {
    auto seen = hn::Zero(d);
    for (std::size_t move = 0; move < pass.moves.size(); ++move) {
      seen = hn::Or(seen, option(move, i));
    }
    counts = hn::Add(counts, hn::SumsOf8(settle(seen, i)));
  }
  return hn::GetLane(hn::SumOfLanes(Words(), counts));
}

// Moves each strip's last rows into the next strip's halo, and the last strip's into the carry.
// It runs backwards because a halo longer than a strip is fed from its own far end.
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

template <bool kGrundy, bool kMasked>
void fill_range(const Strips& shared, LevelRange levels, TableTotals& totals) {
  // A copy, or each store of bytes would make the compiler load every field again.
  const Strips s = shared;
  const std::size_t plane_bytes = s.depth * s.pitch();
  const u32 passes = kGrundy ? s.planes - 1 : 1;
  TableTotals found;
  u32 used = s.used_planes->load();
  std::size_t slot = levels.first % s.depth;
  std::size_t group = levels.first / 8 % s.carry_groups;
  for (u64 level = levels.first; level < levels.end; ++level) {
    for (std::size_t i = 0; i < s.moves.size(); ++i) {
      const StripMove& move = s.moves[i];
      const std::size_t from = slot - move.levels + (slot < move.levels ? s.depth : 0);
      s.sources[i] = s.level_bytes(0, from) - move.rows;
    }
    const auto level_bit = static_cast<u8>(1U << level % 8);
    const bool carried = s.carried.first <= level && level < s.carried.end;
    Pass pass{s.moves, s.sources, 0, s.playable, s.alive, s.open, s.level_bytes(0, slot)};
    for (u32 plane = 0; plane < std::min(used, passes); ++plane) {
      // The cells that the last pass leaves open have the largest value, which no cell looks for.
      if (kGrundy && plane + 1 == passes) pass.open_after = pass.out + plane_bytes;
      const u64 count = run_pass<kGrundy, kMasked>(pass, s.width);
      if (plane == 0) found.p_positions += kGrundy ? s.alive_count - count : count;
      if (kGrundy && count > 0) {
        // A cell of value v is left open by v passes.
        found.sum += count;
        found.max = std::max<u64>(found.max, plane + 1);
        used = std::max(used, plane + 2);
      }
      u8* carry = s.carry + (plane * s.carry_groups + group) * s.halo;
      if (s.halo == kShortHalo) {
        pass_halo<kShortHalo>(pass.out, s.width, kShortHalo, carry, level_bit, carried);
      } else {
        pass_halo<kStripGrain>(pass.out, s.width, s.halo, carry, level_bit, carried);
      }
      if constexpr (!kGrundy) break;
      pass.eligible = pass.open_before = s.open;
      pass.plane_offset += plane_bytes;
      pass.out += plane_bytes;
    }
    if (++slot == s.depth) slot = 0;
    if (level % 8 == 7 && ++group == s.carry_groups) group = 0;
  }
  totals += found;
  for (u32 known = s.used_planes->load(); known < used;) {
    s.used_planes->compare_exchange_weak(known, used);
  }
}

void fill_strips(const Strips& strips, LevelRange levels, TableTotals& totals) {
  const bool masked = !strips.moves.empty() && strips.moves[0].serves != nullptr;
  if (strips.grundy) {
    (masked ? fill_range<true, true> : fill_range<true, false>)(strips, levels, totals);
  } else {
    (masked ? fill_range<false, true> : fill_range<false, false>)(strips, levels, totals);
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(fill_strips);

void fill_levels(const Strips& strips, LevelRange levels, TableTotals& totals) {
  HWY_DYNAMIC_DISPATCH(fill_strips)(strips, levels, totals);
}

}  // namespace nimbit::cpu
#endif
