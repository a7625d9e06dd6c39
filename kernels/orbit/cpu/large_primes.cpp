#include "kernels/orbit/cpu/large_primes.hpp"

#include <bit>
#include <primesieve.hpp>

#include "kernels/numbers/small_primes.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/large_primes.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/orbit/cpu/multiples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// The *place* j of a block is n = first + j * spacing. With c classes, that is the cell j / c of
// the class j % c.
class LargePrimes {
 public:
  LargePrimes(const LargeSieve& sieve, std::span<SievedClass> classes)
      : sieve_(sieve),
        classes_(classes),
        places_(static_cast<u32>((sieve.largest / 2 - sieve.first) / sieve.spacing + 1)),
        reciprocal_(divide_up(u64{1} << kReciprocalBits, classes.size())) {
    // The unwanted classes share one empty bitmap, which spares a branch for each multiple.
    no_bits_.reset(static_cast<u32>(places_ / classes.size() + 1), false);
    for (SievedClass& one : classes) {
      bytes_.push_back((one.cls.cells == 0 ? no_bits_ : one.bits).bytes());
    }
  }

  HWY_FLATTEN void run() {
    const u64 root = integer_sqrt(sieve_.largest);
    primesieve::iterator generator(sieve_.bound, root);
    u64 prime = generator.next_prime();
    // Versions of primesieve differ on whether they begin at their start or after it.
    if (prime == sieve_.bound) prime = generator.next_prime();
    while (prime <= root) {
      std::size_t count = 0;
      for (; count < kAtOnce && prime <= root; prime = generator.next_prime())
        primes_[count++] = static_cast<u32>(prime);
      find_starts(count);
      list_multiples(count, starts_, of_moduli_, [this]() HWY_ATTR { strike(); });
      if (sieve_.notes_factors)
        list_multiples(count, offsets_, of_halves_, [this]() HWY_ATTR { note_factors(); });
    }
    strike();
    note_factors();
  }

 private:
  static constexpr std::size_t kAtOnce = 1024;
  using Numbers = std::array<u32, kAtOnce + kVectorSlack>;

  // Enough to divide a place, which is below 2^28, by up to 420 exactly.
  static constexpr u32 kReciprocalBits = 37;

  // A quotient in doubles is off by less than 1, so one correction gives the remainder.
  void find_starts(std::size_t count) {
    const u64 first = sieve_.first;
    const auto real = static_cast<double>(first);
    for (std::size_t i = 0; i < count; ++i) {
      const u64 prime = primes_[i];
      const double divisor = std::bit_cast<double>(prime | std::bit_cast<u64>(0x1p52)) - 0x1p52;
      const u64 quotient = std::bit_cast<u64>(real / divisor + 0x1p52) & low_bits(52);
      const auto gap = static_cast<i64>(quotient * prime - first);
      const u64 offset = static_cast<u64>(gap) + (gap < 0 ? prime : 0);
      const auto beyond = static_cast<i64>(offset + prime / 2 - prime);
      offsets_[i] = static_cast<u32>(offset);
      starts_[i] = static_cast<u32>(static_cast<u64>(beyond) + (beyond < 0 ? prime : 0));
    }
    for (std::size_t i = 0; sieve_.spacing > 1 && i < count; ++i) {
      const u64 inverse = inverse_modulo(static_cast<u32>(sieve_.spacing % primes_[i]), primes_[i]);
      for (u32* place : {&offsets_[i], &starts_[i]})
        *place = inverse == 0 ? places_ : static_cast<u32>(*place * inverse % primes_[i]);
    }
    std::fill_n(&primes_[count], kVectorSlack, 0);
    for (Numbers* numbers : {&offsets_, &starts_})
      std::fill_n(&(*numbers)[count], kVectorSlack, places_);
  }

  template <class WorkOff>
  HWY_INLINE void list_multiples(std::size_t count, const Numbers& starts, Hits& hits,
                                 WorkOff work_off) {
    hits.collect(work_off, [&](auto add) HWY_ATTR {
      for_each_multiple(std::span(primes_).first(count), starts.data(), places_, add);
    });
  }

  // The class and the cell of a place.
  [[nodiscard]] HWY_INLINE std::pair<std::size_t, u32> locate(u32 place) const {
    const auto cell = static_cast<u32>(place * reciprocal_ >> kReciprocalBits);
    return {place - cell * classes_.size(), cell};
  }

  HWY_NOINLINE void strike() {
    u8* const* bytes = bytes_.data();
    for (const u32 place : std::span(of_moduli_.cells).first(std::exchange(of_moduli_.count, 0))) {
      const auto [number, cell] = locate(place);
      bytes[number][cell / 8] &= static_cast<u8>(~(1U << cell % 8));
    }
  }

  HWY_NOINLINE void note_factors() {
    std::array<u32, Hits::kRoom> on_primes;  // NOLINT(*-member-init): filled before it is read
    std::size_t count = 0;
    for (u32 hit = 0, end = static_cast<u32>(std::exchange(of_halves_.count, 0)); hit < end;
         ++hit) {
      const auto [number, cell] = locate(of_halves_.cells[hit]);
      on_primes[count] = hit;
      count += bytes_[number][cell / 8] >> cell % 8 & 1U;
    }
    for (const u32 hit : std::span(on_primes).first(count)) {
      const auto [number, cell] = locate(of_halves_.cells[hit]);
      classes_[number].factors.push_back({.cell = cell, .prime = of_halves_.primes[hit]});
    }
  }

  LargeSieve sieve_;
  std::span<SievedClass> classes_;
  u32 places_;
  u64 reciprocal_;  // of the number of classes
  RankedBits no_bits_;
  std::vector<u8*> bytes_;  // each class's bitmap
  Numbers primes_{};
  Numbers offsets_{};  // the first place where a prime divides n
  Numbers starts_{};   // the first place where it divides N
  Hits of_moduli_;
  Hits of_halves_;
};

void run_large_primes(const LargeSieve& sieve, std::span<SievedClass> classes) {
  LargePrimes(sieve, classes).run();
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

void sieve_large_primes(const LargeSieve& sieve, std::span<SievedClass> classes) {
  NIMBIT_SIMD(run_large_primes)(sieve, classes);
}

}  // namespace nimbit::cpu
#endif
