#include "host/games/subtraction/fill/table.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/errors.hpp"
#include "host/cells/box.hpp"
#include "host/games/subtraction/fill/method.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {
namespace {

// A lower bound on the P-positions: every position with a move is one, or has a move to one.
double least_p_positions(const Geometry& geometry) {
  double with_a_move = geometry.misere ? 0 : static_cast<double>(geometry.cells());
  for (const auto& move : geometry.moves) {
    double cells = 1;
    for (std::size_t axis = 0; axis < geometry.sizes.size(); ++axis) {
      cells *= static_cast<double>(geometry.sizes[axis] - move.delta[axis]);
    }
    with_a_move = std::max(with_a_move, cells);
  }
  return with_a_move / static_cast<double>(geometry.options + 1);
}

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
double time_real_levels(const Geometry& geometry, bool compiled) {
  const auto bands = cuda::make_wavefront(geometry, {.compiled = compiled}, false);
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

// Times the game in smaller boxes, and returns the seconds that the whole table would take. The
// job's moves have to be listed or rays.
double time_smaller_boxes(const BackendChoice& choice, const TableJob& job, unsigned threads) {
  constexpr u64 kLeastCells = 1 << 10;
  const u64 all_cells = Geometry(job).cells();
  const TableOptions options{{.backend = choice.main, .threads = threads, .verify = Verify::kOff}};
  const double each = seconds_for_each(kLeastCells, all_cells, [&](u64 cells) {
    fill_table_on(choice, in_smaller_box(job, cells), options);
  });
  return each * static_cast<double>(all_cells);
}

}  // namespace

void check_limits(const TableJob& job) {
  const u128 cells = count_cells(job.sizes);
  const u64 largest_value = Geometry(job).largest_value();
  if (largest_value >= kMaxU32) {
    throw Refusal("the box is too big: its Grundy values could reach 2^32", "make it smaller");
  }
  if (cells * largest_value > kMaxU64) {
    throw Refusal("the box is too big: its Grundy values could add up to 2^64", "make it smaller");
  }
}

TableResult fill_table(const TableJob& job, const TableOptions& options, const BlockSink& sink) {
  check_limits(job);
  const bool keep_cells =
      sink || options.run.verify == Verify::kCross || options.run.verify == Verify::kFull;
  const Geometry geometry(job);
  const RunOptions& run = options.run;
  const bool has_kernel_choice = !geometry.has_many_moves() && geometry.row_axes() > 0;
  TableOptions chosen = options;
  const auto self_test = [&] {
    self_test_device_tables(geometry);
    if (run.backend == Backend::kCuda && has_kernel_choice)
      chosen.kernel = choose_device_kernel(geometry, HUGE_VAL, run.stop);
  };
  // `auto` compiles the game only if neither the CPU nor the general kernel would soon be done.
  double least_seconds = HUGE_VAL;
  const auto estimate = [&](const BackendChoice& on) {
    double seconds = 0;
    on_device_of(on, 0, [&] {
      const bool by_levels = on.main == Backend::kCuda && has_kernel_choice;
      seconds =
          by_levels ? time_real_levels(geometry, false) : time_smaller_boxes(on, job, run.threads);
      least_seconds = std::min(least_seconds, seconds);
      if (by_levels) chosen.kernel = choose_device_kernel(geometry, least_seconds, run.stop);
      if (by_levels && chosen.kernel.compiled) seconds = time_real_levels(geometry, true);
    });
    return seconds;
  };
  const BackendChoice choice =
      choose_backend(run, {.may_gain = device_gains(geometry, keep_cells, run.threads),
                           .self_test = self_test,
                           .estimate = estimate});
  return fill_table_on(choice, job, chosen, sink);
}

CellStream whole_table(const TableJob& job, const TableOptions& options) {
  check_limits(job);
  const Geometry geometry(job);
  return {{job.sizes, axis_names(job.sizes.size()), job.play.grundy, geometry.largest_value(),
           least_p_positions(geometry)},
          [job, options](const BlockSink& sink) { return fill_table(job, options, sink).report; },
          options.journal,
          [job, options] { return fill_table(job, options); }};
}

}  // namespace nimbit
