// Reads a list of numbers: "5,9,11", or "@FILE" for a file with one number on each line, or with
// commas between them.
#pragma once

#include <vector>

#include "host/base/numbers.hpp"

namespace nimbit {

inline constexpr std::size_t kMostListedNumbers = 1 << 25;

inline bool is_number_list(std::string_view text) {
  return text.starts_with('@') || split_expressions(text).size() > 1 || text.starts_with('[');
}

// `what` names a number in messages. Bad text is a Refusal.
std::vector<u64> read_number_list(std::string_view text, std::string_view what, Limits limits);

}  // namespace nimbit
