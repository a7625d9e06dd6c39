#include "kernels/orbit/cpu/order_plan.hpp"

namespace nimbit::cpu {

bool sieves_cosets(const SweepJob& job) {
  const bool keeps_many = !job.query.filter || job.plan.progression.step > 1;
  return job.needs_cosets() && !job.selects() && !job.goes_one_by_one() &&
         (keeps_many || std::ranges::any_of(job.query.inputs, &Stat::needs_cosets));
}

OrderPlan::OrderPlan(const SweepJob& job, SievingPrimes& of_sieving, u64 table_limit,
                     u64 small_bound)
    : moduli(job.moduli),
      arguments(job.plan.progression),
      with_totients(job.needs_totients()),
      with_cosets(sieves_cosets(job)),
      sieving(of_sieving),
      table(static_cast<u32>(std::clamp<u64>(table_limit, sieving.bound, OrderTable::kMostLimit))),
      small_primes(sieving.count_up_to(small_bound)) {
  ClassSieve sieve = make_sieve({});
  table.fill_up_to(sieving.bound, sieve);
  for (SievingPrime& p : of_sieving.primes) p.order = table.order(p.prime) & (kMaxU32 >> 1);
  small.emplace(sieving, small_primes, moduli.base, job.largest_modulus());
}

}  // namespace nimbit::cpu
