#include "kernels/numbers/cpu/power_group.hpp"

#include <array>
#include <utility>

#include "kernels/numbers/rings.hpp"

namespace nimbit::cpu {
namespace {

// Raises the powers from `first` on, one for each of kLanes, modulo the odd parts of their moduli.
// A base other than 2 is multiplied in for three bits at once.
template <class Ring, std::size_t... kLanes>
auto raise_side_by_side(const PowerGroup& group, std::size_t first,
                        std::index_sequence<kLanes...> /*lanes*/) {
  constexpr int kWindow = 3;
  const std::array rings{
      Ring(odd_part(group.moduli[first + kLanes]), group.base(first + kLanes))...};
  const u64* exponents = group.exponents + first;
  std::array x{rings[kLanes].one()...};
  const auto update = [&](auto step) { ((x[kLanes] = step(kLanes)), ...); };
  if (group.doubles()) {
    for (int bit = group.length(); bit-- > 0;)
      update([&](std::size_t i) { return rings[i].square(x[i], exponents[i] >> bit & 1); });
  } else {
    std::array<decltype(x), 1 << kWindow> powers{x};
    for (std::size_t k = 1; k < powers.size(); ++k)
      ((powers[k][kLanes] = rings[kLanes].times_base(powers[k - 1][kLanes])), ...);
    int left = (group.length() - 1) / kWindow * kWindow;
    const auto factor = [&](std::size_t i) {
      return powers[exponents[i] >> left & low_bits(kWindow)][i];
    };
    for (update(factor); (left -= kWindow) >= 0;) {
      for (int bit = 0; bit < kWindow; ++bit)
        update([&](std::size_t i) { return rings[i].square(x[i], 0); });
      update([&](std::size_t i) { return rings[i].multiply(x[i], factor(i)); });
    }
  }
  return std::array{rings[kLanes].decode(x[kLanes])...};
}

// A result of two words is one modulo the square.
template <class Ring, std::size_t kWidth, class Result>
__attribute__((flatten)) void raise_in(const PowerGroup& group, Result* out) {
  for (std::size_t first = 0; first < group.count; first += kWidth) {
    std::size_t i = first;
    for (const u128 power :
         raise_side_by_side<Ring>(group, first, std::make_index_sequence<kWidth>())) {
      const u128 modulus =
          u128{group.moduli[i]} * (sizeof(Result) > sizeof(u64) ? group.moduli[i] : 1);
      out[i] = static_cast<Result>(
          with_even_part(power, static_cast<u128>(group.base(i)), group.exponents[i], modulus));
      ++i;
    }
  }
}

}  // namespace

void raise_in_words(const PowerGroup& group, u64* out) {
  if (group.modulus_bits <= kLargestSignedModulus) return raise_in<SignedRing<1>, 8>(group, out);
  raise_in<WordRing<u64>, 4>(group, out);
}

void raise_in_words_modulo_squares(const PowerGroup& group, i128* out) {
  raise_in<SignedRing<2>, 4>(group, out);
}

}  // namespace nimbit::cpu
