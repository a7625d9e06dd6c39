// The plane partitions in a box, of one symmetry class: by a product formula, and by a determinant.
#pragma once

#include "host/identities/lefschetz.hpp"

namespace nimbit::identities {

inline constexpr i64 kLargestBoxSide = kLargestExponent / 2;

// Returns "" if the symmetry class allows this box, and otherwise the shape that it needs.
std::string_view misfit(const Triple& box, Symmetry symmetry);

mpz_class count_by_product(const Triple& box, Symmetry symmetry);

// Takes |det| of the middle map U_r for the exponents a+b, a+c, b+c, on the class's submodule.
mpz_class count_by_determinant(const Triple& box, Symmetry symmetry);

}  // namespace nimbit::identities
