// The plane partitions in a box, of one symmetry class: by a product formula, and by a determinant.
#pragma once

#include "host/identities/lefschetz.hpp"

namespace nimbit::identities {

inline constexpr i64 kLargestBoxSide = kLargestExponent / 2;

// Empty if the box fits the class; else what the class needs.
std::string_view misfit(const Triple& box, Symmetry symmetry);

mpz_class count_by_product(const Triple& box, Symmetry symmetry);

// Of the middle map for the exponents a + b, a + c and b + c, restricted to the class's submodule.
mpz_class count_by_determinant(const Triple& box, Symmetry symmetry);

}  // namespace nimbit::identities
