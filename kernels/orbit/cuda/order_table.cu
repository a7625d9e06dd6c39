#include "kernels/orbit/cuda/order_table.hpp"

#include <algorithm>

#include "kernels/device/compiler.cuh"
#include "kernels/numbers/order.hpp"
#include "kernels/orbit/cuda/prime_tests.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

constexpr u64 kMostLimit = u64{1} << 36;

// Large, since the table is built on one stream, which has to keep the whole device busy.
constexpr u64 kChunk = 1 << 27;

__global__ void index_primes(Candidates candidates, DeviceSpan<const u64> orders,
                             DeviceSpan<u8> indices) {
  const u64 i = item_index();
  if (i >= orders.size()) return;
  const u64 prime = modulus_of(candidates.chunk.first + candidates.offsets[i]);
  // Only a device fault can list such a number. Skip it, and let verification report the fault.
  if (prime / 3 >= indices.size()) return;
  const u64 index = orders[i] == 0 ? 0 : divide_words(prime - 1, orders[i]);
  indices[prime / 3] = index <= 0xFF ? static_cast<u8>(index) : 0;
}

}  // namespace

OrderTable::OrderTable(const SievingView& sieving, const SweepJob& job) {
  const u64 room = free_device_memory() / 4;
  limit_ = std::min({job.largest_modulus(), 4 * lesser(job.window.count, kMostLimit), kMostLimit,
                     u64{sieving.bound} * sieving.bound, 3 * room});
  try {
    fill(sieving, room);
  } catch (const KernelError& error) {
    if (error.kind() != KernelError::kOutOfMemory) throw;
    limit_ = 0;
    indices_ = {};
  }
}

void OrderTable::fill(const SievingView& sieving, u64 room) {
  const u64 last = (limit_ + 1) / 2;
  constexpr u64 kMostBytesForAnM = 32;
  const u64 size = std::min({kChunk, last, greater<u64>(room / kMostBytesForAnM, sieving.tile)});
  indices_ = DeviceArray<u8>(limit_ / 3 + 1);
  Stream stream;
  Steps steps(stream);
  PrimeSieve sieve(sieving, {Subset::kPrimes}, size, limit_);
  PrimeTests tests(stream, sieving, Factorer::Start::kSieve, PrimeSieve::most_candidates(size),
                   limit_);
  for (u64 first = 3; first <= last; first += size) {
    const Window chunk{first, lesser(size, last - first + 1)};
    const Candidates found = sieve.find(stream, steps, chunk);
    launch(stream, each_of(found.offsets.size()), NIMBIT_KERNEL(index_primes), found,
           tests.orders(found), indices_.all());
  }
  stream.wait();  // other streams are about to read the table
}

}  // namespace nimbit::cuda
