#include "kernels/numbers/cpu/powers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/numbers/rings.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/numbers/cpu/powers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// The arrays have kPowerGroup elements, of which the first `count` matter.
struct Group {
  Bases bases;
  const u64* moduli;
  const u64* exponents;
  std::size_t count;
  u64 modulus_bits = 0;   // the OR of the moduli, and so a bound on them
  u64 exponent_bits = 0;  // the OR of the exponents
  u64 base_size = 0;      // a bound on the size of the bases

  [[nodiscard]] int length() const { return static_cast<int>(highest_bit(exponent_bits | 1)) + 1; }
  [[nodiscard]] bool doubles() const { return bases.each == nullptr && bases.common == 2; }

  [[nodiscard]] bool fits_reals() const {
    return HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && modulus_bits < RealModulus::kRidingLimit &&
           base_size <= RealModulus::kLargestFactor;
  }
};

// Raises four powers side by side in integers, modulo the odd parts of their moduli, and calls
// take(i, ring, power) for each. A base other than 2 is multiplied in for three bits at once.
template <class Ring, class Take>
HWY_INLINE void raise_words(const Group& group, Take take) {
  constexpr int kWindow = 3;
  for (std::size_t first = 0; first < group.count; first += 4) {
    const auto ring = [&](std::size_t i) {
      const i64* each = group.bases.each;
      return Ring(odd_part(group.moduli[i]), each != nullptr ? Base(each[i]) : group.bases.common);
    };
    const std::array rings{ring(first), ring(first + 1), ring(first + 2), ring(first + 3)};
    const u64* exponents = group.exponents + first;
    std::array x{rings[0].one(), rings[1].one(), rings[2].one(), rings[3].one()};
    const auto update = [&](auto step) HWY_ATTR {
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) x[i] = step(i);
    };
    if (group.doubles()) {
      for (int bit = group.length(); bit-- > 0;)
        update([&](std::size_t i) { return rings[i].square(x[i], exponents[i] >> bit & 1); });
    } else {
      std::array<decltype(x), 1 << kWindow> powers{x};
      for (std::size_t k = 1; k < powers.size(); ++k) {
        update([&](std::size_t i) { return rings[i].times_base(x[i]); });
        powers[k] = x;
      }
      int left = (group.length() - 1) / kWindow * kWindow;
      const auto factor = [&](std::size_t i) {
        return powers[exponents[i] >> left & low_bits(kWindow)][i];
      };
      for (update(factor); (left -= kWindow) >= 0;) {
        for (int bit = 0; bit < kWindow; ++bit)
          update([&](std::size_t i) { return rings[i].square(x[i], 0); });
        update([&](std::size_t i) { return rings[i].multiply(x[i], factor(i)); });
      }
    }
    for (std::size_t i = 0; i < 4; ++i) take(first + i, rings[i], x[i]);
  }
}

enum class Residues : u8 {
  kShort,  // one digit, whose square fits a double
  kOneDigit,
  kTwoDigits,
};

// The arithmetic of RealModulus, with one power in each lane. The compiler turns the plain loops
// into vector code for each SIMD level.
template <Residues kResidues>
class RealGroup {
 public:
  // NOLINTNEXTLINE(*-member-init): start() fills the digits
  HWY_INLINE explicit RealGroup(const Group& group) : group_(group), left_(group.length()) {
    for_each_lane([&](std::size_t i) {
      moduli_[i] = to_real(static_cast<i64>(group.moduli[i]));
      inverses_[i] = 1 / moduli_[i];
    });
    const u64 limit =
        kResidues == Residues::kOneDigit ? RealModulus::kOneDigitLimit : RealModulus::kRidingLimit;
    const u64 largest_rider = limit / group.modulus_bits;
    if (group.doubles() && largest_rider >= 2) {
      raise_two(static_cast<int>(highest_bit(highest_bit(largest_rider) + 1)));
    } else {
      raise(group.base_size <= largest_rider);
    }
  }

