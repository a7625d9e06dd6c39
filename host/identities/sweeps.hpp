// Each identity over ranges of its parameters, on all cores. Results come in order. A disagreement
// between the two sides is a result; one with the reference is a Mismatch.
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

// Of each triple, the degrees in the range that it has. A Refusal if no triple has one.
RunReport sweep_smith(const Ranges& exponents, std::optional<Range> degrees,
                      const RunOptions& options, const std::function<void(const SmithCase&)>& take);

struct BoxCase {
  Triple box;
  mpz_class determinant;
  mpz_class plane_partitions;
};

// Of the boxes that fit the class. A Refusal if none does.
RunReport sweep_boxes(const Ranges& sides, Symmetry symmetry, const RunOptions& options,
                      const std::function<void(const BoxCase&)>& take);

// The rows have their counts up to kMostCountedPoints.
RunReport sweep_sieving(Range points, bool with_polynomials, const RunOptions& options,
                        const std::function<void(i64 points, const Sieving&)>& take);

}  // namespace nimbit::identities
