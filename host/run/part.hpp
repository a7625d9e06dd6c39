// One of several parts of a job, of about equal cost. The cuts depend on nothing else, and are part
// of the shard format.
#pragma once

#include <string_view>

#include "kernels/base/window.hpp"

namespace nimbit {

inline constexpr u64 kMostParts = 1 << 20;

struct Part {
  u64 index = 1;  // from 1
  u64 count = 1;

  // For items that cost the same. With more parts than items, some are empty.
  [[nodiscard]] Window of(Window whole) const;

  // For items up to 2^40 that each cost in proportion to their number.
  [[nodiscard]] Window of_growing(Window whole) const;

  bool operator==(const Part&) const = default;
};

// "I/N", or "slurm/N" with `task_id` for I. That is null outside a job array.
Part parse_part(std::string_view text, const char* task_id);

}  // namespace nimbit