  [[nodiscard]] HWY_INLINE u64 units(Units wanted) const {
    u64 found = 0;
    for (std::size_t i = 0; i < kPowerGroup; i += hn::Lanes(kReals)) {
      const Reals x = hn::Load(kReals, &low_[i]);
      const Reals compared = wanted == Units::kOneOrMinusOne ? hn::Abs(x) : x;
      const Reals unit = hn::Set(kReals, wanted == Units::kMinusOne ? -1.0 : 1.0);
      found |= u64{bits_of(kReals, hn::Eq(compared, unit))} << i;
    }
    return found;
  }

  HWY_INLINE void write(u64* HWY_RESTRICT out) const {
    for_each_lane([&](std::size_t i) {
      const i64 x = to_integer(low_[i]);
      out[i] = static_cast<u64>(x + (x >> 63 & to_integer(moduli_[i])));
    });
  }

  HWY_INLINE void write(i128* out) const {
    for (std::size_t i = 0; i < group_.count; ++i)
      out[i] = join_digits(to_integer(low_[i]), to_integer(high_[i]), to_integer(moduli_[i]));
  }

 private:
  using Lanes = std::array<double, kPowerGroup>;

  // A multiplication by 2^digit is an addition to a double's exponent. So the first five bits take
  // no squaring, and after them, one rider serves `width` bits.
  HWY_INLINE void raise_two(int width) {
    const auto times_digit = [this, exponents = group_.exponents](int bits) {
      return [exponents, left = left_, mask = low_bits(static_cast<u64>(bits))](double x,
                                                                                std::size_t i) {
        return std::bit_cast<double>(std::bit_cast<u64>(x) + ((exponents[i] >> left & mask) << 52));
      };
    };
    left_ = std::max(left_ - 5, 0);
    start([raised = times_digit(5)](std::size_t i) { return raised(1, i); });
    while (left_ > 0) {
      const int bits = std::min(width, left_);
      left_ -= bits;
      const bool has_rider =
          (group_.exponent_bits >> left_ & low_bits(static_cast<u64>(bits))) != 0;
      for (int bit = has_rider ? 1 : 0; bit < bits; ++bit) square();
      if (has_rider) square(times_digit(bits));
    }
  }

  HWY_INLINE void raise(bool rides) {
    HWY_ALIGN std::array<u64, kPowerGroup> bases;  // NOLINT(*-member-init): the bits of doubles
    const auto bits_of_real = [](i64 x) { return std::bit_cast<u64>(to_real(x)); };
    if (const i64* each = group_.bases.each) {
      for_each_lane([&](std::size_t i) { bases[i] = bits_of_real(each[i]); });
    } else {
      bases.fill(bits_of_real(group_.bases.common.numerator));
    }
    const auto factor = [&, exponents = group_.exponents](std::size_t i) {
      const u64 base = bases[i];
      const bool is_set = (exponents[i] & u64{1} << left_) != 0;
      return std::bit_cast<double>(is_set ? base : std::bit_cast<u64>(1.0));
    };
    // The power of the first bits is small, and needs no reduction.
    --left_;
    for_each_lane([&](std::size_t i) { low_[i] = factor(i); });
    const auto size = static_cast<double>(group_.base_size);
    for (double largest = size * size * size; left_ > 0 && largest <= RealModulus::kLargestFactor;
         largest *= largest * size) {
      --left_;
      for_each_lane([&](std::size_t i) { low_[i] *= low_[i] * factor(i); });
    }
    start([&](std::size_t i) { return low_[i]; });
    while (left_-- > 0) {
      const bool has_factor = (group_.exponent_bits >> left_ & 1) != 0;
      if (has_factor && rides) {
        square([&](double x, std::size_t i) { return x * factor(i); });
        continue;
      }
      square();
      if (has_factor) for_each_lane([&](std::size_t i) { multiply(i, factor(i), factor(i)); });
    }
  }

