// Estimates a job's time, memory and output by doing a little of it. The job runs as usual, but
// writes to this output, which only counts. After two seconds it is stopped, and its progress is
// extrapolated. So any job that counts its work has a dry run, and one that calls
// RunOptions::place_of() has a better one.
#pragma once

#include <thread>

#include "host/io/output.hpp"
#include "host/run/options.hpp"

namespace nimbit {

class DryRun final : public Output {
 public:
  // It ends the job through `stopper`.
  DryRun(WorkCounter& work, std::stop_source stopper);

  void require_space(double bytes) const override { least_bytes_ = greater(least_bytes_, bytes); }
  void write(std::string_view data) override { bytes_ += data.size(); }

  [[nodiscard]] bool has_stopped_job() const { return has_stopped_job_; }

  // Call it once the job has ended or was stopped. Throws Undecided if it showed no progress.
  [[nodiscard]] Report report(bool has_ended);

 private:
  struct Sample {
    double seconds;
    double cpu_seconds;
    double bytes;
    Progress progress;
  };

  [[nodiscard]] Sample sample() const;
  void watch(const std::stop_token& ended);
  [[nodiscard]] Estimate extrapolate(std::vector<std::string>& notes) const;

  WorkCounter& work_;
  std::stop_source stopper_;
  std::atomic<bool> has_stopped_job_ = false;
  std::atomic<u64> bytes_ = 0;
  mutable double least_bytes_ = 0;
  Stopwatch clock_;
  Sample start_ = sample();      // taken when the count began
  std::vector<Sample> samples_;  // one for each time that the share has risen since
  std::jthread watcher_;
};

}  // namespace nimbit
