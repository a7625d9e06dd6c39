#include "kernels/numbers/cpu/powers.hpp"

#include <algorithm>
#include <array>

#include "kernels/numbers/rings.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/numbers/cpu/powers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// A group is enough independent powers to hide the latency of one multiplication.
constexpr std::size_t kGroup = 64;

struct Group {
  const u64* moduli;
  const u64* exponents;
  int length;  // of the longest exponent, in bits
};

// Each *_group function runs kGroup tests, and returns a mask of those whose power is a unit.
template <bool kBaseIsTwo>
u64 montgomery_group(Group group, Base base, Units units) {
  u64 found = 0;
  for (std::size_t first = 0; first < kGroup; first += 4) {
    const auto ring = [&](std::size_t i) { return WordRing<u64>(group.moduli[first + i], base); };
    const std::array rings{ring(0), ring(1), ring(2), ring(3)};
    std::array x{rings[0].one(), rings[1].one(), rings[2].one(), rings[3].one()};
    for (int bit = group.length; bit-- > 0;) {
      for (std::size_t i = 0; i < 4; ++i) {
        const u64 square = rings[i].multiply(x[i], x[i]);
        const u64 if_set = 0 - (group.exponents[first + i] >> bit & 1);
        x[i] = kBaseIsTwo ? rings[i].add(square, square & if_set)
                          : square ^ ((square ^ rings[i].times_base(square)) & if_set);
      }
    }
    for (std::size_t i = 0; i < 4; ++i) {
      const bool is_unit = (units != Units::kMinusOne && x[i] == rings[i].one()) ||
                           (units != Units::kOne && x[i] == rings[i].minus_one());
      found |= u64{is_unit ? 1U : 0U} << (first + i);
    }
  }
  return found;
}

#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64

// The arithmetic of FloatingRing, with one test in each lane. With kShort, a square fits a double.
template <bool kShort = false>
class FloatingGroup {
 public:
  explicit FloatingGroup(Group group) : exponents_(group.exponents), left_(group.length) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals modulus = to_reals(hn::LoadU(kWords, group.moduli + i));
      hn::Store(modulus, kReals, &moduli_[i]);
      hn::Store(hn::Div(hn::Set(kReals, 1.0), modulus), kReals, &inverses_[i]);
    });
  }

  // A multiplication by 2^digit is an addition to a double's exponent. So the first five bits take
  // no squaring, and after them, one multiplication serves `width` bits.
  HWY_INLINE void raise_two(int width) {
    const auto times_digit = [&](Reals x, std::size_t i, int bits) HWY_ATTR {
      const auto moved = hn::Shl(hn::LoadU(kWords, exponents_ + i), word(52 - left_));
      const auto digit = hn::And(moved, hn::Set(kWords, low_bits(static_cast<u64>(bits)) << 52));
      return hn::BitCast(kReals, hn::Add(hn::BitCast(kWords, x), digit));
    };
    left_ = std::max(left_ - 5, 0);
    update([&](Reals, std::size_t i)
               HWY_ATTR { return reduce(times_digit(hn::Set(kReals, 1.0), i, 5), i); });
    while (left_ > 0) {
      const int bits = std::min(width, left_);
      left_ -= bits;
      for (int bit = 1; bit < bits; ++bit)
        update([&](Reals x, std::size_t i) HWY_ATTR { return multiply(x, x, i); });
      update([&](Reals x, std::size_t i)
                 HWY_ATTR { return multiply(x, times_digit(x, i, bits), i); });
    }
  }

  // The power of the first `exact_bits` bits fits a double. If `folds` is set, so does the product
  // of a residue and the base, which then needs no reduction of its own.
  HWY_INLINE void raise(Base base, int exact_bits, bool folds) {
    const auto if_set = [&](Reals yes, Reals no, std::size_t i, int bit) HWY_ATTR {
      const auto set = hn::TestBit(hn::LoadU(kWords, exponents_ + i), word(i64{1} << bit));
      return hn::IfThenElse(hn::RebindMask(kReals, set), yes, no);
    };
    const Reals factor = hn::Set(kReals, static_cast<double>(base.numerator));
    const int first = left_;
    left_ = std::max(left_ - exact_bits, 0);
    update([&](Reals, std::size_t i) HWY_ATTR {
      Reals x = hn::Set(kReals, 1.0);
      for (int bit = first; bit-- > left_;) x = hn::Mul(x, if_set(hn::Mul(x, factor), x, i, bit));
      return reduce(x, i);
    });
    while (folds && left_-- > 0) {
      update([&](Reals x, std::size_t i)
                 HWY_ATTR { return multiply(x, if_set(hn::Mul(x, factor), x, i, left_), i); });
    }
    while (left_-- > 0) {
      update([&](Reals x, std::size_t i) HWY_ATTR { return multiply(x, x, i); });
      update([&](Reals x, std::size_t i)
                 HWY_ATTR { return if_set(multiply(x, factor, i), x, i, left_); });
    }
  }

  [[nodiscard]] HWY_INLINE u64 units(Units wanted) const {
    u64 found = 0;
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Reals x = hn::Load(kReals, &residues_[i]);
      const Reals compared = wanted == Units::kOneOrMinusOne ? hn::Abs(x) : x;
      const Reals unit = hn::Set(kReals, wanted == Units::kMinusOne ? -1.0 : 1.0);
      found |= u64{bits_of(kReals, hn::Eq(compared, unit))} << i;
    });
    return found;
  }

 private:
  static Words word(i64 value) { return hn::Set(kWords, static_cast<u64>(value)); }

  template <class Visit>
  static HWY_INLINE void for_each_vector(Visit visit) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kGroup; i += hn::Lanes(kReals)) visit(i);
  }

  template <class Step>
  HWY_INLINE void update(Step step) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      hn::Store(step(hn::Load(kReals, &residues_[i]), i), kReals, &residues_[i]);
    });
  }

  [[nodiscard]] HWY_INLINE Reals reduce(Reals x, std::size_t i) const {
    return hn::NegMulAdd(rounded_product(x, hn::Load(kReals, &inverses_[i])),
                         hn::Load(kReals, &moduli_[i]), x);
  }

  [[nodiscard]] HWY_INLINE Reals multiply(Reals x, Reals y, std::size_t i) const {
    const Reals high = hn::Mul(x, y);
    return kShort ? reduce(high, i) : hn::Add(reduce(high, i), hn::MulSub(x, y, high));
  }

  HWY_ALIGN std::array<double, kGroup> residues_{};
  HWY_ALIGN std::array<double, kGroup> moduli_{};
  HWY_ALIGN std::array<double, kGroup> inverses_{};
  const u64* exponents_;
  int left_;  // bits of the exponents that are still to be done
};

