// A game's moves, finite or not, and the part of them that matters in a box.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "host/games/rules/finite_rules.hpp"
#include "host/games/rules/general_family.hpp"

namespace nimbit {

// Entry i is the coefficient of k^i. The last is not 0.
using Polynomial = std::vector<u64>;

// A move for each k >= 1. Some entry depends on k.
struct Family {
  std::array<Polynomial, kMaxDimensions> entries;
  u64 divisor = 1;  // each entry is divided by it, without remainder
};

struct MoveSet {
  std::size_t dimensions = 0;
  std::vector<Point> moves;  // ascending, without repeats
  std::vector<Family> families{};
  bool primes = false;
  bool unlisted = false;  // there are more moves: from 2^64 on, or past `last_term`

  std::vector<std::string> notes{};  // for the user, on how a file was read

  std::vector<GeneralFamily> general{};
  std::string text{};  // of an infinite list as it was written, but without spaces
  bool has_variable_from_zero = false;

  // The last term of the b-file that lists the first moves. No larger heap is known to be right.
  std::optional<u64> last_term{};

  void sort_moves() { sort_unique(moves); }

  [[nodiscard]] bool finite() const {
    return families.empty() && general.empty() && !primes && !unlisted;
  }
};

// A Refusal if the moves are from a b-file that ends before this heap. None stands for all heaps.
void require_terms_up_to(const MoveSet& game, const std::optional<mpz_class>& heap);

// Whether the moves are finitely many and below 2^64, though some may still be in large families.
bool is_bounded(const MoveSet& game);

// The game as a plain list of moves. None unless it is bounded.
std::optional<MoveSet> as_finite_list(const MoveSet& game, const Watch& watch = {});

// The game's listed moves, without its families.
FiniteRules finite_rules(const MoveSet& game, Play play);

// The job for this box, with the moves in the form that fills its table fastest. Throws a Refusal
// if they are too many for memory.
TableJob cut_to_box(const MoveSet& game, const std::vector<u64>& sizes, Play play,
                    const Watch& watch = {});

// The moves in a box of two heaps that take from the first heap.
struct RaysAndRuns {
  std::vector<Ray> rays;      // each step takes from the first heap
  std::vector<MoveRun> runs;  // ascending, and apart
};

// None unless the game has two heaps, and any number may be taken from the second.
std::optional<RaysAndRuns> as_rays_and_runs(const MoveSet& game, const std::vector<u64>& sizes,
                                            const Watch& watch = {});

// A name that tells the game from all others, in a checkpoint. It must never change.
std::string stored_name(const MoveSet& game);

// The moves that fit the box, each as the number of the cell at that position, ascending. A long
// list is refused unless its table fits in memory too, which is one of outcomes or of Grundy
// values.
CellList list_moves(const MoveSet& game, const std::vector<u64>& sizes, bool grundy = false,
                    const Watch& watch = {});

// As cut_to_box, for moves that list_moves gave.
TableJob job_with_moves(const CellList& moves, const std::vector<u64>& sizes, Play play);

}  // namespace nimbit
