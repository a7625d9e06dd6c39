#include "host/reference/census.hpp"

#include <algorithm>
#include <bitset>
#include <string>

namespace nimbit::reference {
namespace {

using Number = std::uint64_t;

// Returns C(n, k) if that is below 2^64, and otherwise some number of at least 2^64.
__uint128_t binomial(Number n, Number k) {
  if (k > n) return 0;
  __uint128_t result = 1;
  for (Number i = 1; i <= k && result >> 64 == 0; ++i) result = result * (n - k + i) / i;
  return result;
}

// For outcomes, 0 is a P-position and 1 an N-position.
char next_value(const std::string& values, const std::vector<Number>& moves, bool grundy,
                bool misere) {
  const Number position = values.size();
  if (position < moves.front()) return misere ? 1 : 0;
  std::bitset<65> offered;
  for (const Number move : moves) {
    if (move <= position) offered[static_cast<std::size_t>(values[position - move])] = true;
  }
  if (!grundy) return offered[0] ? 1 : 0;
  std::size_t least = 0;
  while (offered[least]) ++least;
  return static_cast<char>(least);
}

}  // namespace

std::vector<Number> move_set(Number rank, Number size) {
  std::vector<Number> moves;
  for (Number move = 64; size == 0 && move > 0; --move) {
    if ((rank >> (move - 1) & 1) == 1) moves.push_back(move);
  }
  // The largest move is the least n whose subsets of this size outnumber the rank.
  for (; size > 0; --size) {
    Number too_small = 0;
    Number enough = 1;
    while (binomial(enough, size) <= rank) enough *= 2;
    while (enough - too_small > 1) {
      const Number middle = (too_small + enough) / 2;
      (binomial(middle, size) <= rank ? too_small : enough) = middle;
    }
    moves.push_back(enough);
    rank -= static_cast<Number>(binomial(too_small, size));
  }
  std::ranges::reverse(moves);
  return moves;
}

std::optional<Repetition> repetition(const std::vector<Number>& moves, bool grundy, bool misere) {
  // The last `window` values decide all later ones, so an earlier copy of them proves a period.
  const Number window = moves.back();
  std::string values;
  for (Number length = 4 * window; length >> 32 == 0; length *= 2) {
    while (values.size() < length) values += next_value(values, moves, grundy, misere);
    const Number last = length - window;
    const std::size_t earlier = values.rfind(values.substr(last), last - 1);
    if (earlier == std::string::npos) continue;
    const Number period = last - earlier;
    Number preperiod = earlier;
    while (preperiod > 0 && values[preperiod - 1] == values[preperiod - 1 + period]) --preperiod;
    return Repetition{period, preperiod};
  }
  return std::nullopt;
}

}  // namespace nimbit::reference
