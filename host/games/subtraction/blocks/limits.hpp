// What a piece of work on blocks may spend before it gives up.
#pragma once

#include <fmt/format.h>

#include "host/base/deadline.hpp"
#include "host/base/machine.hpp"

namespace nimbit::blocks {

// A step takes about a nanosecond. A look-up in a large hash table waits for memory.
inline constexpr u64 kStepsForALookUp = 150;

struct Limits {
  // This leaves room for the rest of a job, and for a vector that is copied as it grows.
  static double usual_bytes() { return usable_memory() / 4; }

  Deadline deadline;
  double bytes = usual_bytes();
  mutable double steps = Deadline::kNever;  // that are left

  // Throws Undecided if work of so many more steps, or so much memory in use, passes a limit.
  void check(u64 more_steps, std::size_t bytes_in_use) const {
    deadline.tick(more_steps / 16 + 1);
    if ((steps -= static_cast<double>(more_steps)) < 0) throw Undecided("the work allowed ran out");
    if (static_cast<double>(bytes_in_use) > bytes)
      throw Undecided(fmt::format("the {} allowed ran out", describe_bytes(bytes)));
  }
};

}  // namespace nimbit::blocks
