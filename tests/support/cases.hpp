// Seeded random jobs, and how to print them when a test fails.
//
// NIMBIT_TEST_EFFORT multiplies the number of cases, and NIMBIT_TEST_SEED chooses other ones.
#pragma once

#include <random>
#include <string>

#include "kernels/orbit/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit::test {

u64 rounds(u64 usual);

class Random {
 public:
  // Each test has its own sequence, which depends on its name.
  Random();

  u64 between(u64 least, u64 most) { return least + engine_() % (most - least + 1); }
  bool coin() { return between(0, 1) == 1; }

  // Small values are as likely as large ones are, digit for digit.
  u64 any_size(u64 most);

 private:
  std::mt19937_64 engine_;
};

inline constexpr Moduli kFullOrbits{Subset::kFull};
inline Moduli orbits(bool full) { return full ? kFullOrbits : Moduli{}; }

// Any selection, of orbits or of moduli. A base is small or large, of either sign, a power or a
// fraction.
Moduli random_moduli(Random& random);

// One or two conditions that a plan can read, with moduli up to `most_step`.
std::string random_plan(Random& random, Moduli moduli, u64 most_step);

// A box of at most `most_cells`, with moves that are mostly short, but sometimes long or too long.
TableJob random_table(Random& random, std::size_t dimensions, u64 most_cells);

// The same with a few rays, and sometimes no other moves.
TableJob random_rays(Random& random, std::size_t dimensions, u64 most_cells);

// A job for the sieve, with moves that are sparse or dense, near or far.
TableJob random_sieve(Random& random, std::size_t dimensions, u64 most_cells);

// The same game with every move listed.
TableJob listed(const TableJob& job);

// (2,1) (1,3) (5,2) (0,3) (4,0)
std::vector<Point> five_moves();

std::string describe(const SweepJob& job, SweepTiling tiling = {});
std::string describe(const TableJob& job, TableTiling tiling = {});

}  // namespace nimbit::test
