#include "host/identities/lefschetz.hpp"

#include <algorithm>
#include <set>

#include "host/base/flint.hpp"

namespace nimbit::identities {
namespace {

struct Permutation {
  std::array<std::size_t, 3> order;
  int sign;
};

std::vector<Permutation> group_of(Symmetry symmetry) {
  std::vector<Permutation> group{{.order = {0, 1, 2}, .sign = 1}};
  if (symmetry == Symmetry::kCyclic || symmetry == Symmetry::kBoth)
    group.insert(group.end(), {{{1, 2, 0}, 1}, {{2, 0, 1}, 1}});
  if (symmetry == Symmetry::kTransposeComplementary || symmetry == Symmetry::kBoth)
    group.push_back({{0, 2, 1}, -1});
  if (symmetry == Symmetry::kBoth) group.insert(group.end(), {{{1, 0, 2}, -1}, {{2, 1, 0}, -1}});
  return group;
}

// The monomials of a basis element, with their signs.
using OrbitSum = std::map<Triple, int>;

// Orders the orbit sums by their greatest monomial, whose sign is 1, and omits those that cancel.
std::vector<OrbitSum> basis_of(const Triple& exponents, i64 degree, Symmetry symmetry) {
  const std::vector<Permutation> group = group_of(symmetry);
  std::vector<OrbitSum> basis;
  for (i64 x = 0; x < exponents[0]; ++x) {
    for (i64 y = std::max<i64>(0, degree - x - exponents[2] + 1);
         y < exponents[1] && x + y <= degree; ++y) {
      const Triple monomial{x, y, degree - x - y};
      OrbitSum sum;
      bool cancels = false;
      for (const auto& [order, sign] : group) {
        const Triple image{monomial[order[0]], monomial[order[1]], monomial[order[2]]};
        cancels = cancels || sum.try_emplace(image, sign).first->second != sign;
      }
      if (!cancels && sum.rbegin()->first == monomial) basis.push_back(std::move(sum));
    }
  }
  return basis;
}

u64 dimension_of(const Triple& exponents, i64 degree) {
  i64 monomials = 0;
  for (i64 x = 0; x < exponents[0] && x <= degree; ++x) {
    monomials += std::max<i64>(0, std::min(exponents[1] - 1, degree - x) -
                                      std::max<i64>(0, degree - x - exponents[2] + 1) + 1);
  }
  return static_cast<u64>(monomials);
}

}  // namespace

SparseMatrix full_matrix(const Triple& exponents, i64 degree, Symmetry symmetry) {
  const std::vector<OrbitSum> targets = basis_of(exponents, degree + 1, symmetry);
  std::map<Triple, u64> row_of;
  for (auto sum = targets.rbegin(); sum != targets.rend(); ++sum)
    row_of.emplace(sum->rbegin()->first, row_of.size());
  SparseMatrix matrix{.rows = targets.size()};
  for (const OrbitSum& sum : basis_of(exponents, degree, symmetry)) {
    auto& column = matrix.columns.emplace_back();
    for (const auto& [monomial, sign] : sum) {
      for (std::size_t variable = 0; variable < 3; ++variable) {
        Triple product = monomial;
        ++product[variable];
        if (const auto row = row_of.find(product); row != row_of.end()) column[row->second] += sign;
      }
    }
    std::erase_if(column, [](const auto& entry) { return entry.second == 0; });
  }
  return matrix;
}

SparseMatrix toeplitz_matrix(Triple exponents, i64 degree) {
  std::ranges::sort(exponents, std::greater{});
  const auto [a, b, c] = exponents;
  // With e = count_maps(), U_r is the transpose of U_(e-1-r).
  const i64 r = std::min(degree, count_maps(exponents) - 1 - degree);
  const i64 first_row = std::max<i64>(0, r + 2 - c);
  const i64 end_row = std::min(b, r + 2);
  SparseMatrix toeplitz{.rows = static_cast<u64>(std::max<i64>(0, end_row - first_row))};
  for (i64 j = 0; j < r - a + 2; ++j) {
    auto& column = toeplitz.columns.emplace_back();
    for (i64 i = std::max(first_row, j); i < end_row; ++i) {
      mpz_bin_uiui(column[static_cast<u64>(i - first_row)].get_mpz_t(), static_cast<u64>(a),
                   static_cast<u64>(i - j));
    }
  }
  return toeplitz;
}

SmithForm smith_by_toeplitz(const Triple& exponents, i64 degree) {
  SmithForm form = smith_form(toeplitz_matrix(exponents, degree));
  const u64 rank = std::min(dimension_of(exponents, degree), dimension_of(exponents, degree + 1));
  form.ones = rank - form.others.size();
  return form;
}

std::vector<mpz_class> prime_divisors(const std::vector<SmithForm>& forms) {
  clean_flint_at_thread_exit();
  std::set<mpz_class> primes;
  for (const SmithForm& form : forms) {
    if (form.others.empty()) continue;
    fmpz_t last;
    fmpz_factor_t factors;
    fmpz_init_set_readonly(last, form.others.back().get_mpz_t());
    fmpz_factor_init(factors);
    fmpz_factor(factors, last);
    for (slong i = 0; i < factors->num; ++i) {
      mpz_class prime;
      fmpz_get_mpz(prime.get_mpz_t(), factors->p + i);
      primes.insert(prime);
    }
    fmpz_factor_clear(factors);
    fmpz_clear_readonly(last);
  }
  return {primes.begin(), primes.end()};
}

}  // namespace nimbit::identities
