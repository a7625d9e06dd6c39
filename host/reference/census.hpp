// The games of a census, and their periods from a plain list of values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace nimbit::reference {

// Returns the moves, ascending, of the set with this rank when sets are ordered as binary numbers.
// Only sets of `size` moves are ranked; if `size` is 0, all sets are, including the empty one.
std::vector<std::uint64_t> move_set(std::uint64_t rank, std::uint64_t size);

struct Repetition {
  std::uint64_t period;
  std::uint64_t preperiod;
};

// Needs at most 64 moves, ascending. Returns none if the proof would take 2^32 values.
std::optional<Repetition> repetition(const std::vector<std::uint64_t>& moves, bool grundy,
                                     bool misere);

}  // namespace nimbit::reference
