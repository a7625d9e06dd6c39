// A polynomial with integer coefficients, held by FLINT.
#pragma once

#include "host/base/flint.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit::identities {

class Polynomial {
 public:
  explicit Polynomial(u64 constant = 0) {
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

}  // namespace nimbit::identities
