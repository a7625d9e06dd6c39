#include "host/identities/noncrossing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/flint.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit::identities {

// A polynomial with integer coefficients, held by FLINT.
class Polynomial {
 public:
  explicit Polynomial(u64 constant = 0) {
    clean_flint_at_thread_exit();
    fmpz_poly_init(value_);
    fmpz_poly_set_ui(value_, constant);
  }
  Polynomial(const Polynomial& other) : Polynomial() { *this = other; }
  Polynomial& operator=(const Polynomial& other) {
    if (this != &other) fmpz_poly_set(value_, other.value_);
    return *this;
  }
  ~Polynomial() { fmpz_poly_clear(value_); }

  [[nodiscard]] fmpz_poly_struct* get() { return value_; }
  [[nodiscard]] const fmpz_poly_struct* get() const { return value_; }
  [[nodiscard]] i64 length() const { return fmpz_poly_length(value_); }

  [[nodiscard]] mpz_class operator[](i64 power) const {
    mpz_class coefficient;
    if (power < length()) fmpz_get_mpz(coefficient.get_mpz_t(), value_->coeffs + power);
    return coefficient;
  }

  void add_product(const Polynomial& a, const Polynomial& b, u64 factor = 1) {
    Polynomial product;
    fmpz_poly_mul(product.value_, a.value_, b.value_);
    fmpz_poly_scalar_mul_ui(product.value_, product.value_, factor);
    fmpz_poly_add(value_, value_, product.value_);
  }

 private:
  fmpz_poly_t value_;
};

namespace {

// These two multiply and divide by 1 - q^power.
void multiply(Polynomial& polynomial, i64 power) {
  const i64 length = polynomial.length() + power;
  fmpz_poly_fit_length(polynomial.get(), length);
  _fmpz_poly_set_length(polynomial.get(), length);
  fmpz* terms = polynomial.get()->coeffs;
  for (i64 i = length - 1; i >= power; --i) fmpz_sub(terms + i, terms + i, terms + i - power);
}

void divide(Polynomial& polynomial, i64 power) {
  const i64 length = polynomial.length();
  fmpz* terms = polynomial.get()->coeffs;
  for (i64 i = power; i < length; ++i) fmpz_add(terms + i, terms + i, terms + i - power);
  _fmpz_poly_normalise(polynomial.get());
  if (polynomial.length() != length - power) throw std::logic_error("a division left a remainder");
}

Polynomial modulo_unit_roots(const Polynomial& polynomial, i64 order) {
  Polynomial folded;
  fmpz_poly_fit_length(folded.get(), order);
  _fmpz_poly_set_length(folded.get(), order);
  for (i64 i = 0; i < polynomial.length(); ++i) {
    fmpz* sum = folded.get()->coeffs + i % order;
    fmpz_add(sum, sum, polynomial.get()->coeffs + i);
  }
  _fmpz_poly_normalise(folded.get());
  return folded;
}

std::optional<mpz_class> at_primitive_root(const Polynomial& polynomial, i64 order) {
  Polynomial cyclotomic;
  Polynomial rest;
  fmpz_poly_cyclotomic(cyclotomic.get(), static_cast<u64>(order));
  fmpz_poly_rem(rest.get(), polynomial.get(), cyclotomic.get());
  return rest.length() <= 1 ? std::optional(rest[0]) : std::nullopt;
}

std::string as_text(const Polynomial& polynomial) {
  std::string text = polynomial[0].get_str();
  for (i64 power = 1; power < polynomial.length(); ++power) {
    const mpz_class coefficient = polynomial[power];
    if (coefficient == 0) continue;
    text += fmt::format("{}{}q{}", coefficient > 0 ? "+" : "",
                        coefficient == 1 ? "" : coefficient.get_str().append("*"),
                        power == 1 ? "" : fmt::format("^{}", power));
  }
  return text;
}

}  // namespace

