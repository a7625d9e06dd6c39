#include "host/subtraction/fill/trial.hpp"

#include <algorithm>
#include <functional>

#include "host/subtraction/rules/move_set.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {
namespace {

// The same game in a box of about `cells` cells, as near to a cube as the job's box allows.
TableJob in_smaller_box(TableJob job, u64 cells) {
  while (count_cells(job.sizes) > cells) {
    u64& longest = *std::ranges::max_element(job.sizes);
    longest -= divide_up(longest, 16);
  }
  std::erase_if(job.rays, [&](const Ray& ray) {
    Point first{};
    std::ranges::transform(ray.offset, ray.step, first.begin(), std::plus{});
    return !fits_box(first, job.sizes);
  });
  return job;
}

// A device's speed depends on the width of a level, which no smaller box shows. So it fills some
// levels of the real table, a quarter of the way through the first band: they have the mean width.
double time_real_levels(const Geometry& geometry) {
  const auto bands = cuda::make_wavefront(geometry, {}, false);
  const LevelRange levels = bands->band(0).levels;
  const u64 count = levels.end - levels.first;
  const u64 start = levels.first + count / 4;
  const auto fill = bands->open(0);
  const double each = seconds_for_each(1, levels.end - start, [&](u64 timed) {
    fill->skip_to(start);
    fill->advance(start + timed);
  });
  return each * static_cast<double>(count) * static_cast<double>(bands->band_count());
}

}  // namespace

double estimate_table(const BackendChoice& choice, const TableJob& job, unsigned threads) {
  constexpr u64 kLeastCells = 1 << 10;
  double seconds = 0;
  on_device_of(choice, 0, [&] {
    const Geometry geometry(job);
    if (choice.main == Backend::kCuda && job.rays.empty()) {
      seconds = time_real_levels(geometry);
      return;
    }
    const TableOptions options{
        {.backend = choice.main, .threads = threads, .verify = Verify::kOff}};
    const double each = seconds_for_each(kLeastCells, geometry.cells(), [&](u64 cells) {
      fill_table_on(choice, in_smaller_box(job, cells), options);
    });
    seconds = each * static_cast<double>(geometry.cells());
  });
  return seconds;
}

}  // namespace nimbit
