// What is asked of a method that solves positions, and what it answers.
#pragma once

#include <map>

#include "host/games/rules/finite_rules.hpp"
#include "host/run/options.hpp"

namespace nimbit::solver {

// An entry for each heap of the game. None is negative, but a move of a rule may leave a Nim heap
// of size V, which is the single entry -1 - V.
using Position = LongPoint;
using Sum = std::vector<Position>;

struct Problem {
  Sum positions{};  // at least one
  Play play{};      // solve() asks for Grundy values first, and then for an outcome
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

struct Method {
  enum class Scope : u8 {
    kValues,     // the Grundy values of a sum in normal play, or the outcome of one position
    kGrundy,     // only the Grundy values of a sum in normal play
    kOutcome,    // only the outcome of one position
    kMisereSum,  // several positions in misere play
    kAll,        // any problem, in one way
  };

  std::string name;  // for the closing line: "a table"
  Scope scope = Scope::kValues;
  // Whether the method honours RunOptions::backend and ::verify itself. If not, solve() does.
  bool verifies = false;
  // Throws Undecided or a Refusal if it cannot answer, and solve() then tries the next method.
  std::function<Answer(const Problem&)> answer;
  // The method's limits on counted work: a share of the problem's, and seconds.
  double share = 1;
  double most_seconds = Deadline::kNever;

  [[nodiscard]] Method limited_to(double share_of_work, double seconds = Deadline::kNever) const {
    return {name, scope, verifies, answer, share_of_work, seconds};
  }
};

// The first position that has a winning move makes it. least_winning(i) gives the least winning
// option of position i, as the positions that replace it.
Answer with_move(const Problem& problem, bool is_p,
                 const std::function<std::optional<Sum>(std::size_t i)>& least_winning);

// What a method found out about one position of a sum.
struct Valued {
  u64 value = 0;  // as in outcome.hpp
  // Returns the lexicographically least option that has this value, if there is one.
  std::function<std::optional<Sum>(u64 value)> least_option;
};

// Values a position by the rule, from the least option of each value. Throws Mismatch if the method
// `found` another value for it.
Valued judge(std::map<u64, Position> least_with, u64 found, Play play);

// XORs the values and finds a winning move. Several positions need Grundy values in normal play.
// Throws Mismatch if an N-position has no winning move, unless misere play may have ended.
Answer add_values(const Problem& problem, const std::vector<Valued>& values);

// An oracle gives the value of any position on the board.
using Oracle = std::function<u64(const Position&)>;
Valued judge(const FiniteRules& rules, const Position& position, const Oracle& oracle, Play play);
Answer ask_oracle(const FiniteRules& rules, const Problem& problem, const Oracle& oracle);

// The sides of the smallest box that holds the positions. The second is none past `most_cells`.
LongPoint box_around(const Sum& positions);
std::optional<std::vector<u64>> box_around(const Sum& positions, u64 most_cells);

// "(3,5) (1,2)", or "17 4" for one heap. A Nim heap is "*3".
std::string describe(const Sum& positions);

}  // namespace nimbit::solver
