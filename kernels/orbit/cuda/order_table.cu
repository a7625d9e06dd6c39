#include "kernels/orbit/cuda/order_table.hpp"

#include <algorithm>

#include "kernels/orbit/cuda/prime_sieve.cuh"
#include "kernels/orbit/engine.hpp"
#include "kernels/orbit/order.hpp"

namespace nimbit::cuda {
namespace {

constexpr u64 kMostLimit = u64{1} << 36;

// Large, since the table is built on one stream, which has to keep the whole device busy.
constexpr u64 kChunk = 1 << 27;

template <class Ring>
__global__ void index_primes(Candidates candidates, DeviceSpan<u8> indices) {
  using Word = typename Ring::Word;
  const u64 i = item_index();
  if (i >= candidates.offsets.size()) return;
  const auto prime = static_cast<Word>(modulus_of(candidates.m(i)));
  // Only a device fault can list such a number. Skip it, and let verification report the fault.
  if (prime / 3 >= indices.size()) return;
  const Word order = order_from_factors<Ring>(prime, [&](auto visit) {
    candidates.for_each_factor<Word>(
        i, [] { return true; }, visit);
  });
  const Word index = (prime - 1) / order;
  indices[prime / 3] = index <= 0xFF ? static_cast<u8>(index) : 0;
}

}  // namespace

OrderTable::OrderTable(const BaseView& base, Window window) {
  const u64 room = free_device_memory() / 4;
  limit_ = std::min({modulus_of(window.last()), 4 * lesser(window.count, kMostLimit), kMostLimit,
                     u64{base.bound} * base.bound, 3 * room});
  try {
    fill(base, room);
  } catch (const KernelError& error) {
    if (error.kind() != KernelError::kOutOfMemory) throw;
    limit_ = 0;
    indices_ = {};
  }
}

void OrderTable::fill(const BaseView& base, u64 room) {
  const u64 last = (limit_ + 1) / 2;
  u64 size = lesser(kChunk, last);
  while (size > base.tile && PrimeSieve::bytes(size, last) > room) size /= 2;
  indices_ = DeviceArray<u8>(limit_ / 3 + 1);
  Stream stream;
  Steps steps(stream);
  PrimeSieve sieve(base, size, last);
  for (u64 first = 3; first <= last; first += size) {
    const Window chunk{first, lesser(size, last - first + 1)};
    const Candidates found = sieve.find(stream, steps, chunk, PrimeSieve::Primes::kAll);
    launch(stream, each_of(found.offsets.size()),
           for_moduli(base, chunk, index_primes<Montgomery<u32>>, index_primes<FloatingRing>,
                      index_primes<Montgomery<u64>>),
           found, indices_.all());
  }
  stream.wait();  // other streams are about to read the table
}

}  // namespace nimbit::cuda
