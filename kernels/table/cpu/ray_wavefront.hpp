// Grundy values of games with rays, on the CPU. A band goes a slab of columns at a time, so that
// the sets of the lines that cross the slab stay in the cache.
#pragma once

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

struct RayPlan {
  u64 band_rows = 0;
  u64 slab_columns = 0;
  unsigned most_open = 1;

  // Estimates of the memory for the rays, and for the listed moves. The first decides which rays
  // are listed, and so what a checkpoint holds.
  double bytes = 0;
  double mark_bytes = 0;
};

RayPlan plan_rays(const Geometry& geometry, TableTiling tiling, unsigned threads);

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, const RayPlan& plan);

}  // namespace nimbit::cpu
