// Sieves one residue class for primes. With N = 2n + 1, a class is the n = first + wheel * k, and
// its *cells* are the k. The wheel divides 420, so the class itself says which of 2, 3, 5 and 7
// divide n or N, and the multiples of every other prime p lie p cells apart.
#pragma once

#include <vector>

#include "kernels/numbers/base.hpp"
#include "kernels/orbit/cpu/ranked_bits.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"

namespace nimbit::cpu {

struct ResidueClass {
  static constexpr u32 kMostCells = 1 << 19;

  u64 first;
  u32 wheel;
  u32 cells;

  [[nodiscard]] u64 n(u32 cell) const { return first + u32{wheel * cell}; }
  [[nodiscard]] u64 modulus(u32 cell) const { return 2 * n(cell) + 1; }
};

// The sieving primes that do not divide the wheel, padded to whole vectors with a prime that has no
// multiple in any class.
struct Strides {
  Buffer<u32> primes;
  Buffer<u32> offsets;  // the first cell whose n is a multiple of the prime
  Buffer<u32> steps;    // how far that cell moves from one class to the next
  std::size_t count = 0;

  [[nodiscard]] std::size_t count_up_to(u64 limit) const;
};

// A bit pattern that repeats after `period` bytes, with slack after those.
struct Pattern {
  u32 period;
  std::vector<u8> bytes;
};

class ClassPrimes {
 public:
  explicit ClassPrimes(const SievingPrimes& sieving);

  // Prepares the classes from `first` on, whose N do not exceed `largest`.
  void begin(u64 first, u32 wheel, u64 largest);

  // Sets the bits of the cells whose N has no sieving prime as a proper factor. The classes have to
  // come in ascending order.
  void sieve(ResidueClass cls, RankedBits& bits);

  // Clears the cells where the base is a square modulo N. Does nothing and returns false if the
  // Jacobi symbol repeats too rarely in the class for that to pay.
  static bool drop_squares(ResidueClass cls, Base base, RankedBits& bits);

  [[nodiscard]] const Strides& strides() const { return strides_; }

 private:
  const SievingPrimes& sieving_;
  std::vector<Pattern> patterns_;  // with the multiples of each smallest prime clear
  std::size_t skipped_ = 0;        // the sieving primes that divide the wheel
  u64 current_ = 0;                // the class that the offsets are for
  Strides strides_;
  Buffer<u32> starts_;  // for each prime, the first cell whose N is a multiple
};

// After how many cells the Jacobi symbol of the base repeats; kMaxU64 unless the base is small.
u64 symbol_period(u32 wheel, Base base);

}  // namespace nimbit::cpu
