#include "kernels/base/simd.hpp"

#include <hwy/targets.h>

namespace nimbit::cpu {

std::string simd_level() {
  // Highway numbers its targets from the best down.
  const auto usable = hwy::SupportedTargets() & HWY_TARGETS;
  std::string name = hwy::TargetName(usable & -usable);
  // Highway calls AVX-512 "AVX3", and adds a suffix for each later set of extensions.
  if (name.starts_with("AVX3")) return name == "AVX3" ? "AVX-512" : "AVX-512 " + name.substr(5);
  return name == "EMU128" || name == "SCALAR" ? "no SIMD" : name;
}

}  // namespace nimbit::cpu
