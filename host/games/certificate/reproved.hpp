// What the checker of each method returns for a certificate that it has proved again.
#pragma once

#include <string>

#include "kernels/base/integers.hpp"

namespace nimbit {

struct Reproved {
  std::string scope;   // what the certificate holds for, such as "all positions of (1,1)"
  u64 cases;           // how many the proof examined
  std::string remark;  // for the closing line
};

}  // namespace nimbit
