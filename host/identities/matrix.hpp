// Smith forms and determinants of sparse integer matrices. Sparse elimination first removes the
// pivots 1 and -1, each of which is a Smith entry of 1 and leaves the absolute determinant as it
// is. For the maps U_r that removes most of the matrix, and FLINT handles the small dense rest.
#pragma once

#include <gmpxx.h>

#include <map>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::identities {

// The diagonal of a Smith form. Each entry divides the next.
struct SmithForm {
  u64 ones = 0;
  std::vector<mpz_class> others{};

  bool operator==(const SmithForm&) const = default;
};

struct SparseMatrix {
  u64 rows = 0;
  std::vector<std::map<u64, mpz_class>> columns{};  // without their zeros
};

// Both are quickest if each column begins with 1 or -1, in a row that has few other entries.
SmithForm smith_form(SparseMatrix matrix);
mpz_class absolute_determinant(SparseMatrix square);

}  // namespace nimbit::identities
