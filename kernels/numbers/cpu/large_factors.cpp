#include "kernels/numbers/cpu/large_factors.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/numbers/factor.hpp"
#include "kernels/numbers/rings.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit::cpu {
namespace {

using Ring = Montgomery<u64>;

// Below this, rho is as quick, and a curve tends to find all the primes at once.
constexpr u64 kLeastForCurves = u64{1} << 41;

// The Baillie-PSW test, which no composite below 2^64 passes: a Miller-Rabin test to base 2, and an
// extra strong Lucas test. Their chains of multiplications do not depend on each other, and run
// side by side.
bool is_large_prime(const Ring& ring) {
  const u64 n = ring.modulus();
  i32 parameter = 3;
  for (int symbol = 0; (symbol = jacobi(parameter * parameter - 4, n)) != -1; ++parameter) {
    // A square never has the symbol -1.
    if (symbol == 0 || (parameter == 20 && integer_sqrt(n) * integer_sqrt(n) == n)) return false;
  }
  const u64 p = ring.encode(static_cast<u64>(parameter));
  const u64 two = ring.add(ring.one(), ring.one());
  const auto times_less = [&](u64 a, u64 b, u64 less) {
    return ring.add(ring.multiply(a, b), n - less);
  };
  const u64 below = odd_part(n - 1);
  const u64 above = odd_part(n / 2 + 1);
  u64 power = ring.one();
  u64 term = two;  // V(k) of the Lucas sequence, for the bits k of `above` so far
  u64 next = p;    // V(k + 1)
  for (u32 bit = highest_bit(below | above) + 1; bit-- > 0;) {
    power = ring.multiply(power, power);
    power = ring.add(power, power & (0 - (below >> bit & 1)));
    const u64 if_set = 0 - (above >> bit & 1);
    const u64 chosen = term ^ ((term ^ next) & if_set);
    const u64 doubled = times_less(chosen, chosen, two);
    const u64 middle = times_less(term, next, p);
    term = doubled ^ ((doubled ^ middle) & if_set);
    next = doubled ^ middle ^ term;
  }
  if (!passes_squarings(ring, power)) return false;
  if ((term == two || term == n - two) && ring.multiply(p, term) == ring.add(next, next))
    return true;
  for (u32 left = lowest_bit(n / 2 + 1); left > 0; --left, term = times_less(term, term, two)) {
    if (term == 0) return true;
  }
  return false;
}

// A curve point up to its sign, in projective form: its x-coordinate is x / z.
struct CurvePoint {
  u64 x;
  u64 z;
};

// A Montgomery curve from Suyama's family, whose group orders are multiples of 12.
class Curve {
 public:
  Curve(const Ring& ring, u64 sigma) : ring_(ring) {
    const u64 u = ring.encode(sigma * sigma - 5);
    const u64 v = ring.encode(4 * sigma);
    const auto cube = [&](u64 a) { return times(times(a, a), a); };
    start_ = {cube(u), cube(v)};
    numerator_ = times(cube(minus(v, u)), plus(plus(u, u), plus(u, v)));
    denominator_ = times(start_.x, ring.encode(64 * sigma));
  }

  // Returns a residue that is divisible by each prime p of the modulus for which the curve's order
  // modulo p is a product of prime powers up to `bound` and at most one prime up to 25 * bound.
  [[nodiscard]] u64 search(u64 bound) const {
    static const std::vector<u32> kPrimes = odd_primes_up_to(256);
    CurvePoint point = start_;
    for (u64 power = 2; power <= 2 * bound; power *= 2) point = twice(point);
    u64 factor = 1;
    for (const u64 prime : kPrimes) {
      for (u64 power = prime; power <= bound; power *= prime) factor *= prime;
      if (factor >> 48 != 0) point = multiple(point, std::exchange(factor, 1));
    }
    point = multiple(point, factor);
    return has_factor(point.z) ? point.z : second_stage(point, 25 * bound);
  }

 private:
  [[nodiscard]] u64 times(u64 a, u64 b) const { return ring_.multiply(a, b); }
  [[nodiscard]] u64 plus(u64 a, u64 b) const { return minus(a, ring_.modulus() - b); }

  // Adds the modulus through a mask, since a branch here could not be predicted.
  [[nodiscard]] u64 minus(u64 a, u64 b) const {
    return a - b + (ring_.modulus() & (0 - u64{a < b ? 1U : 0U}));
  }

  [[nodiscard]] bool has_factor(u64 x) const {
    return x == 0 || odd_gcd(odd_part(x), ring_.modulus()) > 1;
  }

