#include "kernels/orbit/cpu/prime_orders.hpp"

#include <algorithm>

#include "kernels/orbit/cpu/large_factors.hpp"
#include "kernels/orbit/cpu/powers.hpp"

namespace nimbit::cpu {
namespace {

constexpr std::size_t kQueueSize = 1024;

// Factors up to these bounds are found fastest by testing each against the whole batch.
constexpr u32 kDenseScanBound = 13;
constexpr u32 kScatteredScanBound = 61;

// A sieve visits every base prime, so it needs a batch of some size to repay that.
constexpr std::size_t kMostBasePrimesPerPrime = 64;

}  // namespace

PrimeOrders::PrimeOrders(const PrimeBase& base)
    : base_(base),
      moduli_(kQueueSize),
      exponents_(kQueueSize),
      factors_(kQueueSize),
      queue_owners_(kQueueSize),
      found_(kQueueSize) {}

std::span<const u64> PrimeOrders::compute(std::span<const u64> primes, Layout layout, Goal goal) {
  if (primes.empty()) return {};
  primes_ = primes;
  goal_ = goal;
  start();
  if (layout == Layout::kDense && primes.size() * kMostBasePrimesPerPrime >= base_.primes.size()) {
    sieve_factors(scan_small_factors(kDenseScanBound));
    finish_rests(base_.bound);
  } else {
    divide_rests(scan_small_factors(kScatteredScanBound));
    finish_rests(base_.trial_bound);
  }
  while (queued_ > 0) run_queue();
  return orders_;
}

void PrimeOrders::start() {
  const auto size = static_cast<u32>(primes_.size());
  orders_.resize(size);
  rests_.resize(size);
  owners_.resize(size + 1);
  for (u32 i = 0; i < size; ++i) {
    orders_[i] = primes_[i] - 1;
    rests_[i] = odd_part(primes_[i] - 1);
  }
  if (goal_ == Goal::kOddFactor) return;
  // 2 is a square exactly modulo the primes 8k + 1 and 8k + 7, which saves one test of each.
  std::size_t deeper = 0;
  for (u32 i = 0; i < size; ++i) {
    orders_[i] >>= (primes_[i] + 1) % 8 <= 2 ? 1 : 0;
    owners_[deeper] = i;
    deeper += primes_[i] % 8 == 1 ? 1U : 0U;
  }
  for (const u32 i : std::span(owners_).first(deeper)) queue(i, 2, orders_[i] / 2);
}

std::size_t PrimeOrders::scan_small_factors(u32 bound) {
  std::size_t next = 0;
  for (; base_.primes[next].prime <= bound; ++next) {
    const BasePrime q = base_.primes[next];
    u32* owners = owners_.data();
    std::size_t count = 0;
    u32 owner = 0;
    for (const u64 rest : rests_) {
      owners[count] = owner++;
      count += q.divides(rest) ? 1U : 0U;
    }
    take_factor({owners, count}, q);
    // Small factors rule out the most primes, so test them now and spare those primes the rest.
    if (goal_ == Goal::kOddFactor) run_queue();
  }
  return next;
}

void PrimeOrders::sieve_factors(std::size_t from) {
  const u64 first = primes_.front() / 2;
  const u64 last = primes_.back() / 2;
  const u64 length = last - first + 1;
  occupied_.assign(divide_up(length, 64), 0);
  if (places_.size() < length) places_.resize(length);
  for (u32 i = 0; i < primes_.size(); ++i) {
    const u64 cell = primes_[i] / 2 - first;
    // A prime whose p - 1 needs no more factoring is left out of the sieve.
    occupied_[cell / 64] |= u64{rests_[i] > 1 ? 1U : 0U} << cell % 64;
    places_[cell] = i;
  }
  const u64* occupied = occupied_.data();
  u32* owners = owners_.data();
  for (const BasePrime& q : std::span(base_.primes).subspan(from)) {
    const u64 step = q.prime;
    if (step * step > last) break;
    std::size_t count = 0;
    const auto visit = [&](u64 cell) {
      owners[count] = static_cast<u32>(cell);
      count += occupied[cell / 64] >> cell % 64 & 1;
    };
    // If (p - 1) / 2 is 1 modulo 3, then 3 divides p. So every third multiple is skipped.
    u64 cell = q.distance(first, 0);
    for (; cell < length && (first + cell) % 3 != 1; cell += step) visit(cell);
    for (cell += step; cell + step < length; cell += 3 * step) {
      visit(cell);
      visit(cell + step);
    }
    if (cell < length) visit(cell);
    if (count == 0) continue;
    for (std::size_t i = 0; i < count; ++i) owners[i] = places_[owners[i]];
    take_factor({owners, count}, q);
  }
}

void PrimeOrders::divide_rests(std::size_t from) {
  for (u32 i = 0; i < primes_.size(); ++i) {
    const u64 below = primes_[i] - 1;
    if (rests_[i] >= TrialDivision::kLimit) {
      for_each_prime_factor<ByCurves>(rests_[i], base_.scalar_trial(from), [&](OddDivisor<u64> q) {
        queue(i, q.value, q.quotient(below));
      });
      rests_[i] = 1;
      continue;
    }
    std::size_t next = from;
    while ((next = base_.trial.next_divisor(rests_[i], next)) != base_.trial.size()) {
      const auto q = base_.primes[next++].divisor();
      rests_[i] = q.strip(q.quotient(rests_[i]));
      queue(i, q.value, q.quotient(below));
    }
  }
}

void PrimeOrders::finish_rests(u32 cleared) {
  const u64 surely_prime = u64{cleared} * cleared;
  std::size_t count = 0;
  for (u32 i = 0; i < primes_.size(); ++i) {
    owners_[count] = i;
    count += rests_[i] > 1 ? 1U : 0U;
  }
  for (const u32 i : std::span(owners_).first(count)) {
    const u64 below = primes_[i] - 1;
    if (rests_[i] <= surely_prime) {
      queue(i, rests_[i], below / rests_[i]);
      continue;
    }
    for_each_prime_factor<ByCurves>(rests_[i], {nullptr, nullptr, cleared}, [&](OddDivisor<u64> q) {
      queue(i, q.value, q.quotient(below));
    });
  }
}

// Queues each owner's test of `factor` and divides it out. Overwrites `owners` (it is in owners_).
void PrimeOrders::take_factor(std::span<const u32> owners, const BasePrime& factor) {
  const BasePrime q = factor;
  const u64* primes = primes_.data();
  u64* rests = rests_.data();
  for (std::size_t done = 0; done < owners.size();) {
    make_room(1);
    const auto batch = owners.subspan(done, std::min(owners.size() - done, kQueueSize - queued_));
    std::size_t slot = queued_;
    for (const u32 owner : batch) {
      moduli_[slot] = primes[owner];
      exponents_[slot] = (primes[owner] - 1) * q.inverse;
      factors_[slot] = q.prime;
      queue_owners_[slot++] = owner;
    }
    queued_ = slot;
    done += batch.size();
  }
  // Repeated factors would defeat branch prediction, so divide in rounds over a shrinking list.
  u32* list = owners_.data();
  for (std::size_t count = owners.size(); count > 0;) {
    std::size_t again = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const u32 owner = list[i];
      const u64 rest = q.divides(rests[owner]) ? rests[owner] * q.inverse : 1;
      rests[owner] = rest;
      list[again] = owner;
      again += q.divides(rest) ? 1U : 0U;
    }
    count = again;
  }
}

