// Proves that the Grundy values of a heap game are periodic, from finitely many of them.
// Guy and Smith: if no move takes more than t beans, and g(n + p) = g(n) for s <= n < 2s + p + t
// with s >= 1, then that holds for all n >= s. For Grundy's game, use t = p: if taking p from the
// larger part of a split would make the parts equal, the smaller is large enough to take p from.
#pragma once

#include <span>

#include "host/heaps/rules.hpp"
#include "host/subtraction/period.hpp"

namespace nimbit {

// How many values, from heap 0 on, the theorem needs.
u64 heaps_for_proof(const HeapRules& rules, Periodicity periodicity);

// Returns the least period and preperiod, if these values prove them. It takes linear time, and
// needs fewer than 2^32 values.
std::optional<Periodicity> proved_period(const HeapRules& rules, std::span<const u16> values);

// The least period and preperiod of the outcomes, from those of the values.
Periodicity outcome_period(std::span<const u16> values, Periodicity grundy);

}  // namespace nimbit
