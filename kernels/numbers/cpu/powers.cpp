#include "kernels/numbers/cpu/powers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/numbers/cpu/power_group.hpp"
#include "kernels/numbers/rings.hpp"

#define HWY_TARGET_INCLUDE "kernels/numbers/cpu/powers.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

using hn::Add, hn::Mul, hn::MulAdd, hn::MulSub, hn::NegMulAdd;
#include "kernels/numbers/real_steps-inl.hpp"

bool fits_reals(const PowerGroup& group) {
  return HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && group.modulus_bits < RealLimits::kRidingLimit &&
         group.base_size <= RealLimits::kLargestFactor;
}

// Whether the base is 2, and each digit of an exponent can move left into a double's exponent.
bool shifts(const PowerGroup& group) { return group.doubles() && group.length() <= 52; }

enum class Residues : u8 {
  kShort,  // one digit, whose square fits a double
  kOneDigit,
  kTwoDigits,
};

// Raises a group in doubles, with one power in each lane.
template <Residues kResidues>
class RealGroup {
 public:
  // NOLINTNEXTLINE(*-member-init): start() fills the digits
  HWY_INLINE explicit RealGroup(const PowerGroup& group)
      : exponents_(group.exponents), left_(group.length()) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals modulus = to_reals(load_words(group.moduli + i));
      hn::Store(modulus, kReals, &moduli_[i]);
      hn::Store(hn::Div(real(1), modulus), kReals, &inverses_[i]);
    });
    const u64 limit =
        kResidues == Residues::kOneDigit ? RealLimits::kOneDigitLimit : RealLimits::kRidingLimit;
    const u64 largest_rider = limit / group.modulus_bits;
    if (kResidues == Residues::kShort || (shifts(group) && largest_rider >= 2)) {
      raise_two(static_cast<int>(highest_bit(highest_bit(largest_rider) + 1)), group.exponent_bits);
    } else {
      raise(group, group.base_size <= largest_rider);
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

  HWY_INLINE void write(u64* out) const {
    for_each_vector([&](std::size_t i)
                        HWY_ATTR { hn::StoreU(least_positive(at(low_, i), i), kWords, out + i); });
  }

  template <class Result>
  HWY_INLINE void write(const u64* moduli, Result* out) const {
    // Lanes multiply half words, which hold the digits of a result that is one word.
    using Digit = std::conditional_t<sizeof(Result) == sizeof(u64), u32, u64>;
    alignas(64) std::array<u64, kPowerGroup> low;   // NOLINT(*-member-init)
    alignas(64) std::array<u64, kPowerGroup> high;  // NOLINT(*-member-init)
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals borrow = hn::IfThenElseZero(hn::Lt(at(low_, i), real(0)), real(1));
      hn::Store(least_positive(at(low_, i), i), kWords, &low[i]);
      hn::Store(least_positive(hn::Sub(at(high_, i), borrow), i), kWords, &high[i]);
    });
    for (std::size_t i = 0; i < kPowerGroup; ++i)
      out[i] = Result{static_cast<Digit>(high[i])} * static_cast<Digit>(moduli[i]) + low[i];
  }

 private:
  using Lanes = std::array<double, kPowerGroup>;

  // A multiplication by 2^digit is an addition to a double's exponent. So the first five bits take
  // no squaring, and after them, one rider serves `width` bits.
  HWY_INLINE void raise_two(int width, u64 exponent_bits) {
    u64 mask = low_bits(5);
    const auto raised = [&](Reals x, std::size_t i) HWY_ATTR {
      const Words moved = hn::Shl(load_words(exponents_ + i), word(52 - left_));
      const Words digit = hn::And(moved, hn::Set(kWords, mask << 52));
      return hn::BitCast(kReals, Add(hn::BitCast(kWords, x), digit));
    };
    left_ = std::max(left_ - 5, 0);
    start([&](std::size_t i) HWY_ATTR { return raised(real(1), i); });
    while (left_ > 0) {
      const int bits = std::min(width, left_);
      left_ -= bits;
      mask = low_bits(static_cast<u64>(bits));
      const bool has_rider = (exponent_bits >> left_ & mask) != 0;
      for (int bit = has_rider ? 1 : 0; bit < bits; ++bit) square();
      if (has_rider) square(raised);
    }
  }

  HWY_INLINE void raise(const PowerGroup& group, bool rides) {
    alignas(64) Lanes bases;  // NOLINT(*-member-init)
    if (const i64* each = group.bases.each) {
      std::transform(each, each + kPowerGroup, bases.begin(), [](i64 x) { return to_real(x); });
    } else {
      bases.fill(to_real(group.bases.common.numerator));
    }
    const auto factor = [&](std::size_t i) HWY_ATTR {
      const auto as_signed = [](auto lanes) HWY_ATTR {
        return hn::BitCast(hn::RebindToSigned<decltype(kWords)>(), lanes);
      };
      const Words leading = hn::Shl(load_words(exponents_ + i), word(63 - left_));
      return hn::BitCast(kReals, hn::IfNegativeThenElse(as_signed(leading), as_signed(at(bases, i)),
                                                        as_signed(real(1))));
    };
    const auto raised = [&](Reals x, std::size_t i) HWY_ATTR { return Mul(x, factor(i)); };
    // The power of the first bits is small, and needs no reduction.
    low_.fill(1);
    const auto size = static_cast<double>(group.base_size);
    double largest = size;
    while (left_ > 0 && largest <= RealLimits::kLargestFactor) {
      largest *= largest * size;
      --left_;
      for_each_vector([&](std::size_t i) HWY_ATTR {
        hn::Store(Mul(at(low_, i), raised(at(low_, i), i)), kReals, &low_[i]);
      });
    }
    start([&](std::size_t i) HWY_ATTR { return at(low_, i); });
    while (left_-- > 0) {
      const bool has_factor = (group.exponent_bits >> left_ & 1) != 0;
      if (has_factor && rides) {
        square(raised);
        continue;
      }
      square();
      if (has_factor)
        for_each_vector([&](std::size_t i) HWY_ATTR { scale(i, factor(i), factor(i)); });
    }
  }

  static Reals real(double value) { return hn::Set(kReals, value); }
  static Words word(int value) { return hn::Set(kWords, static_cast<u64>(value)); }
  static Reals at(const Lanes& lanes, std::size_t i) { return hn::Load(kReals, &lanes[i]); }

  // For a digit from -n to n - 1.
  [[nodiscard]] HWY_INLINE Words least_positive(Reals digit, std::size_t i) const {
    return to_words(Add(digit, hn::IfThenElseZero(hn::Lt(digit, real(0)), at(moduli_, i))));
  }

  template <class Visit>
  static HWY_INLINE void for_each_vector(Visit visit) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kPowerGroup; i += hn::Lanes(kReals)) visit(i);
  }

  template <class Value>
  HWY_INLINE void start(Value value) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals x = value(i);
      const Reals inverse = at(inverses_, i);
      hn::Store(reduce(x, at(moduli_, i), inverse), kReals, &low_[i]);
      if (kResidues == Residues::kTwoDigits)
        hn::Store(reduce(rounded_product(x, inverse), at(moduli_, i), inverse), kReals, &high_[i]);
    });
  }

  HWY_INLINE void scale(std::size_t i, Reals for_low, Reals for_high) {
    Reals low = at(low_, i);
    if (kResidues == Residues::kShort) {
      low = reduce(Mul(low, for_low), at(moduli_, i), at(inverses_, i));
    } else if (kResidues == Residues::kOneDigit) {
      low = multiply(low, for_low, at(moduli_, i), at(inverses_, i));
    } else {
      Reals high = at(high_, i);
      multiply_digits(low, high, for_low, for_high, at(moduli_, i), at(inverses_, i));
      hn::Store(high, kReals, &high_[i]);
    }
    hn::Store(low, kReals, &low_[i]);
  }

  // with_rider(x, i) is x times the riders of the vector at i.
  template <class WithRider>
  HWY_INLINE void square(WithRider with_rider) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals raised = with_rider(at(low_, i), i);
      scale(i, raised, Add(raised, raised));
    });
  }

  HWY_INLINE void square() {
    square([](Reals x, std::size_t /*i*/) HWY_ATTR { return x; });
  }

  alignas(64) Lanes low_;
  alignas(64) Lanes high_;
  alignas(64) Lanes moduli_;
  alignas(64) Lanes inverses_;
  const u64* exponents_;
  int left_;  // bits of the exponents that are still to be done
};

