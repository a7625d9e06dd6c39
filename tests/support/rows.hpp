// Short ways to run the sources of rows.
#pragma once

#include "host/games/census/census.hpp"
#include "host/orbit/sweep_source.hpp"

namespace nimbit::test {

inline RowResult write_sweep(const SweepJob& job, const SweepOptions& options,
                             const RowFormat& format, Output& output, Picker picker = {}) {
  return SweepSource(job, options)
      .write({options.run, options.journal, options.limit, picker}, format, output);
}

// The periods and preperiods of all sets of so many moves, or for 0, of any number.
inline CensusSource plain_census(Range largest, u64 moves = 0, bool grundy = false,
                                 bool misere = false) {
  return CensusSource({all_sets({.largest = largest, .moves = moves}),
                       {.play = {.grundy = grundy, .misere = misere}},
                       "period,preperiod"});
}

// The totals of the rows whose keys lie in `part`.
inline RowTotals totals_within(Rows rows, Window part, const Tallying& tallying) {
  std::vector<u8> flags(rows.keys.size());
  std::ranges::transform(rows.keys, flags.begin(), [&](u64 key) { return part.holds(key); });
  rows.keep_flagged(flags);
  return RowTotals::of(rows, tallying);
}

}  // namespace nimbit::test
