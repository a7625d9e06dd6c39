// How tests set up the emulated device, and see what it was made to do.
#pragma once

#include <array>
#include <cstdint>

namespace simt {

// ThreadSanitizer can watch for races between a block's threads or between blocks, but not both.
enum class RaceScope : std::uint8_t { kThreads, kBlocks };

// SIMT_RACE_SCOPE=blocks in the environment chooses the second.
RaceScope race_scope();

inline constexpr int kMostDevices = 8;

enum class Compiler : std::uint8_t {
  kSound,
  kAbsent,
  kFaulty,    // its kernel leaves out the game's last move
  kCrashing,  // its kernel faults
  kSpilling,  // it finds registers for only two words in a lane
};

struct Machine {
  std::uint64_t seed = 1;  // of the order of threads, blocks and streams
  int devices = 1;
  int driver_version = 99'000;
  std::uint64_t memory = std::uint64_t{1} << 30;  // of each device
  std::uint64_t hidden_use = 0;    // of that by another process, which cudaMemGetInfo does not show
  bool corrupt_downloads = false;  // of values; a single counter comes back right
  bool fail_launches = false;

  bool fail_library_steps = false;
  // Those faults strike this device, once it has had so many launches.
  int faulty_device = 0;
  std::uint64_t sound_launches = 0;

  Compiler compiler = Compiler::kSound;
  int launch_error = 719;  // CUDA's code for the launches that fail
  int architecture = 90;
  bool forked = false;  // from a process that had used CUDA
};

// Until reset() is called, SIMT_DEVICES in the environment gives the number of devices.

struct Counters {
  std::uint64_t launches = 0;
  std::uint64_t library_steps = 0;
  std::uint64_t allocations = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
  std::uint64_t threads = 0;
  std::array<std::uint64_t, kMostDevices> launches_on{};
  std::uint64_t most_streams = 0;  // at one time
  std::uint64_t compilations = 0;
  std::uint64_t most_blocks = 0;  // in one launch
};

// Also sets the counters to zero.
void reset(const Machine& machine = {});

Machine machine();
void count_compilation();
Counters counters();

}  // namespace simt
