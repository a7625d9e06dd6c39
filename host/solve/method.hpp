// What is asked of a method that solves positions, and what it answers.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <vector>

#include "host/base/outcome.hpp"
#include "host/run/options.hpp"

namespace nimbit::solver {

// An entry for each heap of the game. None is negative.
using Position = std::vector<mpz_class>;
using Sum = std::vector<Position>;

struct Problem {
  Sum positions;  // at least one
  bool misere = false;
  RunOptions options{};
  Deadline deadline{30};
};

struct Answer {
  bool is_p = false;
  std::optional<mpz_class> grundy{};  // none in misere play, or if only the outcome could be had
  std::optional<Sum> after{};         // none if no move wins
  RunReport report{};
};

// What to tell the user of work that would take at least this long: to raise the budget, unless
// that would only lead to another refusal.
std::string advice_for(double seconds);

struct Method {
  enum class Scope : u8 {
    kGrundy,     // any sum in normal play
    kOutcome,    // one position, in normal or misere play
    kMisereSum,  // several positions in misere play
    kAll,
  };

  std::string name;  // for the closing line: "a table"
  Scope scope;

  // Whether it honours the options --backend and --verify itself. If not, solve() does so for it.
  bool verifies;

  // Throws Undecided. A Refusal counts as that too.
  std::function<Answer(const Problem&)> answer;
};

// What a method found out about one position of a sum.
struct Valued {
  mpz_class value;  // its Grundy value, or as_value() of its outcome

  // What the least move to a position of that value leaves, if there is such a move.
  std::function<std::optional<Sum>(const mpz_class& value)> least_option;
};

// Adds up Grundy values, and finds the move. Without `grundy` there has to be just one position.
// Throws Mismatch if the sum is N and no move wins, unless misere play may have ended.
Answer play(const Problem& problem, const std::vector<Valued>& values, bool grundy);

// The smallest box that holds the positions. Throws Undecided past `most_cells`.
std::vector<u64> box_around(const Sum& positions, u64 most_cells);

struct Notation {
  char separator = ' ';
  char open = '(';
  char close = ')';
  std::string_view quote{};
};

// "(3,5) (1,2)", or "17 4" for one heap.
std::string describe(const Sum& positions, const Notation& notation = {});

}  // namespace nimbit::solver
