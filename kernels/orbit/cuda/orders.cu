#include "kernels/orbit/cuda/orders.hpp"

#include "kernels/orbit/cosets.hpp"
#include "kernels/orbit/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

constexpr u32 kGcdSide = 256;

__global__ void tabulate_gcd(DeviceSpan<u8> gcds) {
  const u64 a = item_index() / kGcdSide;
  const u64 b = item_index() % kGcdSide;
  gcds[item_index()] = static_cast<u8>(a * b == 0 ? a + b : word_gcd(a, b));
}

// A binary gcd takes many steps, and their number differs from lane to lane. Here Euclid's
// algorithm ends in a table, and mostly after one step. The smaller side of an lcm is below the
// root of N.
struct TabledParts : OrderParts {
  DeviceSpan<const u8> gcds;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): its callers are templates
  __device__ void include(u64 order) {
    if (order == 0 || odd == 1) return OrderParts::include(order);
    twos |= BaseOrder::twos_of(order);
    const auto small = static_cast<u32>(lesser(odd, odd_part(order)));
    const u64 large = greater(odd, odd_part(order));
    u32 a = small;
    auto b = static_cast<u32>(large % a);
    while (a >= kGcdSide && b != 0) {
      const u32 rest = a % b;
      a = b;
      b = rest;
    }
    odd = large * (small / (b == 0 ? a : gcds[a * kGcdSide + b]));
  }
};

struct TileHeads {
  u32 heads[OrderFinder::kLargestTile];
};

__global__ void sieve_moduli(Window chunk, SievingView sieving, Sieved sieved, FactorLists lists) {
  u32* heads = shared_memory<TileHeads>().heads;
  const Tile tile = own_tile(chunk, sieving);
  for (u32 cell = threadIdx.x; cell < tile.count; cell += kSieveThreads) heads[cell] = 0;
  __syncthreads();
  for_each_multiple(tile, sieving, sieved, 0, [&](u32 cell, u32 place) {
    if (place < FactorLists::kHeadPrimes) {
      atomicOr(&heads[cell], 1U << place);
    } else {
      lists.add(tile.offset + cell, 2 * place, &heads[cell]);
    }
  });
  __syncthreads();
  for (u32 cell = threadIdx.x; cell < tile.count; cell += kSieveThreads)
    lists.heads[tile.offset + cell] = heads[cell];
}

__global__ void sieve_moduli_by_large(Window chunk, SievingView sieving, Sieved sieved,
                                      FactorLists lists) {
  for_each_large_multiple(chunk, sieving, sieved, [&](u32 cell, u32 place) {
    lists.add(cell, 2 * place, &lists.heads[cell]);
  });
}

__global__ void include_known_primes(RowNumbers rows, SievingView sieving, OrderTableView table,
                                     FactorLists lists, DeviceSpan<const u8> gcds,
                                     QueueView<u64> primes, DeviceSpan<PrimeLink> links,
                                     Descriptions out) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  u64 rest = rows.modulus(i);
  TabledParts parts{{}, gcds};
  Totients totients;
  include_power_of_two(sieving.base, rest, parts, totients);
  u32 last = kMaxU32;
  const auto queue = [&](u64 prime) {
    const u32 place = primes.push(prime);
    links[place] = {.earlier = last, .row = kMaxU32};
    last = place;
  };
  u32 bits = lists.heads[i] % FactorLists::kOneEntry;
  u32 slots = lists.heads[i] / FactorLists::kOneEntry;
  for (; lists.has_odd_entries && slots > 0 && lists.at(i, slots - 1) % 2 == 1; --slots) {
    rest = odd_divisor<u64>(lists.at(i, slots - 1)).strip(rest);
    queue(lists.at(i, slots - 1));
  }
  while ((bits | slots) != 0) {
    const u32 place = slots > 0 ? lists.at(i, --slots) / 2 : take_lowest_bit(bits);
    include_prime_power(PrimeOrder::of(sieving.primes[place]), sieving.base, rest, parts, totients);
  }
  if (const u64 order = rest > 1 ? table.order(rest) : 0; order != 0) {
    parts.include(order);
    totients.include_prime(rest);
  } else if (rest > 1) {
    queue(rest);
  }
  if (last != kMaxU32) links[last].row = static_cast<u32>(i);
  out.set(i, parts.finished(), totients);
}

