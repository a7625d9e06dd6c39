// Far out, the primes up to the root of N are too many to keep, and each has few multiples in a
// window. These *large primes* are generated anew for each block of classes, and one pass over them
// serves all the classes: it strikes the N that they divide, and notes the n.
#pragma once

#include "kernels/orbit/cpu/class_primes.hpp"

namespace nimbit::cpu {

// A large prime that divides the n of a cell.
struct LargeFactor {
  u32 cell;
  u32 prime;
};

struct SievedClass {
  ResidueClass cls{};  // without cells, if it holds no wanted prime
  RankedBits bits{};
  std::vector<LargeFactor> factors{};  // of the cells whose bit was set at the time
};

// The classes begin at n = first, first + spacing, and so on, and fill their wheel. The primes
// above `bound` go up to the root of `largest`, and have to lie below every N. No n exceeds bound *
// 2^50.
struct LargeSieve {
  u64 first;
  u64 spacing;
  u32 bound;
  u64 largest;
  bool notes_factors;
};

void sieve_large_primes(const LargeSieve& sieve, std::span<SievedClass> classes);

}  // namespace nimbit::cpu
