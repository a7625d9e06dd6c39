#include "kernels/orbit/cpu/class_primes.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "kernels/numbers/rings.hpp"
#include "kernels/numbers/small_primes.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/class_primes.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/orbit/cpu/multiples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// Moves the offsets on by some classes.
void advance(Strides& strides, u32 classes, u32* starts) {
  for (std::size_t i = 0; i < strides.count + hn::Lanes(kInts); i += hn::Lanes(kInts)) {
    const Ints prime = hn::LoadU(kInts, &strides.primes[i]);
    const auto add = [&](Ints a, Ints b)
                         HWY_ATTR { return hn::Min(hn::Add(a, b), hn::Sub(hn::Add(a, b), prime)); };
    const Ints step = hn::LoadU(kInts, &strides.steps[i]);
    Ints offset = hn::LoadU(kInts, &strides.offsets[i]);
    for (u32 done = 0; done < classes; ++done) offset = add(offset, step);
    hn::StoreU(offset, kInts, &strides.offsets[i]);
    hn::StoreU(add(offset, hn::LoadU(kInts, &strides.halves[i])), kInts, starts + i);
  }
}

// ANDs each pattern, from its byte starts[i] on, into the bitmap. A pass takes four patterns, and
// the last pass repeats one if it has fewer.
void apply_patterns(std::span<const Pattern* const> patterns, const u32* starts, RankedBits& bits) {
  const hn::CappedTag<u8, kVectorSlack> tag;
  const auto lanes = static_cast<u32>(hn::Lanes(tag));
  struct Reader {
    const u8* bytes;
    u32 period, step, at;
  };
  for (std::size_t first = 0; first < patterns.size(); first += 4) {
    const auto reader_of = [&](std::size_t j) {
      const std::size_t i = std::min(first + j, patterns.size() - 1);
      const u32 period = patterns[i]->period;
      return Reader{patterns[i]->bytes.data(), period, lanes % period, starts[i]};
    };
    std::array readers{reader_of(0), reader_of(1), reader_of(2), reader_of(3)};
    for (u8 *to = bits.bytes(), *last = to + bits.size() / 8; to <= last; to += lanes) {
      auto kept = hn::LoadU(tag, to);
      for (auto& [bytes, period, step, at] : readers) {
        kept = hn::And(kept, hn::LoadU(tag, bytes + at));
        at = lesser(at + step, at + step - period);
      }
      hn::StoreU(kept, tag, to);
    }
  }
}

// Eight multiples of p span p bytes, and then their places in the bytes repeat. The last round
// runs past the bitmap's end.
void strike_dense(std::span<const u32> primes, const u32* starts, RankedBits& bits) {
  const u8* last = bits.bytes() + bits.size() / 8;
  for (const u32 prime : primes) {
    std::array<u32, 8> places{};
    std::array<u8, 8> masks{};
    for (u32 j = 0, cell = *starts++; j < 8; ++j, cell += prime) {
      places[j] = cell / 8;
      masks[j] = static_cast<u8>(~(1U << cell % 8));
    }
    for (u8* round = bits.bytes(); round <= last; round += prime) {
      HWY_UNROLL(8)
      for (u32 j = 0; j < 8; ++j) round[places[j]] &= masks[j];
    }
  }
}