#endif

// Calls test(group) for each group, the last one padded, and lists the units.
template <class Test>
HWY_INLINE std::size_t in_groups(std::span<const u64> moduli, const u64* exponents, u32* found,
                                 Test test) {
  std::array<u64, kGroup> last_moduli;     // NOLINT(*-member-init): filled if it is needed
  std::array<u64, kGroup> last_exponents;  // NOLINT(*-member-init)
  std::size_t count = 0;
  for (std::size_t first = 0; first < moduli.size(); first += kGroup) {
    Group group{moduli.data() + first, exponents + first, 0};
    const std::size_t left = moduli.size() - first;
    if (left < kGroup) {
      std::fill(std::copy_n(group.moduli, left, last_moduli.begin()), last_moduli.end(), 3);
      std::fill(std::copy_n(group.exponents, left, last_exponents.begin()), last_exponents.end(),
                0);
      group = {last_moduli.data(), last_exponents.data(), 0};
    }
    u64 all = 1;
    for (std::size_t i = 0; i < kGroup; ++i) all |= group.exponents[i];
    group.length = static_cast<int>(highest_bit(all)) + 1;
    const u64 units = test(group) & low_bits(left);
    for (std::size_t i = 0; i < kGroup; i += hn::Lanes(kInts)) {
      const auto bits = static_cast<u32>(units >> i & low_bits(hn::Lanes(kInts)));
      count += store_chosen(count_from(first + i), bits, found + count);
    }
  }
  return count;
}

HWY_FLATTEN std::size_t find_units(Base base, Units units, std::span<const u64> moduli,
                                   const u64* exponents, u32* found) {
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64
  u64 all = 1;
  for (const u64 modulus : moduli) all |= modulus;
  const int spare_bits = static_cast<int>(FloatingRing::kBits - highest_bit(all)) - 1;
  if (spare_bits > 0 && base == 2) {
    const auto width = static_cast<int>(highest_bit(static_cast<u64>(spare_bits) + 1));
    const auto raise = [&](auto powers) HWY_ATTR {
      powers.raise_two(width);
      return powers.units(units);
    };
    // A power of 2 adds no digits to a square.
    return in_groups(moduli, exponents, found, [&](Group group) HWY_ATTR {
      return all >> 27 == 0 ? raise(FloatingGroup<true>(group)) : raise(FloatingGroup<>(group));
    });
  }
  if (spare_bits > 0 && base.is_small()) {
    int exact_bits = 0;
    const double size = static_cast<double>(base.size());
    for (double largest = size; largest <= 0x1p50; largest *= largest * size) ++exact_bits;
    return in_groups(moduli, exponents, found, [&](Group group) HWY_ATTR {
      FloatingGroup<> powers(group);
      powers.raise(base, exact_bits, FloatingRing::serves(all, base));
      return powers.units(units);
    });
  }
#endif
  return in_groups(moduli, exponents, found, [&](Group group) HWY_ATTR {
    return base == 2 ? montgomery_group<true>(group, 2, units)
                     : montgomery_group<false>(group, base, units);
  });
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(find_units);

std::size_t find_unit_powers(Base base, Units units, std::span<const u64> moduli,
                             const u64* exponents, u32* found) {
  return HWY_DYNAMIC_DISPATCH(find_units)(base, units, moduli, exponents, found);
}

}  // namespace nimbit::cpu
#endif
