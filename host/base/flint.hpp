// FLINT's headers, in the order that both FLINT 2.9 and FLINT 3 need.
#pragma once

// FLINT 3 declares its conversions from and to GMP's numbers only if GMP's header came first.
#include <gmpxx.h>

// None of these includes the others in FLINT 3.
#include <flint/fmpz.h>
#include <flint/fmpz_factor.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