  template <class Visit>
  static HWY_INLINE void for_each_lane(Visit visit) {
#pragma GCC ivdep
    for (std::size_t i = 0; i < kPowerGroup; ++i) visit(i);
  }

  [[nodiscard]] HWY_INLINE RealModulus modulus(std::size_t i) const {
    return {.n = moduli_[i], .inverse = inverses_[i]};
  }

  template <class Value>
  HWY_INLINE void start(Value value) {
    for_each_lane([&](std::size_t i) {
      const double x = value(i);
      low_[i] = modulus(i).reduce(x);
      if (kResidues == Residues::kTwoDigits) high_[i] = modulus(i).reduce(modulus(i).quotient(x));
    });
  }

  HWY_INLINE void multiply(std::size_t i, double for_low, double for_high) {
    if (kResidues == Residues::kShort) {
      low_[i] = modulus(i).reduce(low_[i] * for_low);
    } else if (kResidues == Residues::kOneDigit) {
      low_[i] = modulus(i).multiply(low_[i], for_low);
    } else {
      const auto x = modulus(i).multiply({.low = low_[i], .high = high_[i]}, for_low, for_high);
      low_[i] = x.low;
      high_[i] = x.high;
    }
  }

  // with_rider(x, i) is x times the rider of lane i.
  template <class WithRider>
  HWY_INLINE void square(WithRider with_rider) {
    for_each_lane([&](std::size_t i) {
      const double raised = with_rider(low_[i], i);
      multiply(i, raised, raised + raised);
    });
  }

  HWY_INLINE void square() {
    square([](double x, std::size_t /*lane*/) { return x; });
  }

  alignas(64) Lanes low_;
  alignas(64) Lanes high_;
  alignas(64) Lanes moduli_;
  alignas(64) Lanes inverses_;
  const Group& group_;
  int left_;  // bits of the exponents that are still to be done
};

// Calls use(a RealGroup of one digit). A power of 2 adds no digits to a square.
template <class Use>
HWY_INLINE auto raise_one_digit(const Group& group, Use use) {
  if (group.doubles() && group.modulus_bits >> 27 == 0)
    return use(RealGroup<Residues::kShort>(group));
  return use(RealGroup<Residues::kOneDigit>(group));
}

// Calls visit(first, group) for each group. The last one is padded with its last power. With
// kReduces, a common base that fits no lane gives way to its residues.
template <bool kReduces, class Visit>
HWY_INLINE void in_groups(Bases bases, std::span<const u64> moduli, const u64* exponents,
                          Visit visit) {
  std::array<u64, kPowerGroup> last_moduli;     // NOLINT(*-member-init): filled if it is needed
  std::array<u64, kPowerGroup> last_exponents;  // NOLINT(*-member-init)
  std::array<i64, kPowerGroup> own_bases;       // NOLINT(*-member-init)
  for (std::size_t first = 0; first < moduli.size(); first += kPowerGroup) {
    const std::size_t count = std::min(kPowerGroup, moduli.size() - first);
    const auto whole = [&](const auto* column, auto& copy) {
      if (count == kPowerGroup) return column + first;
      std::fill(std::copy_n(column + first, count, copy.begin()), copy.end(),
                column[first + count - 1]);
      return &std::as_const(copy)[0];
    };
    Group group{.bases = bases.each != nullptr ? Bases(whole(bases.each, own_bases)) : bases,
                .moduli = whole(moduli.data(), last_moduli),
                .exponents = whole(exponents, last_exponents),
                .count = count,
                .base_size = bases.common.size()};
    if (kReduces &&
        (bases.common.denominator != 1 || group.base_size > RealModulus::kLargestFactor)) {
      for (std::size_t i = 0; i < kPowerGroup; ++i)
        own_bases[i] = bases.common.modulo(group.moduli[i]);
      group.bases = Bases(own_bases.data());
    }
    for (std::size_t i = 0; i < kPowerGroup; ++i) {
      group.modulus_bits |= group.moduli[i];
      group.exponent_bits |= group.exponents[i];
    }
    if (const i64* each = group.bases.each) {
      i64 size = 0;
      for (std::size_t i = 0; i < kPowerGroup; ++i) size = std::max(size, std::abs(each[i]));
      group.base_size = static_cast<u64>(size);
    }
    visit(first, group);
  }
}

