#include "kernels/cpu/ray_run.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/ray_run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr u64 kGroupValues = 64 * kGroupWords;

using Group = hn::CappedTag<u64, kGroupWords>;

// Bit i is set if lane i has a zero bit.
template <class V>
HWY_INLINE u32 with_room(V words) {
  std::array<u8, 8> bits{};
  hn::StoreMaskBits(Group(), hn::Ne(words, hn::Set(Group(), kMaxU64)), bits.data());
  return bits[0];
}

HWY_INLINE void clear_set(const RayLines& layout, u64* set) {
  u64* groups = set + layout.first_group_word;
  const u64 end = set[LineHead::kEndGroup];
  const u64 first = lesser(layout.groups - set[LineHead::kFromEnd], end);
  std::fill(groups + first * kGroupWords, groups + end * kGroupWords, 0);
  std::fill(set + LineHead::kWords + first / 64, set + LineHead::kWords + end / 64 + 1, 0);
  std::fill(set, set + LineHead::kWords, 0);
}

HWY_INLINE void insert(u64* set, u64 value, u64 first_group_word, u64 groups) {
  const u64 group = value / kGroupValues;
  u64& word = set[first_group_word + value / 64];
  const u64 before = word;
  word = before | u64{1} << value % 64;
  if (HWY_LIKELY(before != 0 && word != kMaxU64)) return;
  set[LineHead::kFromEnd] = greater(set[LineHead::kFromEnd], groups - group);
  set[LineHead::kEndGroup] = greater(set[LineHead::kEndGroup], group + 1);
  const u64* words = set + first_group_word + group * kGroupWords;
  if ((words[0] & words[1] & words[2] & words[3]) != kMaxU64) return;
  u64* summary = set + LineHead::kWords;
  summary[group / 64] |= u64{1} << group % 64;
  while (summary[set[LineHead::kFullSummaries]] == kMaxU64) ++set[LineHead::kFullSummaries];
}

// kRays is 0 for a number that is only known at run time.
template <std::size_t kRays, bool kListed>
HWY_INLINE u64 mex(const RayRun& run, u64* const* sets, std::size_t given_rays, u64 column,
                   u64 first_group_word) {
  const Group d;
  const std::size_t rays = kRays != 0 ? kRays : given_rays;
  u64 word = 0;
  for (std::size_t r = 0; r < rays; ++r) word = greater(word, sets[r][LineHead::kFullSummaries]);
  for (;; ++word) {
    u64 full = 0;
    for (std::size_t r = 0; r < rays; ++r) full |= sets[r][LineHead::kWords + word];
    for (u64 candidates = ~full; candidates != 0; candidates &= candidates - 1) {
      const u64 group = 64 * word + lowest_bit(candidates);
      HWY_ALIGN std::array<u64, kGroupWords> seen{};
      for (std::size_t i = 0; kListed && i < run.moves.size(); ++i) {
        if (column < run.moves[i].first) continue;
        const u64 value = run.moves[i].row[column - run.moves[i].columns];
        seen[value / 64 % kGroupWords] |= (value / kGroupValues == group ? u64{1} : 0)
                                          << value % 64;
      }
      u32 room = 0;
      for (std::size_t i = 0; i < kGroupWords; i += hn::Lanes(d)) {
        auto words = kListed ? hn::Load(d, &seen[i]) : hn::Zero(d);
        for (std::size_t r = 0; r < rays; ++r) {
          words = hn::Or(words, hn::Load(d, sets[r] + first_group_word + group * kGroupWords + i));
        }
        hn::Store(words, d, &seen[i]);
        room |= with_room(words) << i;
      }
      if (room != 0)
        return group * kGroupValues + 64 * u64{lowest_bit(room)} +
               lowest_bit(~seen[lowest_bit(room)]);
    }
  }
}

template <std::size_t kRays, bool kListed>
HWY_NOINLINE void fill_cells(const RayRun& run) {
  constexpr std::size_t kRoom = kRays != 0 ? kRays : kMostRays;
  const std::size_t rays = kRays != 0 ? kRays : run.lines.size();
  // Copies that no store into a set can alias.
  std::array<RayRun::Line, kRoom> lines;
  std::array<u64*, kRoom> sets{};
  for (std::size_t r = 0; r < rays; ++r) sets[r] = (lines[r] = run.lines[r]).set;
  const u64 first_group_word = run.layout.first_group_word;
  const u64 groups = run.layout.groups;
  const u64 line_words = run.layout.line_words;
  const u64 first_playable = run.first_playable;
  u32* const row = run.row;
  for (u64 column = run.first, end = run.end; column < end; ++column) {
    for (std::size_t r = 0; r < rays; ++r) {
      if (HWY_UNLIKELY(column < lines[r].continues_from)) clear_set(run.layout, sets[r]);
    }
    row[column] =
        static_cast<u32>(column < first_playable ? 1
                                                 : mex<kRays, kListed>(run, sets.data(), rays,
                                                                       column, first_group_word));
    for (std::size_t r = 0; r < rays; ++r) {
      const RayRun::Source& fed = lines[r].fed;
      if (HWY_LIKELY(column >= fed.first))
        insert(sets[r], fed.row[column - fed.columns], first_group_word, groups);
      sets[r] = sets[r] + line_words == lines[r].end ? lines[r].begin : sets[r] + line_words;
    }
  }
}

void fill_run(const RayRun& run) {
  const bool listed = !run.moves.empty();
  switch (run.lines.size()) {
    case 2:
      return listed ? fill_cells<2, true>(run) : fill_cells<2, false>(run);
    case 3:
      return listed ? fill_cells<3, true>(run) : fill_cells<3, false>(run);
    default:
      return listed ? fill_cells<0, true>(run) : fill_cells<0, false>(run);
  }
}

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  const hn::CappedTag<u32, 8> d;
  for (u64 first = 0; first < count; first += 64) {
    for (u32 digit = 0; digit < block.digits(); ++digit) {
      u64 word = 0;
      for (u64 i = 0; i < 64; i += hn::Lanes(d)) {
        std::array<u8, 8> bits{};
        hn::StoreMaskBits(d, hn::TestBit(hn::LoadU(d, values + first + i), hn::Set(d, 1U << digit)),
                          bits.data());
        word |= u64{bits[0]} << i;
      }
      add_bits(block.plane(digit), cell + first - block.first(), word & low_bits(count - first));
    }
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(fill_run);
HWY_EXPORT(pack_values);

void fill_run(const RayRun& run) { HWY_DYNAMIC_DISPATCH(fill_run)(run); }

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  HWY_DYNAMIC_DISPATCH(pack_values)(values, count, block, cell);
}

}  // namespace nimbit::cpu
#endif
