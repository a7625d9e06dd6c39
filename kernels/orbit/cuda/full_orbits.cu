#include "kernels/orbit/cuda/full_orbits.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

template <class Ring>
__global__ void test_candidates(Candidates candidates, DeviceSpan<u8> passed) {
  using Word = typename Ring::Word;
  const u64 i = item_index();
  if (i >= candidates.offsets.size()) return;
  const auto prime = static_cast<Word>(modulus_of(candidates.m(i)));
  bool full = true;
  if (prime > 1) {
    const Ring ring(prime);
    candidates.for_each_factor<Word>(
        i, [&] { return full; },
        [&](OddDivisor<Word> q) { full = full && !ring.is_unit_power(q.quotient(prime - 1)); });
  }
  passed[i] = full ? 1 : 0;
}

}  // namespace

FullOrbitFinder::FullOrbitFinder(const BaseView& base, u64 chunk_size, u64 largest_m)
    : sieve_(base, chunk_size, largest_m),
      passed_(PrimeSieve::most_candidates(chunk_size)),
      full_(passed_.size()) {}

DeviceSpan<u32> FullOrbitFinder::find(Stream& stream, Steps& steps, Window chunk) {
  const Candidates found =
      sieve_.find(stream, steps, chunk, PrimeSieve::Primes::kNotOneModuloEight);
  if (found.offsets.empty()) return {};
  launch(stream, each_of(found.offsets.size()),
         for_moduli(found.base, chunk, test_candidates<Montgomery<u32>>,
                    test_candidates<FloatingRing>, test_candidates<Montgomery<u64>>),
         found, passed_.all());
  return steps.keep_flagged(found.offsets, passed_.all(), full_.all());
}

}  // namespace nimbit::cuda
