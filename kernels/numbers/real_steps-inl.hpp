// Products modulo n in doubles, by the limits of RealLimits. This text has no guard: it is included
// in one namespace for single numbers, and in one for each SIMD level. Each supplies the type
// Reals, rounded_product() and the operations, under Highway's names. `inverse` is 1 / n.

NIMBIT_HD inline Reals reduce(Reals x, Reals n, Reals inverse) {
  return NegMulAdd(rounded_product(x, inverse), n, x);
}

NIMBIT_HD inline Reals multiply(Reals x, Reals y, Reals n, Reals inverse) {
  const Reals rounded = Mul(x, y);
  return Add(reduce(rounded, n, inverse), MulSub(x, y, rounded));
}

// Multiplies each of two digits by a factor of its own.
NIMBIT_HD inline void multiply_digits(Reals& low, Reals& high, Reals for_low, Reals for_high,
                                      Reals n, Reals inverse) {
  const Reals carry = rounded_product(Mul(low, for_low), inverse);
  const Reals rounded = MulAdd(high, for_high, carry);
  low = multiply(low, for_low, n, inverse);
  high = Add(reduce(rounded, n, inverse), Add(MulSub(high, for_high, rounded), carry));
}