// For primes with few multiples, whose own loops would be mispredicted.
void strike_sparse(std::span<const u32> primes, const u32* starts, RankedBits& bits) {
  Hits hits;
  std::size_t count = 0;
  const auto strike = [&] {
    for (const u32 cell : std::span(hits.cells).first(std::exchange(count, 0))) bits.clear(cell);
  };
  for_each_multiple(primes, starts, bits.size(), [&](Ints cells, Ints, u32 chosen) HWY_ATTR {
    count += store_chosen(cells, chosen, &hits.cells[count]);
    if (count >= Hits::kFull) strike();
  });
  strike();
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

namespace {

constexpr u32 kLargestWheel = 420;
constexpr u32 kLeastDenseMultiples = 64;

// Bit i is keeps(i % period).
template <class Keeps>
Pattern pattern_of(u32 period, Keeps keeps) {
  Pattern pattern{period, std::vector<u8>(period + kVectorSlack, 0xFF)};
  for (u32 residue = 0; residue < period; ++residue) {
    if (keeps(residue)) continue;
    for (u32 bit = residue; bit < 8 * pattern.bytes.size(); bit += period)
      pattern.bytes[bit / 8] &= static_cast<u8>(~(1U << bit % 8));
  }
  return pattern;
}

// The byte of a prime's pattern from which on the bit `cell` is clear: -cell / 8 modulo the prime.
u32 pattern_start(u32 prime, u32 cell) {
  u32 start = cell == 0 ? 0 : prime - cell;
  for (int halvings = 0; halvings < 3; ++halvings) start = (start + start % 2 * prime) / 2;
  return start;
}

}  // namespace

std::size_t Strides::count_up_to(u64 limit) const {
  const auto real = std::span(primes).first(count);
  return static_cast<std::size_t>(std::ranges::upper_bound(real, limit) - real.begin());
}

u64 symbol_period(u64 wheel, Base base) {
  if (!base.is_small()) return kMaxU64;
  const u64 period = 4 * base.size();
  return period / std::gcd(period, 2 * wheel);
}

ClassPrimes::ClassPrimes(const SievingPrimes& sieving) : sieving_(sieving) {
  for (std::size_t i = 0; i < sieving.count_up_to(kLeastSievingBound); ++i)
    patterns_.push_back(pattern_of(sieving.primes[i].prime, [](u32 bit) { return bit != 0; }));
}

// A step is -1 / c modulo p, for c classes. That is (j p - 1) / c for the j that makes it whole.
void ClassPrimes::begin(u64 first, Wheel wheel, u64 largest) {
  constexpr u32 kPadding = 1 << 30;
  std::array<u32, kLargestWheel> multipliers{};
  for (u32 residue = 1; residue < kLargestWheel; residue += 2)
    multipliers[residue] = inverse_modulo(residue % wheel.classes, wheel.classes);
  const std::size_t most =
      sieving_.count_up_to(std::max<u64>(integer_sqrt(largest), kLeastSievingBound));
  if (std::exchange(spacing_, wheel.spacing) != wheel.spacing) inverses_.clear();
  while (spacing_ > 1 && inverses_.size() < most) {
    const SievingPrime& p = sieving_.primes[inverses_.size()];
    inverses_.push_back(inverse_modulo(p.remainder(spacing_), p.prime));
  }
  u32* primes = room_for(strides_.primes, most);
  u32* offsets = room_for(strides_.offsets, most);
  u32* steps = room_for(strides_.steps, most);
  u32* halves = room_for(strides_.halves, most);
  room_for(starts_, most);
  wheel_patterns_.clear();
  const auto odd_classes = odd_divisor(wheel.classes / 4);
  std::size_t count = 0;
  for (std::size_t i = 0; i < most; ++i) {
    const SievingPrime& p = sieving_.primes[i];
    if (p.divides(wheel.size())) continue;
    if (i < patterns_.size()) wheel_patterns_.push_back(&patterns_[i]);
    const u64 multiple = u64{multipliers[p.prime % kLargestWheel]} * p.prime;
    const u32 step = odd_classes.quotient(static_cast<u32>(multiple / 4));
    // How far the first multiple moves if n grows by 1. N = 2(n + 1/2), so half of that leads to
    // N's.
    const u32 shift = spacing_ == 1 ? step : p.remainder(u64{step} * inverses_[i]);
    primes[count] = p.prime;
    steps[count] = step;
    halves[count] = (shift + shift % 2 * p.prime) / 2;
    offsets[count++] = p.remainder(u64{p.remainder(first)} * shift);
  }
  std::fill_n(primes + count, kVectorSlack, kPadding);
  std::fill_n(offsets + count, kVectorSlack, kPadding / 2);
  for (u32* numbers : {steps, halves}) std::fill_n(numbers + count, kVectorSlack, 0);
  strides_.count = count;
  current_ = first;
}

void ClassPrimes::move_to(ResidueClass cls) {
  const auto classes =
      static_cast<u32>((cls.first - std::exchange(current_, cls.first)) / spacing_);
  NIMBIT_SIMD(advance)(strides_, classes, starts_.data());
}

void ClassPrimes::sieve(ResidueClass cls, RankedBits& bits) {
  move_to(cls);
  const auto primes = std::span<const u32>(strides_.primes).first(strides_.count);
  const std::size_t patterned = wheel_patterns_.size();
  const std::size_t dense =
      std::max(patterned, strides_.count_up_to(cls.cells / kLeastDenseMultiples));
  bits.reset(cls.cells, true, cls.cells / kLeastDenseMultiples);
  std::array<u32, kLeastSievingBound> first_bytes{};
  for (std::size_t i = 0; i < patterned; ++i) first_bytes[i] = pattern_start(primes[i], starts_[i]);
  NIMBIT_SIMD(apply_patterns)(wheel_patterns_, first_bytes.data(), bits);
  NIMBIT_SIMD(strike_dense)(primes.first(dense).subspan(patterned), &starts_[patterned], bits);
  NIMBIT_SIMD(strike_sparse)(primes.subspan(dense), &starts_[dense], bits);

  // The sieving primes have struck themselves.
  for (std::size_t i = 0; cls.modulus(0) <= primes.back() && i < primes.size(); ++i) {
    if (starts_[i] < cls.cells && cls.modulus(starts_[i]) == primes[i]) bits.set(starts_[i]);
  }
}

bool ClassPrimes::drop_squares(ResidueClass cls, Base base, RankedBits& bits) {
  constexpr u32 kLeastRepeats = 64;
  const u64 period = symbol_period(cls.wheel, base);
  if (period > cls.cells / kLeastRepeats) return false;
  const auto is_no_square = [&](u32 cell) { return jacobi(base, cls.modulus(cell)) == -1; };
  const Pattern pattern = pattern_of(static_cast<u32>(period), is_no_square);
  const u32 first_byte = 0;
  NIMBIT_SIMD(apply_patterns)(std::array{&pattern}, &first_byte, bits);
  return true;
}

}  // namespace nimbit::cpu
#endif
