// What a sweep's filter says about its rows before any is computed. The keys that may pass are the
// *candidates*, and a candidate's *rank* is the number of candidates below it. The filter is still
// evaluated for each row, so a back end may use any part of a plan, or none.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

#include "kernels/base/window.hpp"
#include "kernels/numbers/base.hpp"

namespace nimbit {

// The numbers residue + rank * step, for a residue below the step.
struct Progression {
  u64 step = 1;
  u64 residue = 0;

  [[nodiscard]] bool holds(u64 number) const { return number % step == residue; }
  [[nodiscard]] u64 at(u64 rank) const { return residue + rank * step; }

  // The ranks of the members that lie in the window.
  [[nodiscard]] Window ranks(Window numbers) const {
    const auto up_to = [&](u64 last) { return last < residue ? 0 : (last - residue) / step + 1; };
    const u64 before = numbers.first == 0 ? 0 : up_to(numbers.first - 1);
    return {before, numbers.count == 0 ? 0 : up_to(numbers.last()) - before};
  }
};

// The x for which factor * x + constant is a multiple of the modulus, if there are any.
inline std::optional<Progression> solve_congruence(u64 factor, u64 constant, u64 modulus) {
  const u64 common = std::gcd(factor % modulus, modulus);
  if (constant % common != 0) return std::nullopt;
  const u64 step = modulus / common;
  const u128 wanted = step - constant / common % step;
  const u64 inverse = inverse_modulo(factor / common % step, step);
  return Progression{.step = step, .residue = low_word(wanted * inverse % step)};
}

struct FilterPlan {
  // No progression with a longer step is sieved.
  static constexpr u64 kLongestSievedStep = u64{1} << 48;

  // The candidates are the listed keys, which ascend, or else the members of the progression. If
  // primes are sieved in a progression, its N have no common factor.
  std::shared_ptr<const std::vector<u64>> listed{};
  Progression progression{};
  bool one_by_one = false;  // the candidates lie too far apart for a sieve; a list always does

  Base base{};  // of the order and the index below

  // If it is not 0, the order divides it. With `takes_minus_one`, the period divides its half.
  u64 order_multiple = 0;
  bool takes_minus_one = false;

  // The rest is only for the selections of primes. The progression makes N - 1 a multiple of
  // order_multiple and of index_divisor.
  u64 index_divisor = 1;
  bool has_odd_order = false;
  std::vector<Base> nonsquares{};  // bases that are no squares modulo an odd N that passes

  [[nodiscard]] bool skips_keys() const { return one_by_one || progression.step > 1; }
  [[nodiscard]] u64 key(u64 rank) const { return listed ? (*listed)[rank] : progression.at(rank); }

  // The ranks of the candidates among these keys.
  [[nodiscard]] Window ranks(Window keys) const {
    if (!listed) return progression.ranks(keys);
    const auto first = std::ranges::lower_bound(*listed, keys.first);
    const auto end =
        std::partition_point(first, listed->end(), [&](u64 key) { return keys.holds(key); });
    return {static_cast<u64>(first - listed->begin()), static_cast<u64>(end - first)};
  }

  // The part of the window that holds these of its candidates, which are counted from 0. Each
  // candidate comes with the skipped keys after it, and the first also with the keys before it.
  [[nodiscard]] Window part(Window keys, Window places) const {
    const Window all = ranks(keys);
    const u64 first = places.first == 0 ? keys.first : key(all.first + places.first);
    const u64 end = places.first + places.count;
    return {first, (end >= all.count ? keys.last() : key(all.first + end) - 1) - first + 1};
  }

  // The first candidate after this key, or 0 if there is none.
  [[nodiscard]] u64 next(u64 after) const {
    const Window later = ranks({after + 1, kMaxU64 - after});
    return later.count == 0 ? 0 : key(later.first);
  }

  // About how many keys hold this many candidates. It saturates.
  [[nodiscard]] u64 keys_for(u64 candidates) const {
    return listed ? kMaxU64 : low_word(lesser<u128>(u128{candidates} * progression.step, kMaxU64));
  }

  // Whether the plan knows a multiple of the order below N - 1, so that one power rejects a prime.
  [[nodiscard]] bool bounds_order() const {
    return order_multiple != 0 || index_divisor > 1 || has_odd_order;
  }
};

}  // namespace nimbit
