#include "kernels/orbit/cuda/prime_tests.hpp"

#include "kernels/device/shared_rows.cuh"
#include "kernels/orbit/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

// The prime divides m - 1 if cell * inverse + bias <= limit, modulo 2^32.
struct alignas(16) CellTest {
  u32 inverse;
  u32 bias;
  u32 limit;
};

// Few multiples of a prime are candidates. Such a *hit* is only noted during the sieve, as the
// prime's place and the cell in one word, and is listed afterwards by full warps.
struct TileHits {
  static constexpr u32 kMost = 8192;

  u32 words[PrimeSieve::kLargestTile / 32];
  u32 hits[kMost];
  u32 count;
  CellTest tests[FactorLists::kHeadPrimes];
};

// For a candidate's cell in the chunk.
__device__ void list_factor(const Candidates& candidates, FactorLists lists, u32 cell, u32 place) {
  // m = 1 is skipped, since every prime divides m - 1 = 0.
  if (candidates.chunk.first + cell == 1) return;
  const u32 before = candidates.bitmap[cell / 32] & ((1U << cell % 32) - 1);
  const u32 owner = candidates.ranks[cell / 32] + count_ones(before);
  lists.add(owner, 2 * place, &lists.heads[owner]);
}

__global__ void list_tile_factors(Candidates candidates, SievingView sieving, FactorLists lists,
                                  DeviceSpan<u64> primes) {
  constexpr u32 kCells = PrimeSieve::kLargestTile;
  auto& shared = shared_memory<TileHits>();
  const Tile tile = own_tile(candidates.chunk, sieving);
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads)
    shared.words[i] = candidates.bitmap[tile.offset / 32 + i];
  if (threadIdx.x < FactorLists::kHeadPrimes) {
    const SievingPrime& p = sieving.primes[threadIdx.x];
    const auto inverse = static_cast<u32>(p.inverse);
    const u32 shift = p.prime - first_multiple(p, tile.first, Sieved::kXMinusOne);
    shared.tests[threadIdx.x] = {
        .inverse = inverse, .bias = shift * inverse, .limit = static_cast<u32>(p.reciprocal >> 32)};
  }
  if (threadIdx.x == 0) shared.count = 0;
  __syncthreads();
  const u32 end = candidates.ranks[divide_up(tile.offset + tile.count, 32)];
  for (u32 owner = candidates.ranks[tile.offset / 32] + threadIdx.x; owner < end;
       owner += kSieveThreads) {
    const u32 cell = candidates.offsets[owner] - tile.offset;
    u32 head = 0;
    NIMBIT_UNROLL
    for (u32 i = 0; i < FactorLists::kHeadPrimes; ++i) {
      const CellTest test = shared.tests[i];
      head |= cell * test.inverse + test.bias <= test.limit ? 1U << i : 0;
    }
    lists.heads[owner] = head;
    primes[owner] = modulus_of(tile.first + cell);
  }
  __syncthreads();
  for_each_multiple(tile, sieving, Sieved::kXMinusOne, FactorLists::kHeadPrimes,
                    [&](u32 cell, u32 place) {
                      if ((shared.words[cell / 32] & 1U << cell % 32) == 0) return;
                      if (const u32 hit = atomicAdd(&shared.count, 1U); hit < TileHits::kMost) {
                        shared.hits[hit] = place * kCells + cell;
                      } else {
                        list_factor(candidates, lists, tile.offset + cell, place);
                      }
                    });
  __syncthreads();
  for (u32 i = threadIdx.x; i < lesser(shared.count, TileHits::kMost); i += kSieveThreads)
    list_factor(candidates, lists, tile.offset + shared.hits[i] % kCells, shared.hits[i] / kCells);
}

__global__ void list_large_factors(Candidates candidates, SievingView sieving, FactorLists lists) {
  for_each_large_multiple(candidates.chunk, sieving, Sieved::kXMinusOne, [&](u32 cell, u32 place) {
    if ((candidates.bitmap[cell / 32] >> cell % 32 & 1) != 0)
      list_factor(candidates, lists, cell, place);
  });
}

// Sets a flag for each prime: 1 unless some power is 1 for an odd q.
template <class Ring>
__global__ void select_primes(DeviceSpan<const u64> primes, SievingView sieving, FactorLists lists,
                              DeviceSpan<u8> passed) {
  using Word = typename Ring::Word;
  Ring ring(3, sieving.base);
  Word group = 0;
  FactorsLeft<Word> left;
  const auto start = [&](u32 row) {
    group = greater<Word>(static_cast<Word>(primes[row]), 3) - 1;
    ring = Ring(group + 1, sieving.base);
    left = {.rest = odd_part(group), .head = lists.heads[row]};
    passed[row] = 1;
    return left.rest > 1;
  };
  share_rows(primes.size(), start, [&](u32 row) {
    if (!ring.is_unit_power(left.take(lists, row, sieving).quotient(group))) return left.rest > 1;
    passed[row] = 0;
    return false;
  });
}

