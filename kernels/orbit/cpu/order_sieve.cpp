#include "kernels/orbit/cpu/order_sieve.hpp"

#include <algorithm>

#include "kernels/orbit/cpu/large_factors.hpp"

namespace nimbit::cpu {
namespace {

constexpr u32 kSmallPrimeBound = 1 << 13;
constexpr u64 kMostTableLimit = u64{1} << 29;
constexpr std::size_t kBaseBatch = 1 << 14;

// The order table repays its cost for primes up to about four times the window's length.
u64 table_limit(Window window) {
  return std::min(
      {modulus_of(window.last()), 4 * std::min(window.count, kMostTableLimit), kMostTableLimit});
}

void find_base_orders(PrimeBase& base) {
  PrimeOrders workspace(base);
  std::vector<u64> batch;
  for (std::size_t first = 0; first < base.primes.size(); first += kBaseBatch) {
    const auto part =
        std::span(base.primes).subspan(first, std::min(kBaseBatch, base.primes.size() - first));
    batch.clear();
    for (const BasePrime& p : part) batch.push_back(p.prime);
    const auto orders = workspace.compute(batch, PrimeOrders::Layout::kDense);
    for (std::size_t i = 0; i < part.size(); ++i) part[i].order = static_cast<u32>(orders[i]);
  }
}

}  // namespace

OrderSievePlan::OrderSievePlan(Window window, u32 bound, u32 segment_size)
    : base(bound), table(base, table_limit(window)), segment(segment_size) {
  find_base_orders(base);
  for (const BasePrime& p : base.primes) {
    if (p.prime > std::min(kSmallPrimeBound, segment)) break;
    add_powers(p, modulus_of(window.last()));
    ++small_primes;
  }
}

void OrderSievePlan::add_powers(const BasePrime& base_prime, u64 largest) {
  const auto add_step = [&](u64 power, u64 factor) {
    steps.push_back({word_inverse(power), kMaxU64 / power, factor});
  };
  const u32 prime = base_prime.prime;
  const u32 twos = base_prime.order & (0 - base_prime.order);
  const std::size_t first_power = powers.size();
  u64 order = base_prime.order;
  for (u64 modulus = prime;; modulus *= prime) {
    const auto first_step = static_cast<u32>(steps.size());
    if (modulus == prime) {
      for_each_prime_factor(odd_part(order), base.scalar_trial(0), [&](OddDivisor<u64> q) {
        for (u64 power = q.value; order % power == 0; power *= q.value) add_step(power, q.value);
      });
    } else if (const u64 lifted = lift_order(order, prime, modulus); lifted != order) {
      order = lifted;
      add_step(order / base_prime.order, prime);
    }
    powers.push_back(
        {modulus, base_prime.inverse, prime, twos, first_step, static_cast<u32>(steps.size()), 0});
    if (modulus > largest / prime) break;
  }
  for (PrimePower& power : std::span(powers).subspan(first_power)) {
    power.next_prime = static_cast<u32>(powers.size());
  }
}

OrderSieve::OrderSieve(OrderSievePlan& plan, bool with_totients)
    : plan_(plan),
      with_totients_(with_totients),
      prime_orders_(plan.base),
      rests_(plan.segment),
      parts_(plan.segment),
      totients_(plan.segment),
      cells_(plan.segment + 1),
      offsets_(plan.powers.size()) {}

void OrderSieve::run(Window chunk, const Sink& sink) {
  plan_.table.fill_up_to(modulus_of(chunk.last()), prime_orders_);
  fill_buckets(chunk);
  for (u64 done = 0; done < chunk.count; done += plan_.segment) {
    const Window segment{chunk.first + done, std::min<u64>(plan_.segment, chunk.count - done)};
    divide_small(segment);
    include_large(segment, buckets_[done / plan_.segment]);
    include_small(segment);
    sink(segment, std::span(parts_).first(segment.count),
         std::span(totients_).first(segment.count));
  }
}

void OrderSieve::fill_buckets(Window chunk) {
  buckets_.resize(divide_up(chunk.count, plan_.segment));
  for (auto& bucket : buckets_) bucket.clear();
  const u64 largest = modulus_of(chunk.last());
  for (auto i = static_cast<u32>(plan_.small_primes); i < plan_.base.primes.size(); ++i) {
    const BasePrime& p = plan_.base.primes[i];
    if (u64{p.prime} * p.prime > largest) break;
    for (u32 cell = p.distance(chunk.first, p.half()); cell < chunk.count; cell += p.prime) {
      buckets_[cell / plan_.segment].push_back({cell % plan_.segment, i});
    }
  }
}

// Calls visit(power, offset, stride) for each power of a small prime that divides some N here.
template <class Visit>
void OrderSieve::for_each_power(Window segment, Visit visit) {
  for (std::size_t i = 0; i < plan_.powers.size();) {
    const auto& power = plan_.powers[i];
    if (offsets_[i] >= segment.count) {
      i = power.next_prime;
      continue;
    }
    visit(power, u64{offsets_[i]}, std::min(power.modulus, segment.count));
    ++i;
  }
}

void OrderSieve::divide_small(Window segment) {
  for (std::size_t i = 0; i < plan_.powers.size();) {
    const u64 modulus = plan_.powers[i].modulus;
    const u64 target = modulus / 2 + 1;
    const u64 start = segment.first % modulus;
    const u64 offset = target >= start ? target - start : modulus - (start - target);
    offsets_[i] = static_cast<u32>(std::min(offset, segment.count));
    i = offset < segment.count ? i + 1 : plan_.powers[i].next_prime;
  }
  u64* rests = rests_.data();
  const u64 count = segment.count;
  for (u64 i = 0; i < count; ++i) rests[i] = modulus_of(segment.first + i);
  std::fill_n(parts_.begin(), count, OrderParts{});
  if (with_totients_) std::fill_n(totients_.begin(), count, Totients{});
  for_each_power(segment, [&](const auto& power, u64 offset, u64 stride) {
    const u64 inverse = power.inverse;
    for (u64 i = offset; i < count; i += stride) rests[i] *= inverse;
  });
}

void OrderSieve::include_large(Window segment, std::span<const Hit> hits) {
  const auto& primes = plan_.base.primes;
  for (const Hit hit : hits) {
    const BasePrime& p = primes[hit.prime];
    include_prime_power(p.divisor(), p.order, rests_[hit.cell], parts_[hit.cell],
                        totients_[hit.cell]);
  }
  std::size_t count = 0;
  for (u32 cell = 0; cell < segment.count; ++cell) {
    cells_[count] = cell;
    count += rests_[cell] > 1 ? 1U : 0U;
  }
  const u64 surely_prime = u64{plan_.base.bound} * plan_.base.bound;
  const u64 table_limit = plan_.table.limit();
  for (const u32 cell : std::span(cells_).first(count)) {
    if (rests_[cell] > surely_prime) split_rough(cell);
    const u64 prime = rests_[cell];
    if (prime == 1) continue;
    if (with_totients_) totients_[cell].include_prime(prime);
    if (const u8 index = prime <= table_limit ? plan_.table.index(prime) : 0; index != 0) {
      parts_[cell].include(static_cast<u32>(prime - 1) / index);
    } else {
      Pending& pending = prime == modulus_of(segment.first + cell) ? whole_ : scattered_;
      pending.primes.push_back(prime);
      pending.cells.push_back(cell);
    }
  }
  settle(whole_, PrimeOrders::Layout::kDense);
  settle(scattered_, PrimeOrders::Layout::kScattered);
}

// Factors a cell down to 1 or a single prime. Needed if the sieve stops below the square root.
void OrderSieve::split_rough(u32 cell) {
  u64& rest = rests_[cell];
  while (rest > 1) {
    const auto prime = odd_divisor(ByCurves::prime_factor(rest, plan_.base.bound));
    if (prime.value == rest) return;
    if (prime.divides(prime.quotient(rest))) {
      const u64 order = order_modulo_prime(prime.value, plan_.base.scalar_trial(0));
      include_prime_power(prime, order, rest, parts_[cell], totients_[cell]);
      continue;
    }
    rest = prime.quotient(rest);
    totients_[cell].include_prime(prime.value);
    scattered_.primes.push_back(prime.value);
    scattered_.cells.push_back(cell);
  }
}

void OrderSieve::settle(Pending& pending, PrimeOrders::Layout layout) {
  const auto orders = prime_orders_.compute(pending.primes, layout);
  for (std::size_t i = 0; i < orders.size(); ++i) parts_[pending.cells[i]].include(orders[i]);
  pending.primes.clear();
  pending.cells.clear();
}

// The factors of a small prime's order are known, so its lcm takes neither a gcd nor a branch.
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
      const auto step = plan_.steps[s];
      for (u64 i = offset; i < count; i += stride) {
        const u64 odd = parts[i].odd;
        const u64 missing = 0 - u64{odd * step.inverse > step.limit};
        parts[i].odd = odd + (odd * (step.factor - 1) & missing);
      }
    }
    if (!with_totients_) return;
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
