// The outcome of a position, and the two kinds of number that can stand for it.
// A *value* is a Grundy value, so it is 0 for P; where only the outcome is known, it is 1 for N.
// A *cell* is what a table stores: the Grundy value, or in a table of outcomes 1 for P and 0 for N.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

enum class Outcome : u8 { kN, kP };  // the next player wins, or the previous player does

constexpr Outcome p_if(bool is_p) { return is_p ? Outcome::kP : Outcome::kN; }
constexpr u32 as_value(Outcome outcome) { return outcome == Outcome::kP ? 0 : 1; }
constexpr u32 as_cell(Outcome outcome) { return outcome == Outcome::kP ? 1 : 0; }

// With `grundy` the table holds Grundy values, and without it outcomes.
constexpr u32 cell_to_value(u32 cell, bool grundy) { return grundy ? cell : 1 - cell; }
constexpr u32 value_to_cell(u64 value, bool grundy) {
  return grundy ? static_cast<u32>(value) : as_cell(p_if(value == 0));
}

}  // namespace nimbit