// Each step takes one power: for the prime q = 2, for a further factor q, or for the next q.
template <class Ring>
__global__ void find_prime_orders(DeviceSpan<const u64> primes, SievingView sieving,
                                  FactorLists lists, DeviceSpan<u64> orders) {
  using Word = typename Ring::Word;
  Ring ring(3, sieving.base);
  Word order = 0;
  FactorsLeft<Word> left;
  OddDivisor<Word> q{};  // its value is 2 for that prime, and 0 when the next is due
  const auto start = [&](u32 row) {
    const auto prime = static_cast<Word>(primes[row]);
    const int symbol = sieving.base == 2 ? jacobi_symbol(2U, prime) : jacobi(sieving.base, prime);
    order = symbol == 0 ? 0 : greater<Word>(symbol == 1 ? prime / 2 : prime - 1, 1);
    orders[row] = order;
    if (order <= 1) return false;
    ring = Ring(prime, sieving.base);
    left = {.rest = odd_part(order), .head = lists.heads[row]};
    q.value = symbol == 1 && order % 2 == 0 ? 2 : 0;
    return q.value != 0 || left.rest > 1;
  };
  share_rows(primes.size(), start, [&](u32 row) {
    if (q.value == 0) q = left.take(lists, row, sieving);
    const Word smaller = q.value == 2 ? order / 2 : q.quotient(order);
    const bool is_multiple = ring.is_unit_power(smaller);
    if (is_multiple) orders[row] = order = smaller;
    if (!is_multiple || !(q.value == 2 ? order % 2 == 0 : q.divides(order))) q.value = 0;
    return q.value != 0 || left.rest > 1;
  });
}

}  // namespace

PrimeTests::PrimeTests(Stream& stream, const SievingView& sieving, Factorer::Start start,
                       u64 capacity, u64 largest)
    : stream_(stream),
      sieving_(sieving),
      largest_(largest),
      factorer_(stream, sieving, start, capacity, largest / 2),
      passed_(capacity),
      kept_(capacity),
      numbers_(capacity) {}

DeviceSpan<u64> PrimeTests::sieve(const Candidates& candidates) {
  const auto primes = numbers_.first(candidates.offsets.size());
  const FactorLists lists = factorer_.lists(primes.size());
  launch(stream_, tiles_of(candidates.chunk, sieving_), NIMBIT_KERNEL(list_tile_factors),
         candidates, sieving_, lists, primes);
  launch(stream_, large_primes_of(sieving_), NIMBIT_KERNEL(list_large_factors), candidates,
         sieving_, lists);
  return primes;
}

// Picks the fastest arithmetic for the primes: floating-point, 32-bit or 64-bit.
void PrimeTests::test(DeviceSpan<const u64> primes, u64 largest, DeviceSpan<u64> orders) {
  const FactorLists lists = factorer_.factor(RowNumbers::of(primes), 1);
  const auto run = [&]<class Ring>() {
    const Grid grid = shared_rows(primes.size());
    if (orders.empty()) {
      launch(stream_, grid, NIMBIT_KERNEL(select_primes<Ring>), primes, sieving_, lists,
             passed_.all());
    } else {
      launch(stream_, grid, NIMBIT_KERNEL(find_prime_orders<Ring>), primes, sieving_, lists,
             orders);
    }
  };
  if (sieving_.use_doubles && FloatingRing::serves(largest, sieving_.base))
    return run.operator()<FloatingRing>();
  if (largest <= kMaxU32) return run.operator()<WordRing<u32>>();
  run.operator()<WordRing<u64>>();
}

DeviceSpan<const u32> PrimeTests::keep_passing(Steps& steps, const Candidates& candidates) {
  if (candidates.offsets.empty()) return {};
  test(sieve(candidates), modulus_of(candidates.chunk.last()), {});
  return steps.keep_flagged(candidates.offsets, passed_.all(), kept_.all());
}

DeviceSpan<const u64> PrimeTests::orders(const Candidates& candidates) {
  if (candidates.offsets.empty()) return {};
  const auto numbers = sieve(candidates);
  test(numbers, modulus_of(candidates.chunk.last()), numbers);
  return numbers;
}

void PrimeTests::find_orders(DeviceSpan<const u64> primes, DeviceSpan<u64> orders) {
  for (u64 done = 0; done < primes.size(); done += passed_.size()) {
    const u64 count = lesser(passed_.size(), primes.size() - done);
    test(primes.part(done, count), largest_, orders.part(done, count));
  }
}

}  // namespace nimbit::cuda