HWY_FLATTEN std::size_t find_units(Bases bases, Units units, std::span<const u64> moduli,
                                   const u64* exponents, u32* found) {
  std::size_t count = 0;
  in_groups<true>(bases, moduli, exponents, [&](std::size_t first, const Group& group) HWY_ATTR {
    u64 mask = 0;
    if (group.fits_reals()) {
      mask = raise_one_digit(group, [&](const auto& reals) HWY_ATTR { return reals.units(units); });
    } else {
      raise_words<WordRing<u64>>(group, [&](std::size_t i, const auto& ring, u64 x) {
        const bool is_unit = (units != Units::kMinusOne && x == ring.one()) ||
                             (units != Units::kOne && x == ring.minus_one());
        mask |= u64{is_unit ? 1U : 0U} << i;
      });
    }
    mask &= low_bits(group.count);
    for (std::size_t i = 0; i < kPowerGroup; i += hn::Lanes(kInts)) {
      const auto bits = static_cast<u32>(mask >> i & low_bits(hn::Lanes(kInts)));
      count += store_chosen(count_from(first + i), bits, found + count);
    }
  });
  return count;
}

// The power of lane i, from its residue modulo the odd part of the modulus.
HWY_INLINE u128 whole_power(const Group& group, std::size_t i, u128 power, u128 modulus) {
  const i64 base = group.bases.each != nullptr ? group.bases.each[i] : group.bases.common.numerator;
  return with_even_part(power, static_cast<u128>(base), group.exponents[i], modulus);
}

HWY_FLATTEN void raise_all(Bases bases, std::span<const u64> moduli, const u64* exponents,
                           u64* out) {
  in_groups<true>(bases, moduli, exponents, [&](std::size_t first, const Group& group) HWY_ATTR {
    if (group.fits_reals())
      return raise_one_digit(group, [&](const auto& reals) HWY_ATTR { reals.write(out + first); });
    raise_words<WordRing<u64>>(group, [&](std::size_t i, const auto& ring, u64 x) {
      out[first + i] = low_word(whole_power(group, i, ring.decode(x), group.moduli[i]));
    });
  });
}

HWY_FLATTEN void raise_all_modulo_squares(Bases bases, std::span<const u64> moduli,
                                          const u64* exponents, i128* out) {
  in_groups<false>(bases, moduli, exponents, [&](std::size_t first, const Group& group) HWY_ATTR {
    if (group.fits_reals()) return RealGroup<Residues::kTwoDigits>(group).write(out + first);
    raise_words<SquareRing>(group, [&](std::size_t i, const auto& ring, Digits<i64> x) {
      const u128 square = u128{group.moduli[i]} * group.moduli[i];
      out[first + i] = static_cast<i128>(whole_power(group, i, ring.decode(x), square));
    });
  });
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(find_units);
HWY_EXPORT(raise_all);
HWY_EXPORT(raise_all_modulo_squares);

std::size_t find_unit_powers(Bases bases, Units units, std::span<const u64> moduli,
                             const u64* exponents, u32* found) {
  return HWY_DYNAMIC_DISPATCH(find_units)(bases, units, moduli, exponents, found);
}

void find_powers(Bases bases, std::span<const u64> moduli, const u64* exponents, u64* out) {
  HWY_DYNAMIC_DISPATCH(raise_all)(bases, moduli, exponents, out);
}

void find_powers_modulo_squares(Bases bases, std::span<const u64> moduli, const u64* exponents,
                                i128* out) {
  HWY_DYNAMIC_DISPATCH(raise_all_modulo_squares)(bases, moduli, exponents, out);
}

}  // namespace nimbit::cpu
#endif
