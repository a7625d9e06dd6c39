#include "kernels/cpu/simd.hpp"

#include <hwy/targets.h>

namespace nimbit::cpu {

std::string simd_level() {
  // Highway numbers its targets from the best down.
  const auto usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace nimbit::cpu
