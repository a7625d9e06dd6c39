// Questions about all positions of a game, or about a huge one. An answer is proved. Where none is
// found within the budget, an Error of kind kUndecided says why. That takes under a second longer
// than the budget: a step of arithmetic that cannot be interrupted is left to end on its own
// thread.
//
//   nimbit::solve({"kayles"}, {"7", "11", "10^50"}).after
//   nimbit::prove_period({"2,5,7"}, nimbit::Table::Values::kGrundy).period
#pragma once

#include <array>

#include "table.hpp"

namespace nimbit {

// Numbers are decimal, and of any length.
struct Solution {
  bool is_p_position = false;
  std::optional<std::string> grundy{};  // none in misere play, or if only the outcome was in reach

  // All positions after a winning move, written so that solve() takes them. Empty if no move wins.
  std::vector<std::string> after{};
  Report report{};
};

// Several positions, such as "17" or "(3,5)", are a sum: a move is made in any one of them.
NIMBIT_API Solution solve(const Game& game, const std::vector<std::string>& positions,
                          double budget_seconds = 30, const Settings& settings = {});
NIMBIT_API std::string to_json(const Solution& solution);

// The least numbers with value(x + period) = value(x) + saltus for all x >= preperiod.
struct Period {
  Wide period = 0;
  Wide preperiod = 0;
  std::string proof{};  // in one line
  Report report{};
  std::uint64_t saltus = 0;  // it is 0 unless Grundy values rise for ever
};

// For a game of one heap.
NIMBIT_API Period prove_period(const Game& game, Table::Values values = Table::Values::kOutcomes,
                               double budget_seconds = 30, const Settings& settings = {});

// Also writes the result, as text or JSON. A search of a finite or an octal game keeps a checkpoint
// beside a file, which stays if the budget runs out. A later call goes on from there.
NIMBIT_API Period prove_period(const Game& game, Table::Values values, double budget_seconds,
                               Destination& destination, const Settings& settings = {});
NIMBIT_API std::string to_string(const Period& period);
NIMBIT_API std::string to_json(const Period& period);

namespace lattice {
struct Findings;
}

// Far from the origin, the values between two walls repeat with a lattice.
struct Sector {
  using Vector = std::array<std::int64_t, 2>;

  Vector from;  // the directions of the walls, in lowest terms
  Vector to;
  std::array<Vector, 2> lattice;  // its basis (A, 0) and (C, B), with 0 <= C < A
  std::string density;            // the share of P-positions, such as "3/7"
};

// A closed form for all P-positions.
struct Strategy {
  // How much is asked for. The last two stop at the sectors, and give no generating function.
  enum class Scope : std::uint8_t {
    kFull,
    kSummary,  // of a game without sectors: its method and its quotient
    kGrundy    // the sectors of the Grundy values; only for a subtraction game of two heaps
  };

  std::string method;                                // squarefree, periodic, polyhedral or sectors
  std::optional<std::string> generating_function{};  // in x1, x2, ..., as PARI/GP reads it

  // How many classes of congruent positions there are, and how many of them are P, if it is known.
  std::optional<std::uint64_t> quotient_order{};
  std::optional<std::uint64_t> p_classes{};

  Report report{};
  std::shared_ptr<const lattice::Findings> proof{};  // what to_string() and the others print

  // From the x-axis to the y-axis, whatever the method. Empty if the game has none.
  std::vector<Sector> sectors{};
};

NIMBIT_API Strategy prove_strategy(const Game& game, Strategy::Scope scope = Strategy::Scope::kFull,
                                   double budget_seconds = 30, const Settings& settings = {});
NIMBIT_API std::string to_string(const Strategy& strategy);
NIMBIT_API std::string to_json(const Strategy& strategy);

// The text of a file that check() proves again.
NIMBIT_API std::string certificate_of(const Strategy& strategy);

namespace misere {
class CheckedQuotient;
}

// Two sums of heaps are in one class if, in misere play, adding any sum to both gives the same
// outcome. The classes form a commutative monoid. Its elements are words, such as "a*b^2" or "1".
struct MisereQuotient {
  // The heap from which on the quotient has this size.
  struct Growth {
    std::uint64_t heap;
    std::uint64_t order;
    std::uint64_t p_classes;
  };

  bool proved = false;  // for all heaps; if not, it is partial, and holds for those in `values`
  std::uint64_t order = 1;
  std::string presentation{};             // "<a,b | a^2=1, b^3=b>"
  std::vector<std::string> p_portion{};   // the classes of P-positions
  std::vector<std::string> values{};      // the class of each heap from 0 on
  std::optional<std::uint64_t> period{};  // of the values, if it is proved
  std::optional<std::uint64_t> preperiod{};
  std::vector<Growth> growth{};

  // Why it ends before the heap that was asked for. Empty if it does not.
  std::string shortfall{};

  Report report{};
  std::shared_ptr<const misere::CheckedQuotient> proof{};  // for certificate_of()
};

// For an octal game, Grundy's game, MARK-t, or a subtraction game of one heap. Play is always
// misere. It goes up to Game::max_heap, which may be any size here, or else until it has all heaps.
// At the end of the budget or at a limit, it returns the last partial quotient.
NIMBIT_API MisereQuotient prove_quotient(const Game& game, double budget_seconds = 30,
                                         const Settings& settings = {});
NIMBIT_API std::string to_string(const MisereQuotient& quotient);
NIMBIT_API std::string to_json(const MisereQuotient& quotient);
NIMBIT_API std::string certificate_of(const MisereQuotient& quotient);

// Positions p and q are congruent if, for every r, p + r is a P-position exactly when q + r is.
// In misere play of a heap game with no `max_heap`, each is a sum of heaps, such as "3,4".
struct Congruence {
  bool congruent = false;
  std::optional<std::string> witness{};  // if they are not, an r that tells them apart
  std::string reason{};                  // in one line
  Report report{};
};

NIMBIT_API Congruence prove_congruence(const Game& game, const std::string& p, const std::string& q,
                                       double budget_seconds = 30, const Settings& settings = {});
NIMBIT_API std::string to_json(const Congruence& congruence);

}  // namespace nimbit
