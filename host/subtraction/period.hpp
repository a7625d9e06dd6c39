// The least period and preperiod of a finite one-heap game. With largest move n, the last n values
// decide all later ones, so a window of n values that recurs is a proof.
#pragma once

#include <optional>

#include "host/subtraction/fill/table.hpp"

namespace nimbit {

struct PeriodJob {
  std::vector<u64> moves;  // ascending, and none is 0
  bool grundy = false;
  bool misere = false;
};

// value(x + period) = value(x) for all x >= preperiod.
struct Periodicity {
  u128 period;
  u128 preperiod;

  bool operator==(const Periodicity&) const = default;
};

struct PeriodResult {
  std::optional<Periodicity> proved;  // none if the time ran out
  u128 positions = 0;                 // that were looked at
  RunReport report;
};

PeriodResult find_period(const PeriodJob& job, const Deadline& deadline, const RunOptions& options);

}  // namespace nimbit
