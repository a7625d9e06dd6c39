// Tables of two or more dimensions on the CPU. SIMD lanes fill the cells of one level of a band
// (see band_layout.hpp). A band needs only the last rows of the band before it, so threads form a
// pipeline: they take consecutive bands, and each runs a few levels behind the one before.
#pragma once

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

struct WavefrontPlan {
  std::size_t width = 0;  // the rows in an eighth of a band
  std::size_t halo = 0;
  std::size_t carry_groups = 0;
  u64 slab_levels = 0;
  unsigned most_open = 1;
  bool keep_cells = false;

  // Estimates, for choosing a method and refusing what cannot fit.
  double bytes = 0;
  double cycles = 0;  // for each plane in use
};

WavefrontPlan plan_wavefront(const Geometry& geometry, TableTiling tiling, bool keep_cells,
                             unsigned threads);

std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, const WavefrontPlan& plan);

}  // namespace nimbit::cpu
