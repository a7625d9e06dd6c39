#include "host/reference/orbit.hpp"

#include <algorithm>
#include <bit>

#include "host/reference/go.hpp"

namespace nimbit::reference {
namespace {

constexpr Number kLongestWalk = 1000;
constexpr Number kLargestBoard = 12;

Number modulus(Number m) { return m + (m - 1); }

Number folded_power(Number base, Wide exponent, Number n) {
  const Number residue = power(base, exponent, n);
  return std::min(residue, n - residue);
}

}  // namespace

// The parity of a term is as good as random, so the choice is made without a branch.
Number next_term(Number m, Number term) {
  const Number half = term / 2;
  const Number if_odd = 0 - term % 2;  // all ones, which turn `half` into m - 1 - half
  return (half ^ if_odd) + (m & if_odd);
}

Number term(Number m, Number index) {
  // Each step halves modulo 2m - 1, up to sign, and m itself is one half.
  if (index > 64) return folded_power(m, Wide{index} + 1, modulus(m));
  Number b = m;
  for (Number i = 0; i < index; ++i) b = next_term(m, b);
  return b;
}

bool is_full(Number m) {
  if (m > kLongestWalk) return is_prime(modulus(m)) && describe(m).period == m - 1;
  std::vector<bool> visited(m + 1);
  for (Number b = m; !visited[b]; b = next_term(m, b)) visited[b] = true;
  return std::find(visited.begin() + 1, visited.end(), false) == visited.end();
}

Orbit describe(Number m) {
  Orbit orbit{describe_powers(2, modulus(m)), 0, 0};
  orbit.coaches = orbit.phi / (2 * orbit.period);
  if (m > kLongestWalk) orbit.steps = orbit.period - 1;
  for (Number b = m; m <= kLongestWalk && b != 1; b = next_term(m, b)) ++orbit.steps;
  return orbit;
}

Sums sums(Number m) {
  if (m == 1) return {.sum = 1, .go = 1};
  Wide sum = 0;
  Number odd_steps = 0;
  for (Number b = m; b != 1; b = next_term(m, b)) {
    sum += b;
    odd_steps += b % 2;
  }
  if (m <= kLargestBoard) return {sum, Wide{play_go(m).period} * (m < 4 ? 1 : m)};
  return {sum, sum * m * (odd_steps % 2 + 1)};
}

Sums sums_of_one_coach(Number m, const Orbit& orbit) {
  // Inclusion and exclusion over the sets of primes of 2m - 1.
  const std::vector<Number> primes = prime_factors(modulus(m));
  Wide sum = 0;
  for (Number set = 0; set < Number{1} << primes.size(); ++set) {
    Number divisor = 1;
    for (std::size_t i = 0; i < primes.size(); ++i) divisor *= (set >> i & 1) != 0 ? primes[i] : 1;
    const Wide multiples = (m - 1) / divisor;
    const Wide their_sum = divisor * (multiples * (multiples + 1) / 2);
    sum = std::popcount(set) % 2 == 0 ? sum + their_sum : sum - their_sum;
  }
  return {sum, sum * m * (orbit.order / orbit.period)};
}

Wide stretch_sum(Number m, Number start, Number length) {
  Wide sum = 0;
  Number b = folded_power(2, start + length - 1, modulus(m));
  for (Number i = 0; i < length; ++i, b = next_term(m, b)) sum += b;
  return sum;
}

}  // namespace nimbit::reference
