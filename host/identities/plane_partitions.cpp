#include "host/identities/plane_partitions.hpp"

#include <stdexcept>

namespace nimbit::identities {
namespace {

// A product of small numbers and their inverses that comes to an integer.
class Product {
 public:
  void times(i64 numerator, i64 denominator) {
    add(numerator, 1);
    add(denominator, -1);
  }

  void times_factorials(i64 numerator, i64 denominator) {
    for (i64 factor = 2; factor <= numerator; ++factor) add(factor, 1);
    for (i64 factor = 2; factor <= denominator; ++factor) add(factor, -1);
  }

  // Moves each composite factor's exponent to its divisors, until only primes have one.
  mpz_class value() && {
    mpz_class product = 1;
    mpz_class power;
    for (u64 factor = exponents_.size(); factor-- > 2;) {
      u64 divisor = 2;
      while (divisor * divisor <= factor && factor % divisor != 0) ++divisor;
      if (divisor * divisor <= factor) {
        exponents_[divisor] += exponents_[factor];
        exponents_[factor / divisor] += exponents_[factor];
        continue;
      }
      if (exponents_[factor] < 0) throw std::logic_error("a product formula is no integer");
      mpz_ui_pow_ui(power.get_mpz_t(), factor, static_cast<u64>(exponents_[factor]));
      product *= power;
    }
    return product;
  }

 private:
  void add(i64 factor, i64 exponent) {
    const auto index = static_cast<std::size_t>(factor);
    if (index >= exponents_.size()) exponents_.resize(index + 1);
    exponents_[index] += exponent;
  }

  std::vector<i64> exponents_;
};

}  // namespace

std::string_view misfit(const Triple& box, Symmetry symmetry) {
  const auto [a, b, c] = box;
  if (symmetry == Symmetry::kCyclic && (a != b || b != c)) return "a cube a a a";
  if (symmetry == Symmetry::kTransposeComplementary && (a != b || c % 2 != 0))
    return "a box a a c with c even";
  if (symmetry == Symmetry::kBoth && (a != b || b != c || a % 2 != 0))
    return "a cube a a a with a even";
  return {};
}

mpz_class count_by_product(const Triple& box, Symmetry symmetry) {
  const auto [a, b, c] = box;
  Product product;
  for (i64 i = 1; i <= a; ++i) {
    switch (symmetry) {
      case Symmetry::kNone:
        for (i64 j = 1; j <= b; ++j) product.times(i + j + c - 1, i + j - 1);
        break;
      case Symmetry::kCyclic:
        product.times(3 * i - 1, 3 * i - 2);
        for (i64 j = i; j <= a; ++j) product.times(a + i + j - 1, 2 * i + j - 1);
        break;
      case Symmetry::kTransposeComplementary:
        if (i < a) product.times(c / 2 + i, i);
        for (i64 j = i; j <= a - 2; ++j) product.times(c + i + j + 1, i + j + 1);
        break;
      case Symmetry::kBoth:
        if (i >= a / 2) break;
        product.times(3 * i + 1, 1);
        product.times_factorials(6 * i, 4 * i + 1);
        product.times_factorials(2 * i, 4 * i);
    }
  }
  return std::move(product).value();
}

mpz_class count_by_determinant(const Triple& box, Symmetry symmetry) {
  const auto [a, b, c] = box;
  const Triple exponents{a + b, a + c, b + c};
  const i64 degree = a + b + c - 2;
  return absolute_determinant(symmetry == Symmetry::kNone
                                  ? toeplitz_matrix(exponents, degree)
                                  : full_matrix(exponents, degree, symmetry));
}

}  // namespace nimbit::identities
