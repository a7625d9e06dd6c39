// Integer types and bit operations that mean the same on the host and on a device.
#pragma once

#include <cstdint>

// Macros for functions that both back ends share: nvcc builds them for the device as well.
#ifdef __CUDACC__
#define NIMBIT_HD __host__ __device__
#else
#define NIMBIT_HD
#endif

#ifdef __CUDA_ARCH__
#define NIMBIT_DEVICE_OR_HOST(device, host) (device)
#else
#define NIMBIT_DEVICE_OR_HOST(device, host) (host)
#endif

namespace nimbit {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using i128 = __int128_t;
using u128 = __uint128_t;

inline constexpr u64 kMaxU32 = 0xFFFF'FFFF;
inline constexpr u64 kMaxU64 = ~u64{0};

template <class T>
NIMBIT_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
NIMBIT_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

NIMBIT_HD constexpr u64 divide_up(u64 a, u64 b) { return a / b + (a % b != 0 ? 1 : 0); }
NIMBIT_HD constexpr u64 round_up(u64 a, u64 b) { return divide_up(a, b) * b; }

// a - b, or 0 where that would be negative.
NIMBIT_HD constexpr u64 minus_or_zero(u64 a, u64 b) { return a > b ? a - b : 0; }

// The lowest `count` bits; all of them from 64 on.
NIMBIT_HD constexpr u64 low_bits(u64 count) {
  return count >= 64 ? ~u64{0} : (u64{1} << count) - 1;
}

NIMBIT_HD constexpr u64 low_word(u128 x) { return static_cast<u64>(x); }
NIMBIT_HD constexpr u64 high_word(u128 x) { return static_cast<u64>(x >> 64); }
NIMBIT_HD constexpr u128 join_words(u64 high, u64 low) { return u128{high} << 64 | low; }

NIMBIT_HD inline u32 multiply_high(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }
NIMBIT_HD inline u64 multiply_high(u64 a, u64 b) {
  return NIMBIT_DEVICE_OR_HOST(__umul64hi(a, b), high_word(u128{a} * b));
}

NIMBIT_HD inline u32 count_ones(u32 x) {
  return static_cast<u32>(NIMBIT_DEVICE_OR_HOST(__popc(x), __builtin_popcount(x)));
}

NIMBIT_HD inline u32 count_ones(u64 x) {
  return static_cast<u32>(NIMBIT_DEVICE_OR_HOST(__popcll(x), __builtin_popcountll(x)));
}

// The place of the lowest set bit of a nonzero word.
NIMBIT_HD inline u32 lowest_bit(u64 x) {
  return static_cast<u32>(NIMBIT_DEVICE_OR_HOST(__clzll(__brevll(x)), __builtin_ctzll(x)));
}

// The place of the highest set bit of a nonzero word.
NIMBIT_HD inline u32 highest_bit(u64 x) {
  return static_cast<u32>(63 - NIMBIT_DEVICE_OR_HOST(__clzll(x), __builtin_clzll(x)));
}

// x without its factors of 2, for x > 0.
template <class Word>
NIMBIT_HD Word odd_part(Word x) {
  if constexpr (sizeof(Word) == 4) {
    // On a device, a population count takes one slow instruction, and lowest_bit() takes two.
    return x >> NIMBIT_DEVICE_OR_HOST(count_ones(~x & (x - 1)), lowest_bit(x));
  } else {
    return x >> lowest_bit(x);
  }
}

// The greatest common divisor of two odd numbers, without a division.
template <class Word>
NIMBIT_HD Word odd_gcd(Word a, Word b) {
  while (a != b) {
    const Word gap = a > b ? a - b : b - a;
    a = lesser(a, b);
    b = odd_part(gap);
  }
  return a;
}

}  // namespace nimbit
