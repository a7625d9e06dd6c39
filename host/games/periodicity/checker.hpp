// Proves that an eventually periodic table is right for all positions, by one finite comparison. It
// is all that has to be trusted: it uses no code of the searches, and assumes nothing of a table.
//
// Lemma. Along an axis, let the set M have the threshold s and the period p, let Q have s' and p',
// and let L be lcm(p, p'). Then the set M + Q of all sums has the period L from s + s' + L on.
// Proof. If m + q is so large, then m >= s or q >= s', so L can be added to one of them. If m + q
// is larger by L, then m >= s + L or q >= s' + L, so L can be taken from one of them.
//
// Q is the set of P-positions of M if, and only if, each position is in Q just when it is not in
// M + Q and, in misere play, has a move. By the lemma, a box with the sides s + s' + 2L decides
// that. A check throws Mismatch if its claim is false, and Undecided if the box is too large. It
// returns the number of positions that it has compared.
#pragma once

#include "host/games/periodicity/table.hpp"
#include "kernels/base/play.hpp"

namespace nimbit::periodic {

// Claims that a set has the cells of its folded box, and that its thresholds and periods are the
// least. Two such sets are equal only if they are stored alike.
void check_least_form(const Table& set);

// Claims that `set` is the star of `moves`, or in normal play perhaps that with the origin, which
// makes it the set of all P-positions. It also claims that both sets are in their least form.
u64 check_p_positions(const Table& moves, const Table& set, bool misere, const Deadline& deadline);

// A set that is its own star in misere play is the limit of every game that has its minimal moves.
// For those moves decide which positions are terminal, and by induction all of the set.
std::vector<Point> minimal_moves(const Table& set, const Deadline& deadline);

// Claims that `values` has the Grundy values of the moves, on one heap. The rule of the least
// excluded value is checked for the first heaps_to_check() heaps, which implies it for all others.
u64 check_grundy_values(const Table& moves, const Table& values, bool misere,
                        const Deadline& deadline);
u128 heaps_to_check(const Table& moves, const Table& values);

}  // namespace nimbit::periodic
