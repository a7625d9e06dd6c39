#include "host/orbit/divisor_list.hpp"

#include <set>

#include "host/base/flint.hpp"
#include "kernels/numbers/cpu/large_factors.hpp"

namespace nimbit {
namespace {

constexpr u64 kMostPowerBits = 1 << 14;
constexpr u64 kMostDivisors = 1 << 23;

// The work that one large number may take, in steps of about a nanosecond.
constexpr u64 kMostFactoringSteps = u64{1} << 32;

void add_word_primes(u64 number, std::set<u64>& primes) {
  if (number % 2 == 0) primes.insert(2);
  number = odd_part(number);
  for (u64 small = 3; small <= kLeastSievingBound; small += 2) {
    for (; number % small == 0; number /= small) primes.insert(small);
  }
  for_each_prime_factor<cpu::ByCurves>(number, {nullptr, nullptr, kLeastSievingBound},
                                       [&](OddDivisor<u64> prime) { primes.insert(prime.value); });
}

// Adds the number's prime factors below 2^64. Returns false if some may be missing. A proof that a
// number of n bits is prime takes about n^3 steps, and FLINT's elliptic curves take about
// 200 n 2^(f/4) steps to look for factors of f bits.
bool add_primes(const mpz_class& number, u64 steps, std::set<u64>& primes) {
  if (number.fits_ulong_p()) {
    add_word_primes(number.get_ui(), primes);
    return true;
  }
  const u64 bits = mpz_sizeinbase(number.get_mpz_t(), 2);
  if (bits * bits * bits > steps) return false;
  clean_flint_at_thread_exit();
  fmpz_t whole;
  fmpz_factor_t factors;
  fmpz_init_set_readonly(whole, number.get_mpz_t());
  fmpz_factor_init(factors);
  fmpz_factor_smooth(factors, whole, std::clamp(4 * highest_bit(steps / 200 / bits), 16U, 64U), 0);
  // The factors' product is the number, but FLINT does not promise that they are prime.
  bool is_complete = true;
  for (const fmpz& factor : std::span(factors->p, static_cast<std::size_t>(factors->num))) {
    if (fmpz_abs_fits_ui(&factor) != 0) {
      add_word_primes(fmpz_get_ui(&factor), primes);
    } else {
      is_complete = is_complete && fmpz_is_prime(&factor) == 1;
    }
  }
  fmpz_factor_clear(factors);
  fmpz_clear_readonly(whole);
  return is_complete;
}

// The size of the numerator of base^exponent + addend.
mpz_class power_plus(Base base, u64 exponent, int addend) {
  mpz_class above = base.numerator;
  mpz_class below = base.denominator;
  for (mpz_class* part : {&above, &below})
    mpz_pow_ui(part->get_mpz_t(), part->get_mpz_t(), exponent);
  return abs(above + addend * below);
}

// The primes modulo which the order divides `multiple` and is at least `least`. The primes of the
// order d are what is left of base^d - 1 without those of the lower orders, so each such *piece* is
// factored by itself. The last pieces tend to be the largest, and are tried first.
std::optional<std::set<u64>> primes_by_order(Base base, u64 multiple, u64 least, u64 steps) {
  std::vector<std::pair<u64, mpz_class>> pieces;
  for (u64 order = 1; order <= multiple; ++order) {
    if (multiple % order != 0) continue;
    mpz_class piece = power_plus(base, order, -1);
    if (piece == 0) return std::nullopt;
    for (const auto& [lower, earlier] : pieces) {
      for (mpz_class common; (common = gcd(piece, earlier)) > 1;) piece /= common;
    }
    pieces.emplace_back(order, piece);
  }
  std::set<u64> primes;
  for (; !pieces.empty() && pieces.back().first >= least; pieces.pop_back()) {
    if (!add_primes(pieces.back().second, steps, primes)) return std::nullopt;
  }
  return primes;
}

// The number's divisors up to `last` that are made of these primes. It stops once it has `most`.
std::vector<u64> divisors_up_to(const mpz_class& number, const std::set<u64>& primes, u64 last,
                                u64 most) {
  std::vector<u64> divisors{1};
  for (const u64 prime : primes) {
    std::size_t next = 0;
    for (mpz_class rest = number; rest % prime == 0; rest /= prime) {
      for (const std::size_t end = divisors.size(); next < end && divisors.size() < most; ++next) {
        if (divisors[next] <= last / prime) divisors.push_back(divisors[next] * prime);
      }
    }
  }
  return divisors;
}

}  // namespace

void list_divisors(SweepJob& job, u64 candidates) {
  FilterPlan& plan = job.plan;
  const Base base = plan.base;
  const u64 base_bits = highest_bit(base.size() | base.denominator) + 1;
  if (plan.listed || plan.order_multiple == 0 || plan.order_multiple > kMostPowerBits / base_bits)
    return;
  const u64 exponent = plan.order_multiple / (plan.takes_minus_one ? 2 : 1);
  const auto primes = primes_by_order(base, plan.order_multiple, job.selects() ? exponent : 1,
                                      std::min(candidates / 4, kMostFactoringSteps));
  if (!primes) return;
  std::vector<u64> moduli(primes->begin(), primes->end());
  moduli.push_back(1);
  // A listed N costs as much as some hundreds in a sieve.
  const u64 most = std::clamp<u64>(candidates / 256, 1 << 12, kMostDivisors);
  for (const int addend : {-1, 1}) {
    if (job.selects() || (addend == 1 && !plan.takes_minus_one)) break;
    const auto divisors =
        divisors_up_to(power_plus(base, exponent, addend), *primes, job.largest_modulus(), most);
    if (divisors.size() >= most) return;
    moduli.insert(moduli.end(), divisors.begin(), divisors.end());
  }
  // An even divisor is the modulus of no orbit, and only adds a needless candidate.
  for (u64& modulus : moduli) modulus = job.moduli.of_orbits ? modulus / 2 + 1 : modulus;
  std::ranges::sort(moduli);
  moduli.erase(std::unique(moduli.begin(), moduli.end()), moduli.end());
  plan.listed = std::make_shared<const std::vector<u64>>(std::move(moduli));
  plan.one_by_one = true;
}

}  // namespace nimbit
