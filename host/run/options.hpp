// How a job is to be run, as the layers below the public interface see it. None of this changes the
// data.
#pragma once

#include <atomic>
#include <vector>

#include "host/base/deadline.hpp"
#include "host/include/nimbit/settings.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

using Backend = Settings::Backend;
using Verify = Settings::Verify;

// A job counts here, and another thread may watch.
struct WorkCounter {
  std::atomic<u64> done = 0;
  std::atomic<u64> total = 0;

  // If items cost in proportion to their number, as walked orbits do: the first number. Else 0.
  std::atomic<u64> first_cost = 0;

  // Goes up whenever the count begins anew, as it does for each table of a job that fills several.
  std::atomic<u64> phase = 0;

  // What `done` and `total` count, in the plural. It is null if that is the job's own unit.
  std::atomic<const char*> unit = nullptr;

  // The part of the work that is done, from 0 to 1.
  [[nodiscard]] double share() const {
    const auto cost = [first = static_cast<double>(first_cost)](u64 items) {
      const auto count = static_cast<double>(items);
      return first == 0 ? count : count * (2 * first + count);
    };
    const u64 all = total;
    return all == 0 ? 0 : lesser(cost(done) / cost(all), 1.0);
  }
};

struct RunOptions {
  Backend backend = Backend::kAuto;
  unsigned threads = 1;
  Verify verify = Verify::kSample;
  u64 seed = 0;  // of the samples
  WorkCounter* progress = nullptr;
  Warn warn = ignore_warning;
  std::vector<int> devices{};  // by CUDA's numbers; none for all that are visible

  // Beside its samples, the reference checks every value from the first on, for this long.
  double whole_check_seconds = 0;

  // A job looks at it whenever it counts work or reads its deadline, and then throws Stopped.
  std::stop_token stop{};

  // Tells the user how far a job has come that cannot know how much work is left.
  std::function<void(const std::string&)> tell = [](const std::string& /*news*/) {};

  [[nodiscard]] Deadline deadline(double seconds = Deadline::kNever) const {
    return Deadline(seconds, stop);
  }

  // Whether the reference has to compute every value too, however long that takes.
  [[nodiscard]] bool checks_all() const {
    return verify == Verify::kFull || backend == Backend::kReference;
  }

  // People publish b-files, so one that is not huge is checked in full, as far as a second allows.
  [[nodiscard]] RunOptions for_bfile(double terms) const {
    constexpr double kMostTerms = 1e6;
    RunOptions options = *this;
    if (terms <= kMostTerms && verify != Verify::kOff) options.whole_check_seconds = 1;
    return options;
  }

  void expect_work(u64 total, u64 first_cost = 0, const char* unit = nullptr) const {
    if (progress == nullptr) return;
    progress->done = 0;
    progress->total = total;
    progress->first_cost = first_cost;
    progress->unit = unit;
    ++progress->phase;
  }

  void set_work_done(u64 done) const {
    check_not_stopped(stop);
    if (progress != nullptr) progress->done = done;
  }

  void count_work(u64 done) const {
    check_not_stopped(stop);
    if (progress != nullptr) progress->done += done;
  }
};

// Whether the options ask for a back end or a verification that only a fill of every cell has.
inline bool insists_on_a_fill(const RunOptions& options) {
  return options.backend == Backend::kCuda || options.backend == Backend::kReference ||
         options.verify == Verify::kCross || options.verify == Verify::kFull;
}

// The report of two runs of one job. It names the back end of the later.
inline Report followed_by(const Report& earlier, Report later) {
  later.computed = low_word(lesser<u128>(u128{later.computed} + earlier.computed, kMaxU64));
  later.verified += earlier.verified;
  later.stretches += earlier.stretches;
  return later;
}

// How much of one piece of work the reference has checked, as in Report.
struct CheckCounts {
  u64 values = 0;
  u64 stretches = 0;
};

}  // namespace nimbit