  [[nodiscard, gnu::always_inline]] CurvePoint twice(CurvePoint p) const {
    const u64 above = times(plus(p.x, p.z), plus(p.x, p.z));
    const u64 below = times(minus(p.x, p.z), minus(p.x, p.z));
    const u64 scaled = times(denominator_, below);
    const u64 gap = minus(above, below);
    return {times(scaled, above), times(gap, plus(scaled, times(numerator_, gap)))};
  }

  [[nodiscard, gnu::always_inline]] CurvePoint sum(CurvePoint p, CurvePoint q,
                                                   CurvePoint difference) const {
    const u64 a = times(minus(p.x, p.z), plus(q.x, q.z));
    const u64 b = times(plus(p.x, p.z), minus(q.x, q.z));
    return {times(difference.z, times(plus(a, b), plus(a, b))),
            times(difference.x, times(minus(a, b), minus(a, b)))};
  }

  [[nodiscard]] CurvePoint multiple(CurvePoint point, u64 factor) const {
    CurvePoint low = point;
    CurvePoint high = twice(point);
    for (u32 bit = highest_bit(factor); bit-- > 0;) {
      const bool set = (factor >> bit & 1) != 0;
      const CurvePoint middle = sum(low, high, point);
      const CurvePoint doubled = twice(set ? high : low);
      low = set ? middle : doubled;
      high = set ? doubled : middle;
    }
    return low;
  }

  // Baby steps and giant steps: if a point P has order 60k +- j, then 60k P and j P have equal x.
  [[nodiscard]] u64 second_stage(CurvePoint point, u64 bound) const {
    const CurvePoint two = twice(point);
    std::array<CurvePoint, 16> odd{point, sum(two, point, point)};
    for (std::size_t i = 2; i < odd.size(); ++i) odd[i] = sum(odd[i - 1], two, odd[i - 2]);
    const std::array near{odd[0], odd[3], odd[5], odd[6], odd[8], odd[9], odd[11], odd[14]};
    std::array<u64, near.size()> near_products{};
    for (std::size_t i = 0; i < near.size(); ++i) near_products[i] = times(near[i].x, near[i].z);
    const CurvePoint stride = sum(odd[15], odd[14], two);
    CurvePoint far = stride;
    CurvePoint next = twice(stride);
    std::array products{ring_.one(), ring_.one()};
    for (u64 done = 0; done < bound; done += 60) {
      const u64 far_product = times(far.x, far.z);
      for (std::size_t i = 0; i < near.size(); ++i) {
        const u64 cross = times(minus(far.x, near[i].x), plus(far.z, near[i].z));
        products[i % 2] = times(products[i % 2], plus(minus(cross, far_product), near_products[i]));
      }
      far = std::exchange(next, sum(next, stride, far));
    }
    return times(products[0], products[1]);
  }

  Ring ring_;
  CurvePoint start_{};

  // The curve constant (A + 2) / 4, kept as a fraction to avoid a modular inversion.
  u64 numerator_;
  u64 denominator_;
};

// A proper divisor of a composite, or 1 if the curves give up.
u64 divisor_by_curves(const Ring& ring) {
  constexpr u64 kMostCurves = 40;
  const u64 n = ring.modulus();
  if (const u64 root = integer_sqrt(n); root * root == n) return root;
  const u64 most_bound = n >> 52 == 0 ? 85 : 165;
  for (u64 curve = 0; curve < kMostCurves; ++curve) {
    const u64 found = Curve(ring, 6 + curve).search(std::min(45 + 40 * curve, most_bound));
    if (found == 0) continue;
    if (const u64 divisor = odd_gcd(odd_part(found), n); divisor > 1) return divisor;
  }
  return 1;
}

}  // namespace

bool is_prime_word(u64 n) {
#pragma GCC unroll 14
  for (const u64 prime : {3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U, 41U, 43U, 47U}) {
    if (n % prime == 0) return n == prime;
  }
  return n < kLeastForCurves ? is_odd_prime(n) : is_large_prime(Ring(n));
}

u64 ByCurves::prime_factor(u64 n, u32 cleared) {
  while (n >= kLeastForCurves && n > u64{cleared} * cleared) {
    const Ring ring(n);
    if (is_large_prime(ring)) return n;
    const u64 divisor = divisor_by_curves(ring);
    if (divisor == 1) break;
    n = lesser(divisor, n / divisor);
  }
  return rough_prime_factor(n, cleared);
}

}  // namespace nimbit::cpu
