// The maps U_r: multiplication by x + y + z from degree r to r + 1 in Z[x,y,z]/(x^A, y^B, z^C). U_r
// is large, but its Smith entries other than 1 are those of a small Toeplitz matrix. After Chen,
// Guo, Jin and Liu, "Trivariate monomial complete intersections and plane partitions".
#pragma once

#include <array>

#include "host/identities/matrix.hpp"

namespace nimbit::identities {

using Triple = std::array<i64, 3>;

inline constexpr i64 kLargestExponent = 400;

// The submodule that a map is restricted to, named by the class of plane partitions that it counts.
enum class Symmetry : u8 { kNone = 1, kCyclic = 3, kTransposeComplementary = 6, kBoth = 8 };

// The degrees r are those with 0 <= r < count_maps().
inline i64 count_maps(const Triple& exponents) {
  return exponents[0] + exponents[1] + exponents[2] - 3;
}

// The matrix of U_r, in the basis of monomials, or with a symmetry of their signed orbit sums.
SparseMatrix full_matrix(const Triple& exponents, i64 degree, Symmetry symmetry = Symmetry::kNone);

// A small matrix of binomial coefficients. Its Smith form is that of U_r, apart from entries of 1.
SparseMatrix toeplitz_matrix(Triple exponents, i64 degree);
SmithForm smith_by_toeplitz(const Triple& exponents, i64 degree);

// Returns the characteristics in which one of these maps loses rank, in ascending order.
std::vector<mpz_class> prime_divisors(const std::vector<SmithForm>& forms);

}  // namespace nimbit::identities
