#include "kernels/orbit/cpu/unit_sieve.hpp"

#include "kernels/numbers/cpu/large_factors.hpp"

namespace nimbit::cpu {

void UnitSieve::begin(Window chunk) {
  chunk_ = chunk;
  asked_ = 0;
  groups_.clear();
}

UnitGroup UnitSieve::describe(u64 key) {
  constexpr u64 kSievedForEachSingle = 64;
  if (groups_.empty()) {
    if (++asked_ <= chunk_.count / kSievedForEachSingle || chunk_.count > kLongestChunk)
      return describe_units<ByLanes>(job_.moduli.at(key), ByLanes::first_primes());
    sieve();
  }
  UnitGroup group = groups_[key - chunk_.first];
  u64 rest = rests_[key - chunk_.first];
  for_each_prime_factor<ByCurves>(rest, {.next = nullptr, .end = nullptr, .bound = sieving_.bound},
                                  [&](OddDivisor<u64> p) { group.include(p, rest); });
  return group;
}

void UnitSieve::sieve() {
  rests_.resize(chunk_.count);
  for (u64 i = 0; i < chunk_.count; ++i)
    groups_.push_back(UnitGroup::of_even_part(rests_[i] = job_.moduli.at(chunk_.first + i)));
  for (const SievingPrime& p : sieving_.primes) {
    const u32 residue = job_.moduli.of_orbits ? p.half() : 0;
    for (u64 i = p.distance(chunk_.first, residue); i < chunk_.count; i += p.prime)
      groups_[i].include(p.divisor(), rests_[i]);
  }
}

}  // namespace nimbit::cpu
