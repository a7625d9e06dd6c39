// There are two ways to find a misere outcome where heaps split, and nothing shows beforehand which
// is quicker. The quotient serves heaps of any size but may be infinite. The search of all smaller
// sums always ends, but is slow past some tens of beans. Both keep what they have found when they
// are interrupted, so they take turns of counted work, of which the quotient gets two thirds.
#pragma once

#include "host/games/misere/genus.hpp"
#include "host/games/misere/quotient.hpp"

namespace nimbit::misere {

struct Turns {
  explicit Turns(const HeapRules& rules) : quotient(rules), search(rules) {}

  // Goes on until one of the two knows this sum, and returns whether that is the quotient. Throws
  // Undecided with the reasons of both.
  bool reach(const LongPoint& heaps, const Deadline& deadline);

  QuotientSearch quotient;
  GenusSearch search;
  double quotient_seconds = Deadline::kNever;  // its longest turn, after which it drops out

 private:
  double turn_seconds_ = 0.025;
  // Of the quotient and of the search: the limit at which it has dropped out, if it has.
  std::array<std::string, 2> limits_;
};

}  // namespace nimbit::misere
