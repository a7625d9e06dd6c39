// A census has a row for each game of a family. By default its statistics for one heap are the
// period and the preperiod: from the preperiod on, value(x + period) = value(x).
//
//   nimbit::summarise(nimbit::Census{.largest = 7, .moves = 3, .grundy = true}).at("period.max")
//   nimbit::Census{.grundy = true, .games = "a,b,a+b", .parameters = "a=1..30,b=a+1..30"}
#pragma once

#include "destination.hpp"
#include "rows.hpp"

namespace nimbit {

struct Census {
  Option largest{};  // all sets with this largest entry: "3..20", or 20 for exactly that
  Option moves{};    // only the sets of this many moves
  bool grundy = false;
  bool misere = false;
  bool records = false;  // keeps only the rows whose first statistic is above all before
  bool summary = false;  // write() gives the totals instead of the rows

  Option heaps{};          // the sets are of vectors with this many entries
  bool symmetric = false;  // n - a is a move with each move a below the largest, n

  // In the place of `largest`: a game and the ranges of its parameters, or "games:FILE".
  Option games{};
  Option parameters{};

  // Expressions in the parameters, and in period, preperiod, move_count, largest, p_positions,
  // grundy_sum, grundy_max, star_steps, star_moves, star_proved, saltus, sectors and blocks.
  Option statistics{};
  Option size{};       // of a table, or the heaps that have to prove a heap game's period
  bool first = false;  // keeps only the rows whose first statistic has not come before
  Question question{};

  Option
      octal{};  // in the place of `largest`: all octal games with codes of up to this many digits
};

// The columns are moves, which counts the family's games from 1, and then the statistics. The
// labels name the games.
NIMBIT_API Report stream(const Census& job, const TakeBatch& take, const Settings& settings = {});

// The keys are count, and for each statistic S: S.sum, S.max and S.argmax, which is a game.
NIMBIT_API Totals summarise(const Census& job, const Settings& settings = {});

NIMBIT_API Report write(const Census& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
