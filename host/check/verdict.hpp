// What checking a file has found.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/run/options.hpp"

namespace nimbit {

struct Difference {
  std::string at;  // an index, or a position such as "3,5"
  std::string found;
  std::string expected;
  std::optional<u64> line{};
};

struct Verdict {
  enum class Kind : u8 { kRight, kWrong, kUndecided };

  Kind kind = Kind::kRight;
  std::string text;  // one line
  u64 checked = 0;   // values that agree
  std::optional<Difference> first_difference{};
  std::vector<std::string> notes{};
  RunReport report{};
};

}  // namespace nimbit
