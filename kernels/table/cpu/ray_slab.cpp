#include "kernels/table/cpu/ray_slab.hpp"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/table/cpu/ray_slab.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Group = hn::CappedTag<u64, kGroupWords>;

// Bit i is set if lane i has a zero bit.
template <class V>
HWY_INLINE u32 with_room(V words) {
  std::array<u8, 8> bits{};
  hn::StoreMaskBits(Group(), hn::Ne(words, hn::Set(Group(), kMaxU64)), bits.data());
  return bits[0];
}

// This is rare, and is kept out of the inner loop.
HWY_NOINLINE void note_change(const SetLayout& layout, u64* set, u64 group) {
  layout.note_change(set, group);
}

// Each row runs one column behind the row before it, so the cells of a step are independent. For
// the mex, all rows test a group, and the rows that found it full try the next. This avoids
// unpredictable branches, and overlaps the rows' loads. kRays = 0 is the general case.
template <std::size_t kRays>
class Stepper {
 public:
  explicit Stepper(const RaySlab& slab)
      : layout_(slab.layout),
        rows_(slab.rows.data()),
        lines_(slab.lines.data()),
        rays_(slab.lines.size()),
        sets_(slab.sets),
        groups_(slab.sets + slab.layout.first_group_word),
        marks_(slab.marks) {}

  // Fills one cell in each of up to 64 rows.
  HWY_INLINE void step(u64 step, u64 first_row, u64 end_row) {
    step_ = step;
    begin_lines(first_row, end_row);
    for (u64 row = first_row; row < end_row; ++row) {
      u64 word = 0;
      for (const auto& line : lines())
        word = greater(word, head(line, row, SetLayout::kFullSummaries));
      choose_group(row, word, candidates_in(row, word));
    }
    const u64 base = first_row / 64 * 64;
    for (u64 searching = low_bits(end_row - first_row) << first_row % 64; searching != 0;) {
      for (u64 left = std::exchange(searching, 0); left != 0; left &= left - 1)
        searching |= is_full(base + lowest_bit(left)) ? left & (0 - left) : 0;
      for (u64 left = searching; left != 0; left &= left - 1) {
        const u64 slot = lowest_bit(left);
        choose_group(base + slot, words_[slot], candidates_[slot]);
      }
    }
    for (u64 row = first_row; row < end_row; ++row) settle(row);
    advance_lines(first_row, end_row);
  }

 private:
  [[nodiscard]] HWY_INLINE std::span<RaySlab::Lines> lines() const {
    return {lines_, kRays != 0 ? kRays : rays_};
  }

  [[nodiscard]] HWY_INLINE u64 head(const RaySlab::Lines& line, u64 row, u64 word) const {
    return sets_[line.set[row] + word];
  }

  HWY_INLINE void begin_lines(u64 first_row, u64 end_row) const {
    for (const auto& line : lines()) {
      u64 any = 0;
      for (u64 row = first_row; row < end_row; ++row) any |= step_ - row - line.continues_from[row];
      for (u64 row = first_row; any >> 63 != 0 && row < end_row; ++row) {
        if (step_ - row < line.continues_from[row]) layout_.clear(sets_ + line.set[row]);
      }
    }
  }

  HWY_INLINE void advance_lines(u64 first_row, u64 end_row) const {
    const u64 words = layout_.line_words;
    for (std::size_t ray = 0; ray < lines().size(); ++ray) {
      auto& line = lines_[ray];
      const u64 last = (layout_.shapes[ray].period - 1) * words;
      for (u64 row = first_row; last != 0 && row < end_row; ++row)
        line.set[row] += line.set[row] == line.begin[row] + last ? 0 - last : words;
    }
  }

  [[nodiscard]] HWY_INLINE u64 candidates_in(u64 row, u64 word) const {
    u64 full = 0;
    for (const auto& line : lines()) full |= head(line, row, SetLayout::kSummary + word);
    return ~full;
  }

  HWY_INLINE void choose_group(u64 row, u64 word, u64 candidates) {
    while (HWY_UNLIKELY(candidates == 0)) candidates = candidates_in(row, ++word);
    const u64 first = (64 * word + lowest_bit(candidates)) * kGroupWords;
    for (const auto& line : lines()) __builtin_prefetch(groups_ + line.set[row] + first);
    words_[row % 64] = word;
    candidates_[row % 64] = candidates & (candidates - 1);
    firsts_[row % 64] = first;
  }

  [[nodiscard]] HWY_INLINE bool is_full(u64 row) {
    const Group d;
    const u64 slot = row % 64;
    const u64 first = firsts_[slot];
    u32 room = 0;
    for (std::size_t i = 0; i < kGroupWords; i += hn::Lanes(d)) {
      auto words = hn::Zero(d);
      for (const auto& line : lines())
        words = hn::Or(words, hn::Load(d, groups_ + line.set[row] + first + i));
      hn::Store(words, d, &seen_[slot * kGroupWords + i]);
      room |= with_room(words) << i;
    }
    rooms_[slot] = room;
    return room == 0;
  }

  [[nodiscard]] HWY_INLINE u64 least_unseen(u64 slot) const {
    const u64 lane = lowest_bit(rooms_[slot]);
    return 64 * (firsts_[slot] + lane) + lowest_bit(~seen_[slot * kGroupWords + lane]);
  }

