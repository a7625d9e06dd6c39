// The orbit b(n) of one m, from its definition.
#pragma once

#include "host/reference/number_theory.hpp"

namespace nimbit::reference {

// b(n + 1) from b(n).
Number next_term(Number m, Number term);

Number term(Number m, Number index);

// Whether the orbit, going on past its first 1, visits all of 1..m.
bool is_full(Number m);

struct Orbit {
  Number steps;
  Number period;
  Number order;
  Number coaches;
};

// By walking for small m, and from a certified order for the rest.
Orbit describe(Number m);

struct Sums {
  Wide sum;
  Wide go;
};

// Always by walking, which takes Orbit::steps steps.
Sums sums(Number m);

// Without a walk, for m > 3 and an orbit with one coach: it holds every number below m that is
// prime to 2m - 1.
Sums sums_of_one_coach(Number m, const Orbit& orbit);

// The sum of the terms |2^j mod 2m-1| for j in [start, start + length).
Wide stretch_sum(Number m, Number start, Number length);

}  // namespace nimbit::reference
