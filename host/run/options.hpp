// How a job is to be run, and how it went. None of this changes the data.
#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "kernels/common/integers.hpp"

namespace nimbit {

enum class Backend : u8 { kAuto, kCuda, kCpu, kReference };
enum class Verify : u8 { kOff, kSample, kCross, kFull };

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
  std::function<void(const std::string&)> warn;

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
  u64 computed = 0;   // values of m, terms or cells
  u64 verified = 0;   // of them, against the reference
  u64 stretches = 0;  // parts of orbits too long to verify whole
  std::string twin;   // what a cross-check compared everything with
};

}  // namespace nimbit
