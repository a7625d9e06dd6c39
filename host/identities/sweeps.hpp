// Checks each identity over ranges of its parameters, in parallel, and delivers results in order.
// If the two sides differ, that is a result; a difference from the reference throws Mismatch.
#pragma once

#include "host/base/numbers.hpp"
#include "host/identities/noncrossing.hpp"
#include "host/identities/plane_partitions.hpp"
#include "host/run/options.hpp"

namespace nimbit::identities {

using Ranges = std::array<Range, 3>;

struct SmithCase {
  Triple exponents;
  i64 first_degree = 0;
  std::vector<SmithForm> forms{};
  std::vector<mpz_class> failing_primes{};  // for these degrees
  u64 verified = 0;
};

// Covers the degrees in the range that each triple has. Throws a Refusal if no triple has one.
Report sweep_smith(const Ranges& exponents, std::optional<Range> degrees, const RunOptions& options,
                   const std::function<void(const SmithCase&)>& take);

struct BoxCase {
  Triple box;
  mpz_class determinant;
  mpz_class plane_partitions;
};

// Covers the boxes that the symmetry class allows. Throws a Refusal if there are none.
Report sweep_boxes(const Ranges& sides, Symmetry symmetry, const RunOptions& options,
                   const std::function<void(const BoxCase&)>& take);

// SievingRow::fixed is filled in only for up to kMostCountedPoints points.
Report sweep_sieving(Range points, bool with_polynomials, const RunOptions& options,
                     const std::function<void(i64 points, const Sieving&)>& take);

}  // namespace nimbit::identities
