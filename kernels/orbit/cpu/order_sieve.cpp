#include "kernels/orbit/cpu/order_sieve.hpp"

#include <algorithm>

#include "kernels/numbers/cpu/large_factors.hpp"

namespace nimbit::cpu {

OrderSieve::OrderSieve(OrderPlan& plan, u32 segment)
    : plan_(plan),
      small_(plan.small.value()),
      segment_(segment),
      prime_orders_(plan.sieving, plan.moduli.base),
      rests_(segment),
      parts_(segment),
      totients_(segment),
      cells_(segment + 1),
      offsets_(small_.powers.size()) {}

void OrderSieve::run(Window chunk, ClassSieve& sieve, Tabulator& tabulator) {
  const u64 largest = plan_.moduli.at(chunk.last());
  plan_.table.fill_up_to(largest, sieve);
  const bool sieves_primes =
      largest > plan_.table.limit() && largest <= plan_.sieving.surely_prime();
  const Window ms = plan_.moduli.prime_window(chunk);
  first_m_ = ms.first;
  whole_orders_ = sieves_primes ? sieve.in_order(ms, marks_).orders : std::span<const u64>();
  fill_buckets(chunk);
  for (u64 done = 0; done < chunk.count; done += segment_) {
    const Window segment{chunk.first + done, std::min<u64>(segment_, chunk.count - done)};
    divide_small(segment);
    include_large(segment, buckets_[done / segment_]);
    include_small(segment);
    for (u64 i = 0; i < segment.count; ++i) {
      const u64 key = segment.first + i;
      tabulator.add(key, plan_.moduli.at(key), parts_[i].finished(), totients_[i]);
    }
  }
}

void OrderSieve::fill_buckets(Window chunk) {
  buckets_.resize(divide_up(chunk.count, segment_));
  for (auto& bucket : buckets_) bucket.clear();
  const u64 largest = plan_.moduli.at(chunk.last());
  for (auto i = static_cast<u32>(plan_.small_primes); i < plan_.sieving.primes.size(); ++i) {
    const SievingPrime& p = plan_.sieving.primes[i];
    if (u64{p.prime} * p.prime > largest) break;
    const u32 start = p.distance(chunk.first, plan_.moduli.residue(p.prime));
    for (u32 cell = start; cell < chunk.count; cell += p.prime)
      buckets_[cell / segment_].push_back({cell % segment_, i});
  }
}

// Calls visit(power, offset, stride) for each power of a small prime that divides some N here.
template <class Visit>
void OrderSieve::for_each_power(Window segment, Visit visit) {
  for (std::size_t i = 0; i < small_.powers.size();) {
    const auto& power = small_.powers[i];
    if (offsets_[i] >= segment.count) {
      i = power.next_prime;
      continue;
    }
    visit(power, u64{offsets_[i]}, std::min(power.modulus, segment.count));
    ++i;
  }
}

void OrderSieve::divide_small(Window segment) {
  for (std::size_t i = 0; i < small_.powers.size();) {
    const u64 modulus = small_.powers[i].modulus;
    const u64 target = plan_.moduli.residue(modulus);
    const u64 start = segment.first % modulus;
    const u64 offset = target >= start ? target - start : modulus - (start - target);
    offsets_[i] = static_cast<u32>(std::min(offset, segment.count));
    i = offset < segment.count ? i + 1 : small_.powers[i].next_prime;
  }
  u64* rests = rests_.data();
  const u64 count = segment.count;
  for (u64 i = 0; i < count; ++i) rests[i] = plan_.moduli.at(segment.first + i);
  std::fill_n(parts_.begin(), count, OrderParts{});
  if (plan_.with_totients) std::fill_n(totients_.begin(), count, Totients{});
  for (u64 i = segment.first % 2; !plan_.moduli.of_orbits && i < count; i += 2)
    include_power_of_two(plan_.moduli.base, rests[i], parts_[i], totients_[i]);
  for_each_power(segment, [&](const auto& power, u64 offset, u64 stride) {
    const u64 inverse = power.inverse;
    for (u64 i = offset; i < count; i += stride) rests[i] *= inverse;
  });
}

void OrderSieve::include_large(Window segment, std::span<const Hit> hits) {
  for (const Hit hit : hits) {
    include_prime_power(PrimeOrder::of(plan_.sieving.primes[hit.prime]), plan_.moduli.base,
                        rests_[hit.cell], parts_[hit.cell], totients_[hit.cell]);
  }
  std::size_t count = 0;
  for (u32 cell = 0; cell < segment.count; ++cell) {
    cells_[count] = cell;
    count += rests_[cell] > 1 ? 1U : 0U;
  }
  for (const u32 cell : std::span(cells_).first(count)) {
    if (rests_[cell] > plan_.sieving.surely_prime()) split_rough(cell);
    const u64 prime = rests_[cell];
    if (prime == 1) continue;
    if (plan_.with_totients) totients_[cell].include_prime(prime);
    if (prime <= plan_.table.limit()) {
      parts_[cell].include(plan_.table.order(static_cast<u32>(prime)));
    } else if (!whole_orders_.empty() && prime == plan_.moduli.at(segment.first + cell)) {
      parts_[cell].include(whole_orders_[marks_.rank(static_cast<u32>(prime / 2 + 1 - first_m_))]);
    } else {
      postpone(cell, prime);
    }
  }
  const auto orders = prime_orders_.compute(late_primes_);
  for (std::size_t i = 0; i < orders.size(); ++i) parts_[late_cells_[i]].include(orders[i]);
  late_primes_.clear();
  late_cells_.clear();
}

// Factors a cell down to 1 or a single prime. Needed if the sieve stops below the square root.
void OrderSieve::split_rough(u32 cell) {
  u64& rest = rests_[cell];
  while (rest > 1) {
    const auto prime = odd_divisor(ByCurves::prime_factor(rest, plan_.sieving.bound));
    if (prime.value == rest) return;
    if (prime.divides(prime.quotient(rest))) {
      const Base base = plan_.moduli.base;
      const u64 order = order_modulo_prime(prime.value, base, plan_.sieving.scalar_trial(0));
      include_prime_power({prime, order}, base, rest, parts_[cell], totients_[cell]);
      continue;
    }
    rest = prime.quotient(rest);
    totients_[cell].include_prime(prime.value);
    postpone(cell, prime.value);
  }
}

void OrderSieve::postpone(u32 cell, u64 prime) {
  late_primes_.push_back(prime);
  late_cells_.push_back(cell);
}

void OrderSieve::include_small(Window segment) {
  OrderParts* parts = parts_.data();
  const u64 count = segment.count;
  for_each_power(segment, [&](const auto& power, u64 offset, u64 stride) {
    const bool repeat = power.modulus != power.prime;
    const u64 twos = power.twos;
    if (!repeat) {
      for (u64 i = offset; i < count; i += stride) parts[i].twos |= twos;
    }
    for (u32 s = power.first_step; s < power.end_step; ++s) {
      const auto step = small_.steps[s];
      for (u64 i = offset; i < count; i += stride) {
        const u64 odd = parts[i].odd;
        const u64 missing = 0 - u64{step.is_missing_from(odd)};
        parts[i].odd = odd + (odd * (step.factor - 1) & missing);
      }
    }
    if (!plan_.with_totients) return;
    for (u64 i = offset; i < count; i += stride) {
      if (repeat) {
        totients_[i].include_repeat(power.prime);
      } else {
        totients_[i].include_prime(power.prime);
      }
    }
  });
}

}  // namespace nimbit::cpu
