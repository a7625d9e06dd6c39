#include "kernels/orbit/cpu/lcm_steps.hpp"

#include "kernels/numbers/order.hpp"

namespace nimbit::cpu {

PrimePowers::PrimePowers(const SievingPrimes& sieving, std::size_t count, Base base, u64 largest) {
  const auto add_step = [&](u64 power, u64 factor) {
    steps.push_back({word_inverse(power), kMaxU64 / power, factor, power});
  };
  const TrialPrimes trial = sieving.scalar_trial(0);
  for (const SievingPrime& p : std::span(sieving.primes).first(count)) {
    const std::size_t first_power = powers.size();
    const u32 order = p.order;
    u64 gained = 1;  // the power of p in the order
    for (u64 modulus = p.prime;; modulus *= p.prime) {
      const auto first_step = static_cast<u32>(steps.size());
      if (modulus == p.prime) {
        for_each_prime_factor(odd_part(std::max(order, 1U)), trial, [&](OddDivisor<u32> q) {
          for (u64 power = q.value; order % power == 0; power *= q.value) add_step(power, q.value);
        });
      } else if (gained > 1 || order_grows(order, modulus, base)) {
        add_step(gained *= p.prime, p.prime);
      }
      powers.push_back({.modulus = modulus,
                        .inverse = p.inverse,
                        .twos = BaseOrder::twos_of(order),
                        .prime = p.prime,
                        .first_step = first_step,
                        .end_step = static_cast<u32>(steps.size()),
                        .next_prime = 0});
      if (modulus > largest / p.prime) break;
    }
    for (PrimePower& power : std::span(powers).subspan(first_power))
      power.next_prime = static_cast<u32>(powers.size());
  }
}

}  // namespace nimbit::cpu
