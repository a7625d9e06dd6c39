// Connected graphs on n points of a circle with k edges, none crossing. By Guo's "Cyclic sieving
// phenomenon in non-crossing connected graphs", the number fixed by a 1/d turn is the value of a
// polynomial at a primitive d-th root of unity. The two sides are computed independently.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::identities {

inline constexpr i64 kMostPoints = 400;
inline constexpr i64 kMostCountedPoints = 120;

class Polynomial;

class GraphCounts {
 public:
  explicit GraphCounts(i64 most_points);
  ~GraphCounts();

  // Counts the graphs fixed by a 1/order turn, by number of edges. `order` must divide `points`.
  [[nodiscard]] std::vector<mpz_class> fixed(i64 points, i64 order) const;

 private:
  // Entry n is the generating polynomial, by number of edges, of the graphs on n points.
  std::vector<Polynomial> all_;
  std::vector<Polynomial> capped_;  // only the graphs with an edge from first point to last
};

struct SievingRow {
  i64 edges;
  i64 order;
  std::optional<mpz_class> value;  // of the polynomial; none if that is no integer
  std::optional<mpz_class> fixed{};
};

struct Sieving {
  std::vector<SievingRow> rows;
  std::vector<std::string> polynomials;  // in q, for each number of edges, if they were asked for
};

// Evaluates the polynomial for n - 1 <= k <= 2n - 3 and each d that divides n.
Sieving evaluate_sieving(i64 points, bool with_polynomials);

// The polynomial at q = 1, from its closed form.
mpz_class count_graphs(i64 points, i64 edges);

}  // namespace nimbit::identities