// Calls use(a RealGroup of one digit). A power of 2 adds no digits to a square.
template <class Use>
HWY_INLINE auto raise_one_digit(const PowerGroup& group, Use use) {
  if (shifts(group) && group.modulus_bits >> 27 == 0)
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
    PowerGroup group{.bases = bases.each != nullptr ? Bases(whole(bases.each, own_bases)) : bases,
                     .moduli = whole(moduli.data(), last_moduli),
                     .exponents = whole(exponents, last_exponents),
                     .count = count,
                     .base_size = bases.common.size()};
    if (kReduces &&
        (bases.common.denominator != 1 || group.base_size > RealLimits::kLargestFactor)) {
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
  in_groups<true>(bases, moduli, exponents,
                  [&](std::size_t first, const PowerGroup& group) HWY_ATTR {
                    u64 mask = 0;
                    if (fits_reals(group)) {
                      mask = raise_one_digit(
                          group, [&](const auto& reals) HWY_ATTR { return reals.units(units); });
                    } else {
                      std::array<u64, kPowerGroup> powers{};
                      raise_in_words(group, powers.data());
                      for (std::size_t i = 0; i < kPowerGroup; ++i) {
                        const u64 is_one = units != Units::kMinusOne && powers[i] == 1 ? 1 : 0;
                        const u64 is_minus_one =
                            units != Units::kOne && powers[i] + 1 == group.moduli[i] ? 1 : 0;
                        mask |= (is_one | is_minus_one) << i;
                      }
                    }
                    mask &= low_bits(group.count);
                    for (std::size_t i = 0; i < kPowerGroup; i += hn::Lanes(kInts)) {
                      const auto bits = static_cast<u32>(mask >> i & low_bits(hn::Lanes(kInts)));
                      count += store_chosen(count_from(first + i), bits, found + count);
                    }
                  });
  return count;
}

HWY_FLATTEN void raise_all(Bases bases, std::span<const u64> moduli, const u64* exponents,
                           u64* out) {
  in_groups<true>(bases, moduli, exponents,
                  [&](std::size_t first, const PowerGroup& group) HWY_ATTR {
                    if (fits_reals(group))
                      return raise_one_digit(
                          group, [&](const auto& reals) HWY_ATTR { reals.write(out + first); });
                    raise_in_words(group, out + first);
                  });
}

HWY_FLATTEN void raise_all_modulo_squares(Bases bases, std::span<const u64> moduli,
                                          const u64* exponents, WordsOrWide out) {
  in_groups<false>(bases, moduli, exponents,
                   [&](std::size_t first, const PowerGroup& group) HWY_ATTR {
                     if (fits_reals(group)) {
                       const RealGroup<Residues::kTwoDigits> reals(group);
                       if (out.words != nullptr)
                         return reals.write(group.moduli, out.words + first);
                       return reals.write(group.moduli, out.wide + first);
                     }
                     if (out.words == nullptr)
                       return raise_in_words_modulo_squares(group, out.wide + first);
                     std::array<i128, kPowerGroup> powers{};
                     raise_in_words_modulo_squares(group, powers.data());
                     std::ranges::copy(powers, out.words + first);
                   });
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

std::size_t find_unit_powers(Bases bases, Units units, std::span<const u64> moduli,
                             const u64* exponents, u32* found) {
  return NIMBIT_SIMD(find_units)(bases, units, moduli, exponents, found);
}

void find_powers(Bases bases, std::span<const u64> moduli, const u64* exponents, u64* out) {
  NIMBIT_SIMD(raise_all)(bases, moduli, exponents, out);
}

void find_powers_modulo_squares(Bases bases, std::span<const u64> moduli, const u64* exponents,
                                WordsOrWide out) {
  NIMBIT_SIMD(raise_all_modulo_squares)(bases, moduli, exponents, out);
}

}  // namespace nimbit::cpu
#endif
