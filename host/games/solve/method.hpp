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
  Report report{};
  std::string method_name{};  // set by a method that chooses among others
};

// Advises on work that needs at least this long: raise the budget, unless the wait is hopeless.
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

  // Whether the method honours RunOptions::backend and ::verify itself. If not, solve() does.
  bool verifies;

  // Throws Undecided or a Refusal if it cannot answer, and solve() then tries the next method.
  std::function<Answer(const Problem&)> answer;

  // If no method answers, the reason of the last is given, and before it that of one such as this.
  bool tells_progress = false;
};

// The same method with at most this share of the time that is left, and at most so many seconds.
Method in_part_of_the_time(Method method, double share, double most_seconds = Deadline::kNever);

// What a method found out about one position of a sum.
struct Valued {
  mpz_class value;  // its Grundy value, or as_value() of its outcome

  // Returns the lexicographically least option that has this value, if there is one.
  std::function<std::optional<Sum>(const mpz_class& value)> least_option;
};

// Gives the Grundy value of a position on the board, or as_value() of its outcome.
using Oracle = std::function<u64(const Position&)>;

// Values a position by the rule, from its options in ascending order. Throws Mismatch if the oracle
// gives the position itself another value. It is not asked if `position` is null.
Valued judge(const Position* position, const Sum& options, const Oracle& oracle, bool grundy,
             bool misere);

// XORs the values and finds a winning move. Without `grundy` there must be just one position.
// Throws Mismatch if an N-position has no winning move, unless misere play may have ended.
Answer play(const Problem& problem, const std::vector<Valued>& values, bool grundy);

// The smallest box that holds the positions. Throws Undecided past `most_cells`.
std::vector<u64> box_around(const Sum& positions, u64 most_cells);

// "(3,5) (1,2)", or "17 4" for one heap.
std::string describe(const Sum& positions);

}  // namespace nimbit::solver
