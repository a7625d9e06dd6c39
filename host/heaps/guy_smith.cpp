#include "host/heaps/guy_smith.hpp"

#include <algorithm>

namespace nimbit {

u64 heaps_for_proof(const HeapRules& rules, Periodicity periodicity) {
  const u64 period = low_word(periodicity.period);
  return 2 * std::max<u64>(low_word(periodicity.preperiod), 1) + 2 * period +
         (rules.unequal ? period : rules.code.size() - 1);
}

// The Z-algorithm, run from the end: matched[p] counts the last values that equal those p earlier.
// A multiple of the least period has the same preperiod, so the first p that is proved is least.
std::optional<Periodicity> proved_period(const HeapRules& rules, std::span<const u16> values) {
  const u64 count = values.size();
  const auto from_end = values.rbegin();
  std::vector<u32> matched(count / 2 + 1);
  u64 box_first = 0;
  u64 box_end = 0;
  for (u64 period = 1; period < matched.size(); ++period) {
    u64 length =
        period < box_end ? std::min<u64>(matched[period - box_first], box_end - period) : 0;
    while (period + length < count &&
           from_end[static_cast<i64>(length)] == from_end[static_cast<i64>(period + length)]) {
      ++length;
    }
    matched[period] = static_cast<u32>(length);
    if (period + length > box_end) {
      box_first = period;
      box_end = period + length;
    }
    const Periodicity found{period, count - period - length};
    if (heaps_for_proof(rules, found) <= count) return found;
  }
  return std::nullopt;
}

Periodicity outcome_period(std::span<const u16> values, Periodicity grundy) {
  const u64 whole = low_word(grundy.period);
  u64 start = low_word(grundy.preperiod);
  const auto agrees = [&](u64 heap, u64 shift) {
    return (values[heap] == 0) == (values[heap + shift] == 0);
  };
  const auto is_period = [&](u64 shift) {
    if (whole % shift != 0) return false;
    for (u64 heap = start; heap + shift < start + whole; ++heap) {
      if (!agrees(heap, shift)) return false;
    }
    return true;
  };
  u64 period = 1;
  while (!is_period(period)) ++period;
  while (start > 0 && agrees(start - 1, period)) --start;
  return {period, start};
}

}  // namespace nimbit
