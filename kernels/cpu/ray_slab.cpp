#include "kernels/cpu/ray_slab.hpp"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/ray_slab.cpp"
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

// For a word that has just got its first bit, or its last.
HWY_NOINLINE void note_change(const RayLines& layout, u64* set, const u64* word) {
  const u64 group = (static_cast<u64>(word - set) - layout.first_group_word) / kGroupWords;
  set[LineHead::kFromEnd] = greater(set[LineHead::kFromEnd], layout.groups - group);
  set[LineHead::kEndGroup] = greater(set[LineHead::kEndGroup], group + 1);
  const u64* words = set + layout.first_group_word + group * kGroupWords;
  if ((words[0] & words[1] & words[2] & words[3]) != kMaxU64) return;
  u64* summary = set + LineHead::kWords;
  summary[group / 64] |= u64{1} << group % 64;
  while (summary[set[LineHead::kFullSummaries]] == kMaxU64) ++set[LineHead::kFullSummaries];
}

// Where a mex has got to.
struct Search {
  u64 word;  // of the summaries
  u64 candidates;
  u32 value;
  u32 failed;  // 1 if the last group that it tried was full
};

struct Insertion {
  u64* set;
  u64* word;
  u64 bit;
};

// Each row runs one column behind the row before it, so the cells of a step do not depend on each
// other. All try a group, and those that found it full try again: no branch has to guess which.
// A store's address is always at hand early, since some processors let no load pass one that is
// not. kRays is 0 for a number that is only known at run time.
template <std::size_t kRays, bool kListed>
class Stepper {
 public:
  explicit Stepper(const RaySlab& slab)
      : layout_(slab.layout),
        rows_(slab.rows.data()),
        lines_(slab.lines.data()),
        rays_(slab.layout.shapes.size()),
        first_group_word_(slab.layout.first_group_word),
        line_words_(slab.layout.line_words) {}

  HWY_INLINE void find_values(u64 step, u64 first_row, u64 end_row) const {
    std::array<Search, kMostSlabRows> searches;
    std::array<u32, kMostSlabRows + 1> retries;
    for (u64 row = first_row; row < end_row; ++row) {
      u64 word = 0;
      for (const RaySlab::Line& line : lines_of(row)) {
        if (HWY_UNLIKELY(step - row < line.continues_from)) clear_set(layout_, line.set);
        word = greater(word, line.set[LineHead::kFullSummaries]);
      }
      searches[row] = try_group(row, step - row, word, candidates_in(row, word));
    }
    u64 count = 0;
    for (u64 row = first_row; row < end_row; ++row) {
      retries[count] = static_cast<u32>(row);
      count += searches[row].failed;
    }
    while (count > 0) {
      for (const u32 row : std::span(retries.data(), count)) {
        searches[row] = try_group(row, step - row, searches[row].word, searches[row].candidates);
      }
      for (const u32 row : std::span(retries.data(), std::exchange(count, 0))) {
        retries[count] = row;
        count += searches[row].failed;
      }
    }
    for (u64 row = first_row; row < end_row; ++row) {
      rows_[row].values[step - row] =
          step - row < rows_[row].first_playable ? 1 : searches[row].value;
    }
  }

