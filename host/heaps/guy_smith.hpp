// Looks in the first Grundy values of a heap game for a period that they prove.
//
// Guy and Smith: if no move takes more than t beans, and g(n + p) = g(n) for s <= n < 2s + p + t
// with s >= 1, then that holds for all n >= s. For Grundy's game, put p for t: where taking p from
// the larger part of a split would make the two equal, the smaller is then large enough to give it.
#pragma once

#include <span>

#include "host/heaps/rules.hpp"
#include "host/subtraction/period.hpp"

namespace nimbit {

// How many values, from heap 0 on, the theorem needs.
u64 heaps_for_proof(const HeapRules& rules, Periodicity periodicity);

// The least period and preperiod, if these values prove them. Takes linear time, for fewer than
// 2^32 values.
std::optional<Periodicity> proved_period(const HeapRules& rules, std::span<const u16> values);

// The least period and preperiod of the outcomes, from those of the values.
Periodicity outcome_period(std::span<const u16> values, Periodicity grundy);

}  // namespace nimbit
