// A job counts its work here, and other threads may ask how far it has come.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "host/base/stopwatch.hpp"
#include "host/include/nimbit/settings.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

class Archive;

class WorkCounter {
 public:
  static constexpr const char* kState = "progress";  // its name in a checkpoint

  // What a job that makes rows has found so far.
  struct Found {
    const char* key_name = nullptr;  // such as "N"; null if the keys mean nothing to the user
    u64 last_key = 0;
    u64 rows = 0;
    u64 limit = kMaxU64;  // of the rows, if nobody knows at which key the job will reach it
  };

  // One of the jobs that a job runs in turn.
  struct Step {
    std::string name;   // such as "b = 3"
    double before = 0;  // the share of all work that the earlier steps have
    double share = 1;
  };

  // Begins a count of the items that are left. If items cost in proportion to their number, as
  // walked orbits do, `first_cost` is the first number. `unit` is null for the job's own unit.
  void begin(u64 total, u64 first_cost, const char* unit);

  void name_unit(std::string unit);
  void reach(Found found);
  void enter(Step step);  // the counts that follow are of this step

  // A resumed job counts only what is left, so a checkpoint holds the total of the first run.
  void list(Archive& archive);
  [[nodiscard]] double resumed_share() const { return static_cast<double>(resumed_.share) / kOne; }

  [[nodiscard]] Progress now() const;

  std::atomic<u64> done = 0;  // since the count began

  // In a dry run, a job whose pieces do not depend on each other takes them from all over its
  // range. It then sets `is_spread`.
  bool is_dry_run = false;
  std::atomic<bool> is_spread = false;

 private:
  static constexpr double kOne = 1e9;

  struct Count {
    u64 earlier = 0;  // items that earlier runs did
    u64 total = 0;    // with the earlier items
    u64 first_cost = 0;
    const char* unit = nullptr;
    Stopwatch clock{};
  };

  struct Saved {
    u64 total = 0;
    bool has_unit = false;
    u64 share = 0;  // in billionths
  };

  [[nodiscard]] double share_after(u64 items) const;

  mutable std::mutex mutex_;
  std::string own_unit_;
  Count count_;
  std::optional<Found> found_;
  std::optional<Step> step_;
  Saved resumed_;

  // The time left is estimated from the share that was done since this clock started. It starts
  // with each count, unless the job has steps.
  Stopwatch clock_;
  std::optional<double> first_share_;
};

}  // namespace nimbit
