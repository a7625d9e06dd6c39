// Holds a census's results against the reference. Every check throws Mismatch.
#pragma once

#include <random>

#include "kernels/census/engine.hpp"

namespace nimbit {

// An engine with nothing but the reference behind it.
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

// That the two sets which `totals` names have the period and the preperiod that it claims.
void check_record_holders(const CensusJob& job, const CensusTotals& totals);

// One thread's checks of the chunks that its engine computes.
class CensusChecker {
 public:
  CensusChecker(const CensusJob& job, CensusEngine& engine, u64 seed);

  // A chunk as it is handed on. Its `rows` are empty unless they were fetched.
  struct Claim {
    Window chunk;
    std::span<const Cycle> rows;
    CensusTotals totals;
  };

  // Both return how many sets they checked.
  u64 check_all(const Claim& claim);

  // Checks pieces at the chunk's edges and at random, for a small share of the `seconds` that it
  // took. The chunks at the ends of the job get theirs whatever the cost.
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
