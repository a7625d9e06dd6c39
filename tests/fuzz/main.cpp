// libFuzzer's entry points. NIMBIT_FUZZ_TARGET names the parser; without it, the names are listed.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

const nimbit::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
// The first argument is the corpus, which gets the target's seeds.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("NIMBIT_FUZZ_TARGET");
  for (const auto& target : nimbit::test::fuzz_targets()) {
    if (name == nullptr) std::cout << target.name << '\n' << std::flush;
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  for (std::size_t i = 0; *argc > 1 && i < chosen->seeds.size(); ++i) {
    std::ofstream((*argv)[1] + ("/seed" + std::to_string(i))) << chosen->seeds[i];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run(std::string(data, data + size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
