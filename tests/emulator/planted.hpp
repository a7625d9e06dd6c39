// A small program with one bug at a time planted in it, to show that the emulator finds them.
#pragma once

#include <cstdint>

namespace nimbit::test {

enum class Bug : std::uint8_t {
  kNone,
  kNoBarrier,
  kNoAtomic,
  kRaceBetweenBlocks,
  kGlobalOverrun,
  kSharedOverrun,
  kUnsetSharedMemory,
  kReturnBeforeBarrier,
  kReturnBeforeShuffle,
  kTooManyThreads,
  kNoWait,
  kPinnedReusedTooSoon,
  kStreamsUnordered,
};

// Whether the program's answer was right.
bool run_planted(Bug bug, std::uint64_t seed);

}  // namespace nimbit::test