// The first point's last neighbour splits a graph into a capped graph and any graph. Removing a
// capped graph's edge from first point to last leaves one connected graph, or two side by side.
GraphCounts::GraphCounts(i64 most_points)
    : all_(static_cast<std::size_t>(most_points) + 1), capped_(all_.size()) {
  all_.at(1) = Polynomial(1);
  for (std::size_t n = 2; n < all_.size(); ++n) {
    for (std::size_t cut = 2; cut < n; ++cut) all_[n].add_product(capped_[cut], all_[n - cut + 1]);
    capped_[n] = all_[n];
    for (std::size_t first = 1; first < n; ++first)
      capped_[n].add_product(all_[first], all_[n - first]);
    fmpz_poly_shift_left(capped_[n].get(), capped_[n].get(), 1);
    fmpz_poly_add(all_[n].get(), all_[n].get(), capped_[n].get());
  }
}

GraphCounts::~GraphCounts() = default;

// The centre of a symmetric graph lies on a diameter or in a face. Behind each side of that face is
// a capped graph, and those of one sector repeat around the circle.
std::vector<mpz_class> GraphCounts::fixed(i64 points, i64 order) const {
  const auto n = static_cast<std::size_t>(points);
  const auto turns = static_cast<std::size_t>(order);
  std::vector<mpz_class> counts(2 * n - 2);
  if (order == 1) {
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] = all_.at(n)[static_cast<i64>(k)];
    return counts;
  }
  // The side that spans the sector's first step may do so in as many ways as it has steps. The
  // other sides form a chain, which is a connected graph.
  const std::size_t sector = n / turns;
  Polynomial ring;
  for (std::size_t steps = 1; steps < sector + (order == 2 ? 0 : 1); ++steps)
    ring.add_product(capped_[steps + 1], all_[sector - steps + 1], steps);
  for (i64 k = 0; k < ring.length(); ++k) counts.at(static_cast<std::size_t>(k) * turns) = ring[k];
  // The two halves share the diameter, so the graph has 2k - 1 edges.
  for (i64 k = 1; order == 2 && k < capped_[sector + 1].length(); ++k)
    counts.at(static_cast<std::size_t>(2 * k - 1)) = capped_[sector + 1][k] * sector;
  return counts;
}

// c(n,k;q) = [3n-3, n+k] [k-1, n-2] / [n-1] in q-binomials. Each k is computed from k + 1.
Sieving evaluate_sieving(i64 points, bool with_polynomials) {
  const i64 n = points;
  Polynomial polynomial(1);
  for (i64 i = 1; i <= n - 2; ++i) {
    multiply(polynomial, n - 2 + i);
    divide(polynomial, i);
  }
  multiply(polynomial, 1);
  divide(polynomial, n - 1);
  Sieving sieving;
  for (i64 k = 2 * n - 3; k >= n - 1; --k) {
    const Polynomial folded = modulo_unit_roots(polynomial, n);
    for (i64 order = n; order >= 1; --order) {
      if (n % order == 0) sieving.rows.push_back({k, order, at_primitive_root(folded, order)});
    }
    if (with_polynomials) sieving.polynomials.push_back(as_text(polynomial));
    if (k == n - 1) break;
    multiply(polynomial, n + k);
    multiply(polynomial, k - n + 1);
    divide(polynomial, 2 * n - 2 - k);
    divide(polynomial, k - 1);
  }
  std::ranges::reverse(sieving.rows);
  std::ranges::reverse(sieving.polynomials);
  return sieving;
}

mpz_class count_graphs(i64 points, i64 edges) {
  if (points == 1) return edges == 0 ? 1 : 0;
  if (edges < points - 1) return 0;
  const auto binomial = [](i64 n, i64 k) {
    mpz_class value;
    mpz_bin_uiui(value.get_mpz_t(), static_cast<u64>(n), static_cast<u64>(k));
    return value;
  };
  return binomial(3 * points - 3, points + edges) * binomial(edges - 1, points - 2) / (points - 1);
}

}  // namespace nimbit::identities
