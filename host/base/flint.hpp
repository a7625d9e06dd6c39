// FLINT's headers, in the order that both FLINT 2.9 and FLINT 3 need.
#pragma once

// FLINT 3 declares its conversions from and to GMP's numbers only if GMP's header came first.
#include <gmpxx.h>

// None of these includes the others in FLINT 3.
#include <flint/fmpz.h>
#include <flint/fmpz_factor.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

namespace nimbit {

// FLINT keeps spare integers and tables for each thread. Call this before a thread uses FLINT, so
// that they are freed when the thread ends.
inline void clean_flint_at_thread_exit() {
  struct Cleaner {
    ~Cleaner() { flint_cleanup(); }
  };
  thread_local const Cleaner kCleaner;
}

}  // namespace nimbit
