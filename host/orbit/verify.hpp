// Holds a sweep's results against the reference. Every check throws Mismatch.
#pragma once

#include <random>

#include "host/orbit/summary.hpp"
#include "host/run/options.hpp"

namespace nimbit {

// The rows of a window, all from the reference.
void reference_rows(const SweepJob& job, Window window, Rows& out);

struct Side {
  const Rows& rows;
  const char* name;
};

// Compares the rows that lie in `part`, and so also which m were left out.
void compare_rows(const SweepJob& job, Window part, Side found, Side expected);

void compare_totals(const SweepJob& job, Window part, const Summary& found,
                    const Summary& expected);

// One thread's checks of the chunks that its engine computes.
class SweepChecker {
 public:
  // `whole_seconds` is RunOptions::whole_check_seconds.
  SweepChecker(const SweepJob& job, SweepEngine& engine, u64 seed, double whole_seconds);

  // `rows` are the chunk's rows if they were fetched to be written; else totals are checked too.
  CheckCounts check_all(Window chunk, const Rows* rows, const Summary& totals);

  // Checks pieces at the chunk's edges and at random, for a small share of the `seconds` that it
  // took. The chunks at the ends of the job get theirs whatever the cost.
  CheckCounts check_sample(Window chunk, const Rows* rows, double seconds);

 private:
  Window check_start(Window chunk, const Rows& rows, CheckCounts& counts);
  void check_piece(Window piece, const Rows* rows, u64 longest_walk, CheckCounts& counts);
  void check_totals(Window piece, const Summary& found) const;  // of the piece checked last
  void check_stretch(u64 m, u64 period);

  const SweepJob& job_;
  SweepEngine& engine_;
  std::mt19937_64 random_;
  double whole_seconds_;  // that may still be spent on checking every value
  double credit_ = 0;     // seconds that may still be spent on samples
  u64 turn_ = 0;
  Rows fetched_;
  Rows expected_;
};

}  // namespace nimbit
