// How a job is to be run, and how it went. None of this changes the data.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "kernels/common/integers.hpp"

namespace nimbit {

enum class Backend : u8 { kAuto, kCuda, kCpu, kReference };
enum class Verify : u8 { kOff, kSample, kCross, kFull };

inline const char* name_of(Backend backend) {
  return std::array{"auto", "cuda", "cpu", "reference"}.at(static_cast<std::size_t>(backend));
}

inline const char* name_of(Verify verify) {
  return std::array{"off", "sample", "cross", "full"}.at(static_cast<std::size_t>(verify));
}

// A job counts here, and another thread may watch.
struct Progress {
  std::atomic<u64> done = 0;
  std::atomic<u64> total = 0;
};

struct RunOptions {
  Backend backend = Backend::kAuto;
  unsigned threads = 1;
  Verify verify = Verify::kSample;
  u64 seed = 0;  // of the samples
  Progress* progress = nullptr;
  std::function<void(const std::string&)> warn{};
  std::vector<int> devices{};  // by CUDA's numbers; none for all that are visible

  void expect_work(u64 total) const {
    if (progress == nullptr) return;
    progress->done = 0;
    progress->total = total;
  }

  void count_work(u64 done) const {
    if (progress != nullptr) progress->done += done;
  }
};

struct RunReport {
  Backend backend = Backend::kCpu;  // the one that did the work
  std::string remark;               // on where it ran, if that needs saying
  unsigned threads = 1;
  std::size_t devices = 1;
  u64 computed = 0;   // values of m, terms or cells
  u64 verified = 0;   // of them, against the reference
  u64 stretches = 0;  // parts of orbits too long to verify whole
  std::string twin;   // what a cross-check compared everything with
};

}  // namespace nimbit
