// The reference is far slower than a back end, so by default it checks only a few pieces of each
// chunk: at the chunk's edges and at random, within 2.5% of the chunk's time.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "host/base/stopwatch.hpp"
#include "kernels/base/window.hpp"

namespace nimbit {

class Sampler {
 public:
  explicit Sampler(u64 seed) : random_(seed) {}

  // Adds a share of the `seconds` that a chunk took to the time for checks.
  void earn(double seconds) { credit_ += kShare * seconds; }
  [[nodiscard]] bool has_time() const { return credit_ > 0; }
  u64 random() { return random_(); }

  // Calls check(piece) for different pieces below `count`, while there is time. If the chunk lies
  // at an end of the job, the first `compulsory` of these come whatever they cost: the piece at
  // that end, the one at the chunk's other end, and a random one.
  template <class Check>
  void sample(u64 count, Window chunk, Window job, u64 compulsory, const Check& check) {
    constexpr u64 kMostPieces = 256;
    constexpr u64 kTurns = 4;
    const bool ends_job = chunk.last() == job.last();
    if (chunk.first != job.first && !ends_job) compulsory = 0;
    std::vector<u64> checked;
    while (checked.size() < std::min(count, kMostPieces) &&
           (checked.size() < compulsory || has_time())) {
      const Stopwatch stopwatch;
      const u64 turn = checked.size() < compulsory ? checked.size() : optional_checks_++ % kTurns;
      u64 piece = (turn == 0) == ends_job ? count - 1 : 0;
      if (turn > 1 || std::ranges::count(checked, piece) > 0) piece = random_() % count;
      while (std::ranges::count(checked, piece) > 0) piece = (piece + 1) % count;
      checked.push_back(piece);
      check(piece);
      credit_ -= stopwatch.seconds();
    }
  }

 private:
  static constexpr double kShare = 0.025;

  std::mt19937_64 random_;
  double credit_ = 0;  // seconds that may still be spent
  u64 optional_checks_ = 0;
};

}  // namespace nimbit
