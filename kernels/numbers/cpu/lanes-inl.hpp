// What the SIMD loops on numbers share. It follows simd-inl.hpp, and is included once for each
// SIMD level, which is why its guard toggles.
#if defined(NIMBIT_ORBIT_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef NIMBIT_ORBIT_LANES
#undef NIMBIT_ORBIT_LANES
#else
#define NIMBIT_ORBIT_LANES
#endif

#include <array>
#include <bit>
#include <cstring>

#include "kernels/base/integers.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

inline constexpr hn::CappedTag<u32, HWY_ARCH_X86 ? 16 : 8> kInts;
inline constexpr hn::CappedTag<u64, 8> kWords;
inline constexpr hn::CappedTag<double, 8> kReals;
using Ints = hn::Vec<decltype(kInts)>;
using Words = hn::Vec<decltype(kWords)>;
using Reals = hn::Vec<decltype(kReals)>;

// These two are for whole numbers from 0 to 2^52 - 1.
HWY_INLINE Reals to_reals(Words x) {
  const Reals shift = hn::Set(kReals, 0x1p52);
  return hn::Sub(hn::Or(hn::BitCast(kReals, x), shift), shift);
}
HWY_INLINE Words to_words(Reals x) {
  const Reals shift = hn::Set(kReals, 0x1p52);
  return hn::BitCast(kWords, hn::Xor(hn::Add(x, shift), shift));
}

// These two are for whole numbers below 2^51 in size, in plain loops that become vector code.
HWY_INLINE double to_real(i64 x) {
  return std::bit_cast<double>(static_cast<u64>(x) + std::bit_cast<u64>(0x1.8p52)) - 0x1.8p52;
}
HWY_INLINE i64 to_integer(double x) {
  return static_cast<i64>(std::bit_cast<u64>(x + 0x1.8p52) - std::bit_cast<u64>(0x1.8p52));
}

HWY_INLINE Words load_words(const u64* from) { return hn::LoadU(kWords, from); }
HWY_INLINE Words load_words(const u32* from) {
  return hn::PromoteTo(kWords, hn::LoadU(hn::Rebind<u32, decltype(kWords)>(), from));
}

// The whole number nearest to a product below 2^51.
HWY_INLINE Reals rounded_product(Reals a, Reals b) {
  const Reals rounder = hn::Set(kReals, 0x1.8p52);
  return hn::Sub(hn::MulAdd(a, b, rounder), rounder);
}

// For numbers below 2^51.
HWY_INLINE auto is_multiple(Reals x, Reals divisor, Reals reciprocal) {
  return hn::Eq(hn::Mul(rounded_product(x, reciprocal), divisor), x);
}

// For numbers below 2^31, which every SIMD level compares in one instruction.
HWY_INLINE auto is_below(Ints a, Ints b) {
  const hn::RebindToSigned<decltype(kInts)> tag;
  return hn::RebindMask(kInts, hn::Lt(hn::BitCast(tag, a), hn::BitCast(tag, b)));
}

// Bit i is lane i of the mask.
template <class Tag, class Mask>
HWY_INLINE u32 bits_of(Tag tag, Mask mask) {
  std::array<u8, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  u16 bits = 0;
  std::memcpy(&bits, bytes.data(), hn::MaxLanes(tag) > 8 ? 2 : 1);
  return bits;
}

// For each byte, the places of its set bits.
alignas(32) inline constexpr auto kSetBits = [] {
  std::array<std::array<i32, 8>, 256> places{};
  for (u32 byte = 0; byte < 256; ++byte) {
    for (u32 bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) places[byte][count++] = static_cast<i32>(bit);
    }
  }
  return places;
}();

// Writes the lanes whose bits are set to `out`, and returns how many. It may overwrite a whole
// vector there. Highway 1.0's own Compress is avoided. Before AVX-512, a look-up and a permutation
// are several times as fast. With AVX-512 it zeroes the other lanes, and on Zen 5 that form waits
// for the old value of its register.
HWY_INLINE u32 store_chosen(Ints lanes, u32 bits, u32* out) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const Ints chosen{_mm512_mask_compress_epi32(lanes.raw, static_cast<u16>(bits), lanes.raw)};
#else
  const Ints chosen =
      hn::TableLookupLanes(lanes, hn::SetTableIndices(kInts, kSetBits[bits].data()));
#endif
  hn::StoreU(chosen, kInts, out);
  return count_ones(bits);
}

// first, first + 1, ...
HWY_INLINE Ints count_from(std::size_t first) {
  return hn::Add(hn::Iota(kInts, 0), hn::Set(kInts, static_cast<u32>(first)));
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
