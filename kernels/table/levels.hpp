// The part of geometry.hpp that NVRTC needs too. NVRTC has no standard library.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

inline constexpr u64 kMaxDimensions = 8;

struct LevelRange {
  u64 first = 0;
  u64 end = 0;
};

}  // namespace nimbit
