// Integer matrices with few entries, their Smith forms and their determinants.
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

// Both are quickest if each column's first entry is 1 or -1 and lies in a row that few columns
// have.
SmithForm smith_form(SparseMatrix matrix);
mpz_class absolute_determinant(SparseMatrix square);

}  // namespace nimbit::identities