void PrimeOrders::make_room(std::size_t tests) {
  while (queued_ + tests > kQueueSize) run_queue();
}

inline void PrimeOrders::queue(u32 owner, u64 factor, u64 exponent) {
  make_room(1);
  moduli_[queued_] = primes_[owner];
  exponents_[queued_] = exponent;
  factors_[queued_] = factor;
  queue_owners_[queued_++] = owner;
}

// Runs the queued tests. One that finds 1 queues the test of its factor's next power, if any.
void PrimeOrders::run_queue() {
  const std::size_t hits = find_unit_powers(std::span(moduli_).first(queued_),
                                            std::span(exponents_).first(queued_), found_.data());
  queued_ = 0;
  for (const u32 test : std::span(found_).first(hits)) {
    const u32 owner = queue_owners_[test];
    if (goal_ == Goal::kOddFactor) {
      orders_[owner] = 0;
      rests_[owner] = 1;
      continue;
    }
    const u64 factor = factors_[test];
    const u64 exponent = exponents_[test];
    orders_[owner] /= factor;
    // To avoid a branch, always write the next test to a free slot, and count it only if needed.
    moduli_[queued_] = primes_[owner];
    exponents_[queued_] = exponent / factor;
    factors_[queued_] = factor;
    queue_owners_[queued_] = owner;
    queued_ += exponent % factor == 0 ? 1U : 0U;
  }
}

}  // namespace nimbit::cpu
