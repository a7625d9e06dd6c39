#include "kernels/orbit/cpu/powers.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/orbit/floating_ring.hpp"
#include "kernels/orbit/montgomery.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/powers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A group is enough independent powers to hide the latency of one multiplication.
constexpr std::size_t kGroup = 64;

// Each *_group function runs kGroup tests, and returns a mask of those whose power is 1.
u64 montgomery_group(const u64* moduli, const u64* exponents, u64 all_exponents) {
  u64 units = 0;
  for (std::size_t first = 0; first < kGroup; first += 4) {
    using Ring = Montgomery<u64>;
    const std::array rings{Ring(moduli[first]), Ring(moduli[first + 1]), Ring(moduli[first + 2]),
                           Ring(moduli[first + 3])};
    std::array x{rings[0].one(), rings[1].one(), rings[2].one(), rings[3].one()};
    for (u32 bit = highest_bit(all_exponents) + 1; bit-- > 0;) {
      for (std::size_t i = 0; i < 4; ++i) {
        const u64 square = rings[i].multiply(x[i], x[i]);
        x[i] = rings[i].add(square, square & (0 - (exponents[first + i] >> bit & 1)));
      }
    }
    for (std::size_t i = 0; i < 4; ++i)
      units |= u64{x[i] == rings[i].one() ? 1U : 0U} << (first + i);
  }
  return units;
}

#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64

// FloatingRing::is_unit_power(), with one test in each SIMD lane.
u64 floating_group(const u64* moduli, const u64* exponents, u64 all_exponents) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t lanes = hn::Lanes(d);
  const auto one = hn::Set(d, 1.0);
  const auto two_52 = hn::Set(d, 0x1p52);
  const auto rounder = hn::Set(d, 0x1.8p52);  // adding it rounds to an integer
  const auto exponent_unit = hn::Set(du, u64{1} << 52);
  const auto reduce = [&](auto x, auto modulus, auto inverse) {
    return hn::NegMulAdd(hn::Sub(hn::MulAdd(x, inverse, rounder), rounder), modulus, x);
  };
  HWY_ALIGN std::array<double, kGroup> residues;
  HWY_ALIGN std::array<double, kGroup> floating_moduli;
  HWY_ALIGN std::array<double, kGroup> inverses;
  HWY_ALIGN std::array<u64, kGroup> bits;

  // The top five bits of an exponent need no squarings: they go into the double's exponent field.
  const int steps = std::max(static_cast<int>(highest_bit(all_exponents)) - 4, 0);
  for (std::size_t i = 0; i < kGroup; i += lanes) {
    const auto modulus = hn::Sub(hn::Or(hn::BitCast(d, hn::LoadU(du, moduli + i)), two_52), two_52);
    const auto inverse = hn::Div(one, modulus);
    const auto exponent = hn::LoadU(du, exponents + i);
    const auto top = hn::ShiftLeft<52>(hn::ShiftRightSame(exponent, steps));
    const auto start = hn::BitCast(d, hn::Add(hn::BitCast(du, one), top));
    hn::Store(modulus, d, &floating_moduli[i]);
    hn::Store(inverse, d, &inverses[i]);
    hn::Store(reduce(start, modulus, inverse), d, &residues[i]);
    hn::Store(hn::ShiftLeftSame(exponent, 53 - steps), du, &bits[i]);
  }
  for (int step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < kGroup; i += lanes) {
      const auto x = hn::Load(d, &residues[i]);
      const auto bit = hn::And(hn::ShiftLeftSame(hn::Load(du, &bits[i]), step), exponent_unit);
      const auto doubled = hn::BitCast(d, hn::Add(hn::BitCast(du, x), bit));
      const auto high = hn::Mul(x, doubled);
      const auto low = hn::MulSub(x, doubled, high);
      const auto reduced =
          reduce(high, hn::Load(d, &floating_moduli[i]), hn::Load(d, &inverses[i]));
      hn::Store(hn::Add(reduced, low), d, &residues[i]);
    }
  }
  u64 units = 0;
  for (std::size_t i = 0; i < kGroup; i += lanes) {
    std::array<u8, 8> mask{};
    hn::StoreMaskBits(d, hn::Eq(hn::Load(d, &residues[i]), one), mask.data());
    units |= u64{mask[0]} << i;
  }
  return units;
}

#endif

u64 test_group(const u64* moduli, const u64* exponents) {
  u64 all_exponents = 1;
  for (std::size_t i = 0; i < kGroup; ++i) all_exponents |= exponents[i];
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64
  u64 all_moduli = 0;
  for (std::size_t i = 0; i < kGroup; ++i) all_moduli |= moduli[i];
  if ((all_moduli | all_exponents) < FloatingRing::kLimit) {
    return floating_group(moduli, exponents, all_exponents);
  }
#endif
  return montgomery_group(moduli, exponents, all_exponents);
}

std::size_t find_units(const u64* moduli, const u64* exponents, std::size_t size, u32* found) {
  std::size_t count = 0;
  for (std::size_t first = 0; first < size; first += kGroup) {
    const std::size_t left = size - first;
    u64 units = 0;
    if (left >= kGroup) {
      units = test_group(moduli + first, exponents + first);
    } else {
      std::array<u64, kGroup> last_moduli{};
      std::array<u64, kGroup> last_exponents{};
      last_moduli.fill(3);
      std::copy_n(moduli + first, left, last_moduli.begin());
      std::copy_n(exponents + first, left, last_exponents.begin());
      units = test_group(last_moduli.data(), last_exponents.data()) & low_bits(left);
    }
    for (; units != 0; units &= units - 1) {
      found[count++] = static_cast<u32>(first) + lowest_bit(units);
    }
  }
  return count;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(find_units);

std::size_t find_unit_powers(std::span<const u64> moduli, std::span<const u64> exponents,
                             u32* found) {
  return HWY_DYNAMIC_DISPATCH(find_units)(moduli.data(), exponents.data(), moduli.size(), found);
}

}  // namespace nimbit::cpu
#endif
