// Sieves one residue class for primes. With N = 2n + 1, a class is the n = first + wheel * k, and
// its *cells* are the k. The class itself says which primes of the wheel divide n or N, and the
// multiples of every other prime p lie p cells apart.
#pragma once

#include <vector>

#include "kernels/numbers/base.hpp"
#include "kernels/orbit/cpu/ranked_bits.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"

namespace nimbit::cpu {

// A wheel has 4, 12, 60 or 420 classes, whose first n lie `spacing` apart. The spacing is above 1
// only where a progression is sieved.
struct Wheel {
  u32 classes;
  u64 spacing;

  [[nodiscard]] u64 size() const { return classes * spacing; }
};

struct ResidueClass {
  static constexpr u32 kMostCells = 1 << 19;

  u64 first;
  u64 wheel;
  u32 cells;

  [[nodiscard]] u64 n(u32 cell) const { return first + wheel * cell; }
  [[nodiscard]] u64 modulus(u32 cell) const { return 2 * n(cell) + 1; }
};

// The sieving primes that do not divide the wheel, padded to whole vectors with a prime that has no
// multiple in any class.
struct Strides {
  Buffer<u32> primes;
  Buffer<u32> offsets;  // the first cell whose n is a multiple of the prime
  Buffer<u32> steps;    // how far that cell moves from one class to the next
  Buffer<u32> halves;   // how far the first cell whose N is a multiple lies past that cell
  std::size_t count = 0;

  [[nodiscard]] std::size_t count_up_to(u64 limit) const;
};

// A bit pattern that repeats after `period` bytes, with slack after its first period.
struct Pattern {
  u32 period;
  std::vector<u8> bytes;
};

class ClassPrimes {
 public:
  explicit ClassPrimes(const SievingPrimes& sieving);

  // Prepares the classes from `first` on, whose N do not exceed `largest`.
  void begin(u64 first, Wheel wheel, u64 largest);

  // Makes strides() those of this class. The classes have to come in ascending order.
  void move_to(ResidueClass cls);

  // Moves to the class, and sets the bits of the cells whose N has no sieving prime as a proper
  // factor.
  void sieve(ResidueClass cls, RankedBits& bits);

  // Clears the cells where the base is a square modulo N. Does nothing and returns false if the
  // Jacobi symbol repeats too rarely in the class for that to pay.
  static bool drop_squares(ResidueClass cls, Base base, RankedBits& bits);

  [[nodiscard]] const Strides& strides() const { return strides_; }

 private:
  const SievingPrimes& sieving_;
  std::vector<Pattern> patterns_;               // with the multiples of each smallest prime clear
  std::vector<const Pattern*> wheel_patterns_;  // of the primes that do not divide the wheel
  std::vector<u32> inverses_;                   // of the spacing, modulo the first sieving primes
  u64 spacing_ = 1;
  u64 current_ = 0;  // the class that the offsets are for
  Strides strides_;
  Buffer<u32> starts_;  // for each prime, the first cell whose N is a multiple
};

// After how many cells the Jacobi symbol of the base repeats; kMaxU64 unless the base is small.
u64 symbol_period(u64 wheel, Base base);

}  // namespace nimbit::cpu
