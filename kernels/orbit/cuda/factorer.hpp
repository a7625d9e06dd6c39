// Factors many numbers in stages: a sieve or trial division, and then rounds of Miller-Rabin tests
// and of rho. Each stage runs on a queue of the numbers that need it, so its warps are full.
#pragma once

#include <optional>

#include "kernels/device/queue.hpp"
#include "kernels/orbit/cuda/factor_lists.hpp"
#include "kernels/orbit/cuda/steps.hpp"

namespace nimbit::cuda {

// A number whose factors are not all known.
struct Unfactored {
  u64 rest;   // the number without its listed primes
  u64 piece;  // the divisor of the rest that is being tested or split
  u32 owner;
  u32 witnesses = 0;  // that the piece has passed
  RhoWalk<u64> walk{};
};

class Factorer {
 public:
  // This many numbers fill a device.
  static constexpr u64 kBatch = 1 << 20;

  enum class Start : u8 { kSieve, kTrialDivision };

  Factorer(Stream& stream, const SievingView& sieving, Start start, u64 capacity, u64 largest);

  [[nodiscard]] FactorLists lists(u64 count) const {
    return {.heads = heads_.first(count),
            .entries = entries_.all(),
            .has_odd_entries = queues_.has_value()};
  }

  // Lists the factors of each row's modulus less `minus`. With Start::kSieve, the lists have to
  // hold the sieving primes already.
  FactorLists factor(RowNumbers rows, u32 minus);

 private:
  struct Queues {
    Queue<Unfactored> tests;
    Queue<Unfactored> walks;
    Queue<Unfactored> taken;  // takes the place of a queue while a kernel reads its items
  };

  Stream& stream_;
  SievingView sieving_;
  Start start_;
  DeviceArray<u32> heads_;
  DeviceArray<u32> entries_;
  std::optional<Queues> queues_;  // unless the first stage reaches the square root
};

}  // namespace nimbit::cuda
