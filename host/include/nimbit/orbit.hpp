// The orbit of m is b(0) = m, and then b(n+1) = b(n)/2 for an even b(n) and m - (b(n)+1)/2 for an
// odd one, up to its first 1. A sweep gives statistics of the orbit of each m in a range.
//
//   nimbit::summarise(nimbit::Sweep{.last = 1'000'000, .full_only = true}).at("count")
#pragma once

#include <span>

#include "destination.hpp"
#include "rows.hpp"

namespace nimbit {

struct Orbit {
  Option m;
};

// The columns are n and term.
NIMBIT_API Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings = {});
NIMBIT_API Report write(const Orbit& job, Destination& destination, const Settings& settings = {});

struct Sweep {
  static constexpr std::uint64_t kLargestM = std::uint64_t{1} << 63;

  std::uint64_t first = 1;
  std::uint64_t last = 1;
  std::string statistics = "period";  // such as "period,term:5"; may be empty
  bool full_only = false;             // keeps only the m whose orbit visits all of 1..m
  Filter keep{};
  bool summary = false;  // write() gives the totals instead of the rows
};

// The columns are m, and then the statistics.
NIMBIT_API Report stream(const Sweep& job, const TakeBatch& take, const Settings& settings = {});

// The keys are count, and for each statistic S: S.sum, S.max and S.argmax.
NIMBIT_API Totals summarise(const Sweep& job, const Settings& settings = {});

NIMBIT_API Report write(const Sweep& job, Destination& destination, const Settings& settings = {});

// stream(), a row at a time: `take` gets m and a value for each statistic.
NIMBIT_API void sweep(
    const Sweep& job,
    const std::function<void(std::uint64_t m, std::span<const Wide> values)>& take,
    const Settings& settings = {});

}  // namespace nimbit
