// Identities from enumerative combinatorics, with both sides computed. Each parameter is a number,
// or a range such as "2..9". Results come in order, and long numbers are decimal.
//
//   nimbit::stream(nimbit::PlanePartitions{{3, 4, 5}}, [](const nimbit::BoxCount& count) { ... });
#pragma once

#include "destination.hpp"

namespace nimbit {

// What write() found. Two sides that differ are a result, and no Error.
struct Agreement {
  bool holds = true;
  Report report{};
};

// U_r is multiplication by x + y + z from degree r to r + 1 in Z[x,y,z]/(x^A, y^B, z^C).
struct Smith {
  std::array<Option, 3> exponents;
  Option degree{};  // only these r
};

struct SmithForms {
  // The diagonal of the Smith normal form of one U_r.
  struct Diagonal {
    std::uint64_t ones = 0;
    std::vector<std::string> others{};
  };

  std::array<std::int64_t, 3> exponents;
  std::int64_t first_degree = 0;
  std::vector<Diagonal> diagonals{};
  std::vector<std::string> failing_characteristics{};  // where one of these maps loses rank
};

NIMBIT_API Report stream(const Smith& job, const std::function<void(const SmithForms&)>& take,
                         const Settings& settings = {});
NIMBIT_API Agreement write(const Smith& job, Destination& destination,
                           const Settings& settings = {});
NIMBIT_API std::string to_json(const SmithForms& forms, bool one_degree = false);

// The plane partitions in a box are as many as the determinant of one U_r.
struct PlanePartitions {
  std::array<Option, 3> sides;
  Option symmetry{};  // 3: cyclically symmetric; 6: transpose-complementary; 8: both
};

struct BoxCount {
  std::array<std::int64_t, 3> box;
  std::string determinant;
  std::string plane_partitions;
};

NIMBIT_API Report stream(const PlanePartitions& job,
                         const std::function<void(const BoxCount&)>& take,
                         const Settings& settings = {});
NIMBIT_API Agreement write(const PlanePartitions& job, Destination& destination,
                           const Settings& settings = {});
NIMBIT_API std::string to_json(const BoxCount& count);

// Of the connected graphs on n points of a circle whose edges do not cross, a turn of order d fixes
// as many as the value of a polynomial c(n,edges;q) at a primitive d-th root of unity.
struct Noncrossing {
  Option points;
  bool polynomial = false;  // gives the polynomials too
};

struct GraphCount {
  std::int64_t n;
  std::int64_t edges;
  std::int64_t order;
  std::optional<std::string> fixed;       // none where n is too large for the graphs to be counted
  std::optional<std::string> polynomial;  // its value; none if that is no integer
};

// All for one n. The polynomials are for n - 1 edges and up.
using TakeGraphCounts = std::function<void(const std::vector<GraphCount>& counts,
                                           const std::vector<std::string>& polynomials)>;

NIMBIT_API Report stream(const Noncrossing& job, const TakeGraphCounts& take,
                         const Settings& settings = {});
NIMBIT_API Agreement write(const Noncrossing& job, Destination& destination,
                           const Settings& settings = {});
NIMBIT_API std::string to_json(const GraphCount& count);

}  // namespace nimbit
