// The orbit b(n) of one m, from its definition. Its coaches are the cycles into which the same step
// divides the numbers below m that are prime to 2m - 1.
#pragma once

#include "host/reference/orders.hpp"

namespace nimbit::reference {

Number next_term(Number m, Number term);  // b(n + 1) from b(n)

Number term(Number m, Number index);

// Whether the orbit, going on past its first 1, visits all of 1..m.
bool is_full(Number m);

struct Orbit : Powers {
  Number steps;
  Number coaches;
};

// Walks the orbit for small m, and for larger m derives it from the order of 2 modulo 2m - 1.
Orbit describe(Number m);

struct Sums {
  Wide sum;
  Wide go;
};

// Always walks the orbit, which takes Orbit::steps steps.
Sums sums(Number m);

// Needs m > 3 and a single coach. The orbit's terms are then known, so no walk is needed.
Sums sums_of_one_coach(Number m, const Orbit& orbit);

// The sum of the terms |2^j mod 2m-1| for j in [start, start + length).
Wide stretch_sum(Number m, Number start, Number length);

}  // namespace nimbit::reference
