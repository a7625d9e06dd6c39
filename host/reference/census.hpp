// The games of a census, and their periods from a plain list of values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace nimbit::reference {

// The set that has `rank` others before it, when sets are read as binary numbers. Only sets of
// `size` moves count, or all, the empty one too, if that is 0. Ascending.
std::vector<std::uint64_t> move_set(std::uint64_t rank, std::uint64_t size);

struct Repetition {
  std::uint64_t period;
  std::uint64_t preperiod;
};

// For at most 64 moves, ascending. None if it would take a list of 2^32 values.
std::optional<Repetition> repetition(const std::vector<std::uint64_t>& moves, bool grundy,
                                     bool misere);

}  // namespace nimbit::reference
