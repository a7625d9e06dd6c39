#include "kernels/table/block_totals.hpp"

#include <algorithm>

// The counts are compiled for each SIMD level so that they can use the popcount instruction.

#define HWY_TARGET_INCLUDE "kernels/table/block_totals.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE u64 ones_in(u64 bits) { return static_cast<u64>(__builtin_popcountll(bits)); }

u64 sum_of(const CellBlock& block, u64 first, u64 end) {
  const u64 from = first - block.first();
  const u64 to = end - block.first();
  u64 sum = 0;
  for (u32 digit = 0; digit < block.digits(); ++digit) {
    const u64* words = block.plane(digit);
    u64 ones = ones_in(words[to / 64] & low_bits(to % 64));
    for (u64 i = from / 64; i < to / 64; ++i) ones += ones_in(words[i]);
    sum += (ones - ones_in(words[from / 64] & low_bits(from % 64))) << digit;
  }
  return sum;
}

void sum_runs(const CellBlock& block, u64 first, u64 end, u64 cut, u64 run, u64* sums) {
  const u64 origin = block.first();
  for (u32 digit = 0; digit < block.digits(); ++digit) {
    const u64* words = block.plane(digit);
    u64* sum = sums;
    for (u64 from = first, next = cut; from < end; next += run) {
      const u64 to = std::min(next, end);
      for (; to - from > 64; from += 64) *sum += ones_in(bits_at(words, from - origin)) << digit;
      *sum++ += ones_in(bits_at(words, from - origin) << (64 - (to - from))) << digit;
      from = to;
    }
  }
}

TableTotals count_block(const CellBlock& block, u64 first, u64 end, bool grundy) {
  const u64 sum = sum_of(block, first, end);
  if (!grundy) return {.p_positions = sum};
  TableTotals totals{.sum = sum};
  for (u64 cell = first; cell < end; cell += 64) {
    const u64 inside = low_bits(end - cell);
    u64 zeros = inside;
    u64 leaders = inside;
    u64 max = 0;
    for (u32 digit = block.digits(); digit-- > 0;) {
      const u64 bits = block.bits(digit, cell) & inside;
      zeros &= ~bits;
      const u64 has_digit = (leaders & bits) != 0 ? 1 : 0;
      leaders &= bits | (has_digit - 1);
      max |= has_digit << digit;
    }
    totals.p_positions += ones_in(zeros);
    totals.max = std::max(totals.max, max);
  }
  return totals;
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

void unpack_values(const CellBlock& block, u64 cell, u64 count, u32* values) {
  for (u64 first = 0; first < count; first += 32) {
    std::array<u32, 32> some{};
    for (u32 digit = 0; digit < block.digits(); ++digit) {
      const auto bits = static_cast<u32>(block.bits(digit, cell + first));
#pragma GCC unroll 1
      for (u32 i = 0; i < 32; ++i) some[i] |= (bits >> i & 1) << digit;
    }
    std::ranges::copy(some, values + first);
  }
}

u64 next_nonzero(const u64* words, u64 first, u64 end) {
  const hn::CappedTag<u64, 8> d;
  while (first + hn::Lanes(d) <= end &&
         hn::AllTrue(d, hn::Eq(hn::LoadU(d, words + first), hn::Zero(d)))) {
    first += hn::Lanes(d);
  }
  while (first < end && words[first] == 0) ++first;
  return first;
}

}  // namespace nimbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit {

void add_runs(const CellBlock& block, u64 first, u64 end, u64 cut, u64 run, u64* sums) {
  NIMBIT_SIMD(sum_runs)(block, first, end, cut, run, sums);
}

TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy) {
  return NIMBIT_SIMD(count_block)(block, first, end, grundy);
}

void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell) {
  NIMBIT_SIMD(pack_values)(values, count, block, cell);
}

void unpack_values(const CellBlock& block, u64 cell, u64 count, u32* values) {
  NIMBIT_SIMD(unpack_values)(block, cell, count, values);
}

u64 next_nonzero(const u64* words, u64 first, u64 end) {
  return NIMBIT_SIMD(next_nonzero)(words, first, end);
}

}  // namespace nimbit
#endif
