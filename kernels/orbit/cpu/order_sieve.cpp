#include "kernels/orbit/cpu/order_sieve.hpp"

#include <algorithm>

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/orbit/cosets.hpp"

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
      offsets_(small_.powers.size()),
      notes_(plan.with_cosets ? u64{segment} * CosetFactor::kMostInAWord : 0) {
  for (const PrimePower& power : small_.powers) multiples_.push_back(multiples_of(power.modulus));
}

std::optional<Progression> OrderSieve::multiples_of(u64 odd) const {
  const auto [step, residue] = plan_.arguments;
  if (step == 1) return Progression{.step = odd, .residue = plan_.moduli.residue(odd)};
  return solve_congruence(step, low_word((u128{residue} + odd - plan_.moduli.residue(odd)) % odd),
                          odd);
}

void OrderSieve::run(Window chunk, ClassSieve& sieve, Tabulator& tabulator) {
  const u64 largest = plan_.moduli.at(chunk.last());
  plan_.table.fill_up_to(largest, sieve);
  const bool sieves_primes = plan_.arguments.step == 1 && largest > plan_.table.limit() &&
                             largest <= plan_.sieving.surely_prime();
  const Window ms = plan_.moduli.prime_window(chunk);
  first_m_ = ms.first;
  whole_orders_ = sieves_primes ? sieve.in_order(ms, marks_).orders : std::span<const u64>();
  const Window ranks = plan_.arguments.ranks(chunk);
  if (ranks.count > 0) fill_buckets(ranks);
  for (u64 done = 0; done < ranks.count; done += segment_) {
    const Window segment{ranks.first + done, std::min<u64>(segment_, ranks.count - done)};
    note_counts_.assign(plan_.with_cosets ? segment.count : 0, 0);
    divide_small(segment);
    include_large(segment, buckets_[done / segment_]);
    include_small(segment);
    for (u64 i = 0; i < segment.count; ++i) {
      const u64 key = plan_.arguments.at(segment.first + i);
      DescribedRows& rows = tabulator.batch();
      if (plan_.with_cosets) rows.cosets[rows.count] = cosets_of(i, plan_.moduli.at(key));
      tabulator.add(key, plan_.moduli.at(key), parts_[i].finished(), totients_[i]);
    }
  }
}

inline void OrderSieve::note(u64 cell, u64 prime, u64 order) {
  if (!plan_.with_cosets) return;
  notes_[cell + u64{segment_} * note_counts_[cell]++] = {.prime = prime, .order = order};
}

// The small primes come first, which makes most of the counter's gcds short.
u64 OrderSieve::cosets_of(u64 cell, u64 modulus) const {
  std::array<CosetFactor, CosetFactor::kMostInAWord> factors;  // NOLINT(*-member-init): scratch
  CosetCounter counter(modulus, plan_.moduli.base,
                       [&](u32 i) -> CosetFactor& { return factors[i]; });
  for (u64 i = 0; i < note_counts_[cell]; ++i) {
    const NotedPrime& noted = notes_[cell + segment_ * i];
    counter.add_prime(odd_divisor(noted.prime), noted.order);
  }
  return counter.count();
}

void OrderSieve::fill_buckets(Window ranks) {
  buckets_.resize(divide_up(ranks.count, segment_));
  for (auto& bucket : buckets_) bucket.clear();
  const u64 largest = modulus_at(ranks.last());
  for (auto i = static_cast<u32>(plan_.small_primes); i < plan_.sieving.primes.size(); ++i) {
    const SievingPrime& p = plan_.sieving.primes[i];
    if (u64{p.prime} * p.prime > largest) break;
    const std::optional<Progression> multiples = multiples_of(p.prime);
    if (!multiples) continue;
    const auto step = static_cast<u32>(multiples->step);
    const u32 start = step == 1 ? 0 : p.distance(ranks.first, static_cast<u32>(multiples->residue));
    for (u32 cell = start; cell < ranks.count; cell += step)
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
    visit(power, u64{offsets_[i]}, std::min(multiples_[i].value().step, segment.count));
    ++i;
  }
}

void OrderSieve::divide_small(Window segment) {
  for (std::size_t i = 0; i < small_.powers.size();) {
    u64 offset = segment.count;
    if (const std::optional<Progression>& multiples = multiples_[i]) {
      const u64 start = segment.first % multiples->step;
      offset = multiples->residue - start + (multiples->residue < start ? multiples->step : 0);
    }
    offsets_[i] = static_cast<u32>(std::min(offset, segment.count));
    i = offset < segment.count ? i + 1 : small_.powers[i].next_prime;
  }
  u64* rests = rests_.data();
  const u64 count = segment.count;
  for (u64 i = 0; i < count; ++i) rests[i] = modulus_at(segment.first + i);
  std::fill_n(parts_.begin(), count, OrderParts{});
  if (plan_.with_totients) std::fill_n(totients_.begin(), count, Totients{});
  for (u64 i = 0; !plan_.moduli.of_orbits && i < count; ++i)
    include_power_of_two(plan_.moduli.base, rests[i], parts_[i], totients_[i]);
  for_each_power(segment, [&](const auto& power, u64 offset, u64 stride) {
    const u64 inverse = power.inverse;
    for (u64 i = offset; i < count; i += stride) rests[i] *= inverse;
    if (!plan_.with_cosets || power.modulus != power.prime) return;
    const u64 order = plan_.table.order(power.prime);
    for (u64 i = offset; i < count; i += stride) note(i, power.prime, order);
  });
}

void OrderSieve::include_large(Window segment, std::span<const Hit> hits) {
  for (const Hit hit : hits) {
    const PrimeOrder known = PrimeOrder::of(plan_.sieving.primes[hit.prime]);
    note(hit.cell, known.prime.value, known.order);
    include_prime_power(known, plan_.moduli.base, rests_[hit.cell], parts_[hit.cell],
                        totients_[hit.cell]);
  }
  const auto include = [&](u32 cell, u64 prime, u64 order) {
    parts_[cell].include(order);
    note(cell, prime, order);
  };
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
      include(cell, prime, plan_.table.order(static_cast<u32>(prime)));
    } else if (!whole_orders_.empty() && prime == modulus_at(segment.first + cell)) {
      include(cell, prime, whole_orders_[marks_.rank(static_cast<u32>(prime / 2 + 1 - first_m_))]);
    } else {
      postpone(cell, prime);
    }
  }
  const auto orders = prime_orders_.compute(late_primes_);
  for (std::size_t i = 0; i < orders.size(); ++i)
    include(late_cells_[i], late_primes_[i], orders[i]);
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
      note(cell, prime.value, order);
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
