// Compares a census's results with the reference, and throws Mismatch where they differ. The
// reference is far slower than a back end, so by default it checks only short pieces of each chunk,
// within 2.5% of the chunk's time, and the games that hold the records.
#pragma once

#include <random>

#include "kernels/census/engine.hpp"

namespace nimbit {

std::unique_ptr<CensusEngine> make_reference_engine(const CensusJob& job);

struct CensusSide {
  std::span<const Cycle> rows;
  std::string name;
};

// Both sides have the rows of `part`.
void compare_rows(const CensusJob& job, Window part, const CensusSide& found,
                  const CensusSide& expected);

void compare_totals(const CensusJob& job, Window part, const CensusTotals& found,
                    const CensusTotals& expected);

void check_row(const CensusJob& job, u64 rank, Cycle found);

// Checks the longest period and preperiod in `totals`, on the two sets that are said to have them.
void check_record_holders(const CensusJob& job, const CensusTotals& totals);

// One thread's checks of the chunks that its engine computes.
class CensusChecker {
 public:
  CensusChecker(const CensusJob& job, CensusEngine& engine, u64 seed);

  // A chunk's results, as the engine gave them. `rows` is empty unless they were fetched.
  struct Claim {
    Window chunk;
    std::span<const Cycle> rows;
    CensusTotals totals;
  };

  // Both checks return the number of sets that they covered.
  u64 check_all(const Claim& claim);

  // Checks pieces at the chunk's edges and at random, within a share of the `seconds` that it took.
  // The job's first and last chunks get three pieces checked whatever the cost.
  u64 check_sample(const Claim& claim, double seconds);

 private:
  void check_piece(const Claim& claim, Window piece, const CensusTotals& totals);

  const CensusJob& job_;
  CensusEngine& engine_;
  std::unique_ptr<CensusEngine> reference_;
  std::mt19937_64 random_;
  double credit_ = 0;  // seconds that may still be spent
  u64 turn_ = 0;
  std::vector<Cycle> fetched_;
  std::vector<Cycle> expected_;
};

}  // namespace nimbit
