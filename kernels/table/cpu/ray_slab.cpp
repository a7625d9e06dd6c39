#include "kernels/table/cpu/ray_slab.hpp"

#include <algorithm>
#include <array>
#include <utility>

#define HWY_TARGET_INCLUDE "kernels/table/cpu/ray_slab.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
using Group = hn::CappedTag<u64, kGroupWords>;

// The sets of this many rows stay in the first cache from one step to the next.
constexpr u64 kRowsInAStep = 32;

// This is rare, and is kept out of the inner loop.
HWY_NOINLINE void note_change(const SetLayout& layout, u64* set, u64 group) {
  layout.note_change(set, group);
}

// Each row runs one column behind the row before it, so the cells of a step are independent, and
// their loads overlap as long as no store comes between them. kRays = 0 is the general case.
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

  // Fills one cell in each of these rows.
  HWY_INLINE void step(u64 step, u64 first_row, u64 end_row) {
    step_ = step;
    begin_lines(first_row, end_row);
    std::array<u64, kRowsInAStep> values;
    for (u64 row = first_row; row < end_row; ++row) {
      u64 word = 0;
      for (const auto& line : lines())
        word = greater(word, sets_[line.set[row] + SetLayout::kFullSummaries]);
      values[row - first_row] = least_unseen(row, word, kMaxU64);
    }
    if (end_row - first_row == kRowsInAStep) prefetch(first_row, values[0]);
    for (u64 row = first_row; row < end_row; ++row) settle(row, values[row - first_row]);
    advance_lines(first_row, end_row);
  }

 private:
  [[nodiscard]] HWY_INLINE std::span<RaySlab::Lines> lines() const {
    return {lines_, kRays != 0 ? kRays : rays_};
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

  // The first row of a step meets sets that have left the cache. It will soon need about the groups
  // of them that it has just searched for this value.
  HWY_INLINE void prefetch(u64 row, u64 value) const {
    const u64 last = value / 64 / kGroupWords;
    const u64 searched = ~united(row, sets_ + SetLayout::kSummary + last / 64);
    for (const auto& line : lines()) {
      const u64 set = line.set[row] + 4 * layout_.line_words;
      __builtin_prefetch(sets_ + set);
      for (u64 left = searched & low_bits(last % 64 + 1); left != 0; left &= left - 1)
        __builtin_prefetch(groups_ + set + (last / 64 * 64 + lowest_bit(left)) * kGroupWords);
    }
  }

  // The union of one word of the row's sets. `words` is where that word lies in the first set.
  [[nodiscard]] HWY_INLINE u64 united(u64 row, const u64* words) const {
    u64 all = 0;
    for (const auto& line : lines()) all |= words[line.set[row]];
    return all;
  }

  // A bit for each word of the group that is not full in the union of the sets.
  [[nodiscard]] HWY_INLINE u64 rooms_in(u64 row, u64 group) const {
    const Group d;
    u64 rooms = 0;
    for (std::size_t i = 0; i < kGroupWords; i += hn::Lanes(d)) {
      auto words = hn::Zero(d);
      for (const auto& line : lines())
        words = hn::Or(words, hn::Load(d, groups_ + line.set[row] + group * kGroupWords + i));
      std::array<u8, 8> full{};
      hn::StoreMaskBits(d, hn::Eq(words, hn::Set(d, kMaxU64)), full.data());
      rooms |= u64{full[0]} << i;
    }
    return rooms ^ low_bits(kGroupWords);
  }

  // `rooms` is not 0, and has a bit for each word of the group.
  [[nodiscard]] HWY_INLINE u64 least_unseen_in(u64 row, u64 group, u64 rooms) const {
    const u64 word = group * kGroupWords + lowest_bit(rooms);
    return 64 * word + lowest_bit(~united(row, groups_ + word));
  }

  // Searches the groups that no set has filled, from these of one word of the summaries on.
  [[nodiscard]] HWY_INLINE u64 least_unseen(u64 row, u64 word, u64 groups) const {
    for (;; groups = kMaxU64, ++word) {
      for (groups &= ~united(row, sets_ + SetLayout::kSummary + word); groups != 0;
           groups &= groups - 1) {
        const u64 group = 64 * word + lowest_bit(groups);
        if (const u64 rooms = rooms_in(row, group); rooms != 0)
          return least_unseen_in(row, group, rooms);
      }
    }
  }

  // Goes on with the search, past the values that the listed moves reach.
  [[nodiscard]] HWY_INLINE u64 past_listed_options(u64 row, u64 value) const {
    const u64 column = step_ - row;
    const u64 mark = rows_[row].first_cell + column + 1;
    u64* const marks = marks_;
    for (const RaySlab::Source& move : rows_[row].moves) {
      if (column >= move.first) marks[move.row[column - move.columns]] = mark;
    }
    while (marks[value] == mark) {
      const u64 group = value / 64 / kGroupWords;
      const u64 later = ~united(row, groups_ + value / 64) & ~low_bits(value % 64 + 1);
      if (later != 0) {
        value = value / 64 * 64 + lowest_bit(later);
        continue;
      }
      const u64 rooms = rooms_in(row, group) & ~low_bits(value / 64 % kGroupWords + 1);
      value = rooms != 0 ? least_unseen_in(row, group, rooms)
                         : least_unseen(row, group / 64, ~low_bits(group % 64 + 1));
    }
    return value;
  }

  HWY_INLINE void settle(u64 row, u64 value) {
    const u64 column = step_ - row;
    if (kRays == 0 && !rows_[row].moves.empty()) value = past_listed_options(row, value);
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
};

template <std::size_t kRays>
HWY_NOINLINE void fill_steps(const RaySlab& slab) {
  Stepper<kRays> stepper(slab);
  for (u64 top = 0; top < slab.rows.size(); top += kRowsInAStep) {
    const u64 end = lesser<u64>(slab.rows.size(), top + kRowsInAStep);
    for (u64 step = top + slab.first_column; step + 1 < end + slab.end_column; ++step) {
      stepper.step(step, greater(top, minus_or_zero(step + 1, slab.end_column)),
                   lesser(end, step - slab.first_column + 1));
    }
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

void fill_slab(const RaySlab& slab) { NIMBIT_SIMD(fill_slab)(slab); }

void clear_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  NIMBIT_SIMD(apply_shifted)(row, mask, shift, false);
}

void set_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  NIMBIT_SIMD(apply_shifted)(row, mask, shift, true);
}

}  // namespace nimbit::cpu
#endif
