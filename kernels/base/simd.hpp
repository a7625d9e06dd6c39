// The SIMD level that run-time dispatch picks on this processor.
#pragma once

#include <string>

namespace nimbit::cpu {

std::string simd_level();

}  // namespace nimbit::cpu
