#include "kernels/table/cpu/row_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/table/cpu/row_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<u64, 8>;

template <bool kSet>
HWY_INLINE void apply_shifted(std::span<u64> whole_row, const u64* HWY_RESTRICT mask, u64 shift) {
  const Words d;
  const u64 words = minus_or_zero(whole_row.size(), shift / 64);
  u64* HWY_RESTRICT row = whole_row.data() + (whole_row.size() - words);
  const auto up = static_cast<int>(shift % 64);
  u64 i = 0;
  for (; i + hn::Lanes(d) <= words; i += hn::Lanes(d)) {
    const auto carried = hn::ShiftRightSame(hn::ShiftRight<1>(hn::LoadU(d, mask + i - 1)), 63 - up);
    const auto bits = hn::Or(hn::ShiftLeftSame(hn::LoadU(d, mask + i), up), carried);
    const auto before = hn::LoadU(d, row + i);
    hn::StoreU(kSet ? hn::Or(bits, before) : hn::AndNot(bits, before), d, row + i);
  }
  for (; i < words; ++i) {
    const u64 bits = mask[i] << up | *(mask + i - 1) >> 1 >> (63 - up);
    row[i] = kSet ? row[i] | bits : row[i] & ~bits;
  }
}

void clear_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  apply_shifted<false>(row, mask, shift);
}

void add_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  apply_shifted<true>(row, mask, shift);
}

u64 next_nonzero(const u64* words, u64 first, u64 end) {
  const Words d;
  while (first + hn::Lanes(d) <= end &&
         hn::AllTrue(d, hn::Eq(hn::LoadU(d, words + first), hn::Zero(d)))) {
    first += hn::Lanes(d);
  }
  while (first < end && words[first] == 0) ++first;
  return first;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(clear_shifted);
HWY_EXPORT(add_shifted);
HWY_EXPORT(next_nonzero);

void clear_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  HWY_DYNAMIC_DISPATCH(clear_shifted)(row, mask, shift);
}

void add_shifted(std::span<u64> row, const u64* mask, u64 shift) {
  HWY_DYNAMIC_DISPATCH(add_shifted)(row, mask, shift);
}

u64 next_nonzero(const u64* words, u64 first, u64 end) {
  return HWY_DYNAMIC_DISPATCH(next_nonzero)(words, first, end);
}

}  // namespace nimbit::cpu
#endif
