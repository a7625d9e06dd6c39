// One function for each parser. It takes any bytes, and throws std::logic_error if the parser
// breaks a promise. libFuzzer drives them, and so does a seeded test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nimbit::test {

struct FuzzTarget {
  std::string_view name;
  void (*run)(std::string_view bytes);
  std::vector<std::string> seeds;  // valid inputs, and any that once found a fault
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace nimbit::test