  // Goes on with the search, past the values that the listed moves reach.
  HWY_INLINE void pass_listed_options(u64 row) {
    const u64 column = step_ - row;
    const u64 slot = row % 64;
    const u64 mark = rows_[row].first_cell + column + 1;
    u64* const marks = marks_;
    for (const RaySlab::Source& move : rows_[row].moves) {
      if (column >= move.first) marks[move.row[column - move.columns]] = mark;
    }
    for (u64 value = 0; marks[value = least_unseen(slot)] == mark;) {
      u64& word = seen_[slot * kGroupWords + value / 64 % kGroupWords];
      if ((word |= word + 1) != kMaxU64) continue;
      rooms_[slot] &= rooms_[slot] - 1;
      for (bool full = rooms_[slot] == 0; full; full = is_full(row))
        choose_group(row, words_[slot], candidates_[slot]);
    }
  }

  HWY_INLINE void settle(u64 row) {
    const u64 column = step_ - row;
    if (kRays == 0 && !rows_[row].moves.empty()) pass_listed_options(row);
    u64 value = least_unseen(row % 64);
    if (HWY_UNLIKELY(column < rows_[row].first_playable)) value = 1;
    std::array<u64, kRays> sets{};
    for (std::size_t ray = 0; ray != kRays; ++ray) sets[ray] = lines_[ray].set[row];
    rows_[row].values[column] = static_cast<u32>(value);
    for (const u64 set : sets) insert(set, value);
    for (std::size_t ray = 0; kRays == 0 && ray < rays_; ++ray) {
      const RaySlab::Source& fed = lines_[ray].fed[row];
      if (column >= fed.first) insert(lines_[ray].set[row], fed.row[column - fed.columns]);
    }
  }

  HWY_INLINE void insert(u64 set, u64 value) const {
    u64* word = groups_ + set + value / 64;
    const u64 before = *word;
    const u64 after = before | u64{1} << value % 64;
    *word = after;
    if (HWY_UNLIKELY(before == 0 || after == kMaxU64))
      note_change(layout_, sets_ + set, value / 64 / kGroupWords);
  }

  const RayLines& layout_;
  const RaySlab::Row* rows_;
  RaySlab::Lines* lines_;
  u64 rays_;
  u64* sets_;
  u64* groups_;
  u64* marks_;
  u64 step_ = 0;

  // The state of each row's mex search, indexed by row % 64.
  std::array<u64, 64> words_{};  // the current word of the summaries
  std::array<u64, 64> candidates_{};
  std::array<u64, 64> firsts_{};  // the word that begins its group
  std::array<u32, 64> rooms_{};   // the words of the group that are not full
  alignas(64) std::array<u64, 64 * kGroupWords> seen_{};
};

template <std::size_t kRays>
HWY_NOINLINE void fill_steps(const RaySlab& slab) {
  Stepper<kRays> stepper(slab);
  for (u64 step = slab.first_column; step + 1 < slab.end_column + slab.rows.size(); ++step) {
    const u64 end_row = lesser<u64>(slab.rows.size(), step - slab.first_column + 1);
    for (u64 row = minus_or_zero(step + 1, slab.end_column); row < end_row; row += 64 - row % 64)
      stepper.step(step, row, lesser(end_row, row + 64 - row % 64));
  }
}

void fill_slab(const RaySlab& slab) {
  switch (slab.plain ? slab.lines.size() : 0) {
    case 2:
      return fill_steps<2>(slab);
    case 3:
      return fill_steps<3>(slab);
    case 4:
      return fill_steps<4>(slab);
    default:
      return fill_steps<0>(slab);
  }
}

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  const hn::CappedTag<u8, 64> d;
  const u32 digits = block.digits();
  const u64 pitch = CellBlock::plane_words(block.count());
  const u64 place = cell - block.first();
  u64* const planes = block.plane(0);
  HWY_ALIGN std::array<u8, 64> bytes;
  for (u64 first = 0; first < count; first += 64) {
    const u64 inside = low_bits(count - first);
    for (u32 digit = 0; digit < digits; ++digit) {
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
      add_bits(planes + digit * pitch, place + first, word & inside);
    }
  }
}

// The compiler vectorises this loop for each SIMD level.
void apply_shifted(std::span<u64> row, const u64* HWY_RESTRICT mask, u64 shift, bool sets) {
  const u64 words = minus_or_zero(row.size(), shift / 64);
  u64* HWY_RESTRICT out = row.last(words).data();
  const u64 up = shift % 64;
  for (u64 i = 0; i < words; ++i) {
    const u64 bits = mask[i] << up | *(mask + i - 1) >> 1 >> (63 - up);
    out[i] = sets ? out[i] | bits : out[i] & ~bits;
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(fill_slab);
HWY_EXPORT(pack_values);
HWY_EXPORT(apply_shifted);

void fill_slab(const RaySlab& slab) { HWY_DYNAMIC_DISPATCH(fill_slab)(slab); }

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  HWY_DYNAMIC_DISPATCH(pack_values)(values, count, block, cell);
}

void clear_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  HWY_DYNAMIC_DISPATCH(apply_shifted)(row, mask, shift, false);
}

void add_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  HWY_DYNAMIC_DISPATCH(apply_shifted)(row, mask, shift, true);
}

}  // namespace nimbit::cpu
#endif
