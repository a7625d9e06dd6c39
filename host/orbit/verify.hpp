// Compares a sweep's results with the reference, and throws Mismatch where they differ. By default
// it checks a sample of short pieces of each chunk. If an orbit is too long for the reference to
// walk, both sides walk one random stretch of it instead. Of the keys that a plan skips, a sample
// holds only those at the start of each piece.
#pragma once

#include "host/orbit/reference_rows.hpp"
#include "host/rows/sampler.hpp"
#include "host/run/options.hpp"

namespace nimbit {

struct Side {
  const Rows& rows;
  const char* name;
};

// Compares the rows that lie in `part`, and so also which keys were left out.
void compare_rows(const SweepJob& job, Window part, Side found, Side expected);

void compare_totals(const SweepJob& job, Window part, const RowTotals& found,
                    const RowTotals& expected);

// One thread's checks of the chunks that its engine computes.
class SweepChecker {
 public:
  SweepChecker(const SweepJob& job, SweepEngine& engine, u64 seed, double whole_seconds);

  // Picks the parts of a chunk that check_sample() will read if it gets no rows: both ends, and a
  // random part between them. The result is valid until the next call.
  std::span<const Window> pick_kept(Window chunk);

  // `rows` holds the chunk's rows if they are to be written. If it is null, totals are checked too.
  CheckCounts check_all(Window chunk, const Rows* rows, const RowTotals& totals);

  // Checks a sample, within a share of the `seconds` that the chunk took. The job's first and last
  // chunks get three pieces checked whatever the cost.
  CheckCounts check_sample(Window chunk, const Rows* rows, double seconds);

 private:
  [[nodiscard]] u64 largest_in(Window keys) const { return job_.on(keys).largest_argument(); }
  [[nodiscard]] u64 candidates_in(Window chunk) const;  // at least 1
  [[nodiscard]] u64 piece_length(Window chunk) const;   // in candidates
  Window check_start(Window chunk, const Rows& rows, CheckCounts& counts);
  void check_piece(Window piece, const Rows* rows, u64 longest_walk, u64 plain_keys,
                   CheckCounts& counts);
  void check_totals(Window piece, const RowTotals& found) const;  // of the piece checked last
  void check_stretch(u64 m, u64 period);

  const SweepJob& job_;
  SweepEngine& engine_;
  Sampler sampler_;
  double whole_seconds_;      // the time left for checking every value
  std::vector<Window> kept_;  // places among the chunk's candidates
  std::vector<Window> kept_keys_;
  Rows fetched_;
  Rows expected_;
};

}  // namespace nimbit
