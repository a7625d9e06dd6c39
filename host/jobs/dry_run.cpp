#include "host/jobs/dry_run.hpp"

#include <ctime>

#include "host/base/machine.hpp"

namespace nimbit {

DryRun::DryRun(WorkCounter& work, std::stop_source stopper)
    : work_(work), stopper_(std::move(stopper)) {
  work.is_dry_run = true;
  take_peak_memory();
  watcher_ = std::jthread(std::bind_front(&DryRun::watch, this));
}

DryRun::Sample DryRun::sample() const {
  return {.seconds = clock_.seconds(),
          .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
          .bytes = static_cast<double>(bytes_),
          .progress = work_.now()};
}

// A job that is slow to set up, or to do its first piece, gets more time.
void DryRun::watch(const std::stop_token& ended) {
  constexpr double kInterval = 0.01;
  constexpr double kUsualSeconds = 2;
  constexpr double kMostSeconds = 15;
  const auto has_seen_enough = [&] {
    return !samples_.empty() && samples_.back().progress.seconds >= kUsualSeconds / 2;
  };
  while (clock_.seconds() < (has_seen_enough() ? kUsualSeconds : kMostSeconds)) {
    if (!sleep_unless_stopped(kInterval, ended)) return;
    Sample now = sample();
    const Progress& last = samples_.empty() ? start_.progress : samples_.back().progress;
    if (now.progress.total == 0 && samples_.empty()) {
      start_ = std::move(now);
    } else if (now.progress.share < last.share) {
      start_ = std::move(now);
      samples_.clear();
    } else if (now.progress.share > last.share) {
      samples_.push_back(std::move(now));
    }
  }
  has_stopped_job_ = true;
  stopper_.request_stop();
}

// If the pieces were taken in order, the time may grow as a power of the share. The exponent comes
// from the CPU time, which other processes do not disturb, at a quarter of the way and at the end.
Estimate DryRun::extrapolate(std::vector<std::string>& notes) const {
  constexpr double kLeastPower = 1.2;  // a lower exponent is taken for noise
  if (samples_.empty()) {
    throw Undecided(fmt::format("the job showed no progress within {}, so there is no estimate",
                                describe_seconds(clock_.seconds())));
  }
  const auto spent = [&](const Sample& at) { return at.cpu_seconds - start_.cpu_seconds; };
  const Sample& last = samples_.back();
  const Sample& early = *std::ranges::find_if(
      samples_, [&](const Sample& at) { return 4 * spent(at) >= spent(last); });
  const Progress& now = last.progress;
  const double growth = now.share / early.progress.share;
  double power = 1;
  if (!work_.is_spread && spent(last) > 2 * spent(early))
    power = std::log(spent(last) / spent(early)) / std::log(growth);
  power = power < kLeastPower ? 1 : std::min(power, 3.0);
  if (!work_.is_spread) {
    notes.push_back(fmt::format(
        "the estimate rests on the first {:.2g}% of the work{}", 100 * now.share,
        now.may_end_early ? "; the job ends at its last row, wherever that comes" : ""));
  }
  // Records and the like come ever more seldom.
  const Sample end = sample();
  const bool output_grows = 2 * end.bytes > growth * early.bytes;
  const double seconds = last.seconds - now.seconds + now.seconds / std::pow(now.share, power);
  return {
      .seconds = greater(seconds, end.seconds),
      .output_bytes = greater(
          least_bytes_, end.bytes / (output_grows ? greater(end.progress.share, now.share) : 1))};
}

Report DryRun::report(bool has_ended) {
  watcher_ = {};
  Report report;
  Estimate estimate{.seconds = clock_.seconds(), .output_bytes = static_cast<double>(bytes_)};
  if (!has_ended) estimate = extrapolate(report.notes);
  estimate.memory_bytes = take_peak_memory();
  report.estimate = estimate;
  return report;
}

}  // namespace nimbit