  HWY_INLINE void insert_values(u64 step, u64 first_row, u64 end_row) const {
    std::array<Insertion, kMostSlabRows*(kRays != 0 ? kRays : kMostRays)> insertions;
    Insertion* end = insertions.data();
    for (u64 row = first_row; row < end_row; ++row) {
      for (RaySlab::Line& line : lines_of(row)) {
        u64* const set = line.set;
        line.set = set + line_words_ == line.end ? line.begin : set + line_words_;
        if (HWY_UNLIKELY(step - row < line.fed.first)) continue;
        const u64 value = line.fed.row[step - row - line.fed.columns];
        *end++ = {set, set + first_group_word_ + value / 64, u64{1} << value % 64};
      }
    }
    for (const auto& [set, word, bit] : std::span(insertions.data(), end)) {
      const u64 after = *word | bit;
      *word = after;
      if (HWY_UNLIKELY(after == bit || after == kMaxU64)) note_change(layout_, set, word);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE std::span<RaySlab::Line> lines_of(u64 row) const {
    const std::size_t rays = kRays != 0 ? kRays : rays_;
    return {lines_ + row * rays, rays};
  }

  [[nodiscard]] HWY_INLINE u64 candidates_in(u64 row, u64 word) const {
    u64 full = 0;
    for (const RaySlab::Line& line : lines_of(row)) full |= line.set[LineHead::kWords + word];
    return ~full;
  }

  [[nodiscard]] HWY_INLINE Search try_group(u64 row, u64 column, u64 word, u64 candidates) const {
    const Group d;
    while (HWY_UNLIKELY(candidates == 0)) candidates = candidates_in(row, ++word);
    const u64 group = 64 * word + lowest_bit(candidates);
    const std::span<const RaySlab::Source> moves = rows_[row].moves;
    HWY_ALIGN std::array<u64, kGroupWords> seen;
    u32 room = 0;
    for (std::size_t i = 0; i < kGroupWords; i += hn::Lanes(d)) {
      auto words = hn::Zero(d);
      for (const RaySlab::Line& line : lines_of(row)) {
        words = hn::Or(words, hn::Load(d, line.set + first_group_word_ + group * kGroupWords + i));
      }
      for (std::size_t m = 0; kListed && m < moves.size(); ++m) {
        if (column < moves[m].first) continue;
        const u64 value = moves[m].row[column - moves[m].columns];
        const auto here = hn::Eq(hn::Iota(d, group * kGroupWords + i), hn::Set(d, value / 64));
        words = hn::Or(words, hn::IfThenElseZero(here, hn::Set(d, u64{1} << value % 64)));
      }
      hn::Store(words, d, &seen[i]);
      room |= with_room(words) << i;
    }
    const u64 lane = lowest_bit(room | 1U << (kGroupWords - 1));
    const u64 value = group * kGroupValues + 64 * lane + lowest_bit(~seen[lane] | u64{1} << 63);
    return {word, candidates & (candidates - 1), static_cast<u32>(value), room == 0 ? 1U : 0U};
  }

  const RayLines& layout_;
  const RaySlab::Row* rows_;
  RaySlab::Line* lines_;
  u64 rays_;
  u64 first_group_word_;
  u64 line_words_;
};

template <std::size_t kRays, bool kListed>
HWY_NOINLINE void fill_steps(const RaySlab& slab) {
  const Stepper<kRays, kListed> stepper(slab);
  for (u64 step = slab.first_column; step + 1 < slab.end_column + slab.rows.size(); ++step) {
    const u64 first_row = minus_or_zero(step + 1, slab.end_column);
    const u64 end_row = lesser<u64>(slab.rows.size(), step - slab.first_column + 1);
    stepper.find_values(step, first_row, end_row);
    stepper.insert_values(step, first_row, end_row);
  }
}

void fill_slab(const RaySlab& slab) {
  const bool listed = slab.has_listed_moves;
  switch (slab.layout.shapes.size()) {
    case 2:
      return listed ? fill_steps<2, true>(slab) : fill_steps<2, false>(slab);
    case 3:
      return listed ? fill_steps<3, true>(slab) : fill_steps<3, false>(slab);
    default:
      return listed ? fill_steps<0, true>(slab) : fill_steps<0, false>(slab);
  }
}

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  const hn::CappedTag<u8, 64> d;
  HWY_ALIGN std::array<u8, 64> bytes;
  for (u64 first = 0; first < count; first += 64) {
    for (u32 digit = 0; digit < block.digits(); ++digit) {
      for (u64 i = 0; digit % 8 == 0 && i < bytes.size(); ++i)
        bytes[i] = static_cast<u8>(values[first + i] >> digit);
      u64 word = 0;
      for (u64 i = 0; i < bytes.size(); i += hn::Lanes(d)) {
        u64 bits = 0;
        hn::StoreMaskBits(
            d, hn::TestBit(hn::Load(d, &bytes[i]), hn::Set(d, static_cast<u8>(1U << digit % 8))),
            reinterpret_cast<u8*>(&bits));
        word |= bits << i;
      }
      add_bits(block.plane(digit), cell + first - block.first(), word & low_bits(count - first));
    }
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(fill_slab);
HWY_EXPORT(pack_values);

void fill_slab(const RaySlab& slab) { HWY_DYNAMIC_DISPATCH(fill_slab)(slab); }

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  HWY_DYNAMIC_DISPATCH(pack_values)(values, count, block, cell);
}

}  // namespace nimbit::cpu
#endif
