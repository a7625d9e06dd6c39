// A census gives the period and the preperiod of every one-heap subtraction game whose largest move
// is in a range. From the preperiod on, value(x + period) = value(x).
//
//   nimbit::summarise(nimbit::Census{.largest = 7, .moves = 3, .grundy = true}).at("period.max")
#pragma once

#include "destination.hpp"
#include "rows.hpp"

namespace nimbit {

struct Census {
  Option largest;  // "3..20", or 20 for exactly that
  Option moves{};  // only the sets of this many moves
  bool grundy = false;
  bool misere = false;
  bool records = false;  // keeps only the rows whose period is longer than all before
  bool summary = false;  // write() gives the totals instead of the rows
};

// The columns are period, preperiod, and then move1, move2 and so on. Moves ascend, and 0 stands
// where a set has no more of them.
NIMBIT_API Report stream(const Census& job, const TakeBatch& take, const Settings& settings = {});

// The keys are count, and for S period or preperiod: S.sum, S.max and S.argmax, which is a set.
NIMBIT_API Totals summarise(const Census& job, const Settings& settings = {});

NIMBIT_API Report write(const Census& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