__global__ void include_queued_primes(RowNumbers rows, Base base, DeviceSpan<const u64> primes,
                                      DeviceSpan<const PrimeLink> links,
                                      DeviceSpan<const u64> orders, Descriptions out) {
  if (item_index() >= primes.size() || links[item_index()].row == kMaxU32) return;
  const u32 row = links[item_index()].row;
  OrderParts parts{.odd = odd_part(out.orders[row].cycle), .twos = out.orders[row].twos};
  Totients totients = out.totients_of(row);
  u64 rest = rows.modulus(row);
  for (auto at = static_cast<u32>(item_index()); at != kMaxU32; at = links[at].earlier)
    include_prime_power({.prime = odd_divisor(primes[at]), .order = orders[at]}, base, rest, parts,
                        totients);
  out.set(row, parts.finished(), totients);
}

Factorer::Start first_stage(const SweepJob& job) {
  return job.goes_one_by_one() ? Factorer::Start::kTrialDivision : Factorer::Start::kSieve;
}

// How many primes of the rows may be queued: those that the first stage does not find.
u64 most_queued(const SievingView& sieving, const SweepJob& job, u64 rows) {
  const u32 cleared = job.goes_one_by_one() ? sieving.trial_bound : sieving.bound;
  u64 count = rows;
  for (u64 n = job.largest_modulus() / cleared; n > cleared; n /= cleared) count += rows;
  return count;
}

}  // namespace

OrderFinder::OrderFinder(Stream& stream, const SievingView& sieving, OrderTableView table,
                         const SweepJob& job, u64 most_rows)
    : stream_(stream),
      sieving_(sieving),
      table_(table),
      sieves_(!job.goes_one_by_one()),
      factorer_(stream, sieving, first_stage(job), most_rows, job.largest_modulus()),
      gcds_(u64{kGcdSide} * kGcdSide),
      primes_(stream, most_queued(sieving, job, most_rows)),
      links_(primes_.view().items.size()),
      orders_(links_.size()),
      tests_(stream, sieving, Factorer::Start::kTrialDivision,
             lesser(links_.size(), Factorer::kBatch), job.largest_modulus()) {
  launch(stream, each_of(gcds_.size()), NIMBIT_KERNEL(tabulate_gcd), gcds_.all());
}

void OrderFinder::find(RowNumbers rows, Descriptions out) {
  const FactorLists lists = factorer_.lists(rows.count);
  if (sieves_) {
    const Window chunk{.first = rows.first, .count = rows.count};
    const Sieved sieved = rows.moduli.of_orbits ? Sieved::kTwoXMinusOne : Sieved::kX;
    launch(stream_, tiles_of(chunk, sieving_), NIMBIT_KERNEL(sieve_moduli), chunk, sieving_, sieved,
           lists);
    launch(stream_, large_primes_of(sieving_), NIMBIT_KERNEL(sieve_moduli_by_large), chunk,
           sieving_, sieved, lists);
  }
  factorer_.factor(rows, 0);
  launch(stream_, each_of(rows.count), NIMBIT_KERNEL(include_known_primes), rows, sieving_, table_,
         lists, gcds_.all(), primes_.view(), links_.all(), out);
  const auto primes = primes_.take(stream_);
  tests_.find_orders(primes, orders_.all());
  launch(stream_, each_of(primes.size()), NIMBIT_KERNEL(include_queued_primes), rows, sieving_.base,
         primes, links_.all(), orders_.all(), out);
}

}  // namespace nimbit::cuda
