// How a job is to be run, as the layers below the public interface see it. None of this changes the
// data.
#pragma once

#include <vector>

#include "host/base/deadline.hpp"
#include "host/run/work_counter.hpp"

namespace nimbit {

using Backend = Settings::Backend;
using Verify = Settings::Verify;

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

  // The job is one of many short pieces of another, so no time is set aside for a whole check.
  bool is_piece = false;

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
    if (terms <= kMostTerms && verify != Verify::kOff && !is_piece) options.whole_check_seconds = 1;
    return options;
  }

  // `total` is the work that is left. The arguments are those of WorkCounter::begin().
  void expect_work(u64 total, u64 first_cost = 0, const char* unit = nullptr) const {
    if (progress != nullptr) progress->begin(total, first_cost, unit);
  }

  [[nodiscard]] bool is_dry_run() const { return progress != nullptr && progress->is_dry_run; }

  // Where the piece with this number begins, among `places` places: at `usual`, unless the job is a
  // dry run. That begins in the middle, and steps by the golden ratio.
  [[nodiscard]] u64 place_of(u64 piece, u64 places, u64 usual) const {
    constexpr u64 kGolden = 0x9E37'79B9'7F4A'7C15;
    if (!is_dry_run()) return usual;
    progress->is_spread = true;
    return high_word(u128{kMaxU64 / 2 + piece * kGolden} * places);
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
