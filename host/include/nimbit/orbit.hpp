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
  Option m;             // one m, or a range such as "1..500"
  bool cycles = false;  // for one m: every cycle of the step on 1..m-1, each from its least member
  Option limit{};       // stops after this many terms
  Option offset{};      // for write(): numbers the terms from here on
};

// The columns are n and term. For a range they follow m, and for cycles the cycle's least member.
NIMBIT_API Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings = {});
NIMBIT_API Report write(const Orbit& job, Destination& destination, const Settings& settings = {});

// Go on a board of 1 x n points, where Black takes the leftmost legal point and White the
// rightmost.
struct Go {
  Option n;
};

struct GoPlay {
  std::vector<std::string> boards;  // from the empty one until one recurs; X is black, and O white
  std::uint64_t period = 0;
  Report report{};
};

NIMBIT_API GoPlay play(const Go& job, const Settings& settings = {});
NIMBIT_API std::string to_json(const GoPlay& play);

struct Sweep {
  static constexpr std::uint64_t kLargestM = std::uint64_t{1} << 63;

  std::uint64_t first = 1;
  std::uint64_t last = 1;
  std::string statistics = "period";  // such as "period,term:5,phi/order"; may be empty
  bool full_only = false;             // keeps only the m whose orbit visits all of 1..m
  Filter keep{};
  bool summary = false;  // write() gives the totals instead of the rows

  bool primes_only = false;  // keeps only the m with a prime 2m - 1

  // Either takes the place of `first` and `last`. The text is "5..100", "5,9,11" or "@FILE".
  std::vector<std::uint64_t> list{};
  Option range{};

  Question question{};

  // Runs the job for each value of the parameters, such as "b=2..201". They may appear in `range`
  // and in expressions, and the question's limit counts within each.
  Option parameters{};
};

// The columns are any parameters, m, and then the statistics.
NIMBIT_API Report stream(const Sweep& job, const TakeBatch& take, const Settings& settings = {});

// The keys are count, and for each statistic S: S.sum, S.max and S.argmax.
NIMBIT_API Totals summarise(const Sweep& job, const Settings& settings = {});

NIMBIT_API Report write(const Sweep& job, Destination& destination, const Settings& settings = {});

// stream(), a row at a time: `take` gets m and a value for each statistic. A negative value
// is refused.
NIMBIT_API void sweep(
    const Sweep& job,
    const std::function<void(std::uint64_t m, std::span<const Wide> values)>& take,
    const Settings& settings = {});

// The multiplicative order of a base modulo each N, and what follows from it. The members have the
// same meanings as in Sweep.
struct Orders {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
  Option base{};  // 2 by default
  std::string statistics = "order";
  bool primes_only = false;
  Filter keep{};
  bool summary = false;
  std::vector<std::uint64_t> list{};
  Option range{};

  Question question{};
  Option parameters{};  // they may also appear in the base
};

// The columns are any parameters, N, and then the statistics.
NIMBIT_API Report stream(const Orders& job, const TakeBatch& take, const Settings& settings = {});
NIMBIT_API Totals summarise(const Orders& job, const Settings& settings = {});
NIMBIT_API Report write(const Orders& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
