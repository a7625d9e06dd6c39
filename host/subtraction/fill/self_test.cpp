// The small tables that a back end has to fill rightly before it is trusted.
#include <algorithm>

#include "host/subtraction/fill/table.hpp"
#include "host/subtraction/fill/verify.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {

namespace {

// Tests the device's tile kernel on a small box with the game's own moves, very long ones cut down.
void self_test_tiles(const Geometry& geometry) {
  constexpr u64 kLongestKept = 500;
  TableJob job{{70, 40}, {}, geometry.grundy, geometry.misere};
  for (const Geometry::Move& move : geometry.moves) {
    const u64 columns = std::min(move.columns, kLongestKept + job.moves.size());
    const bool repeats = std::ranges::count(job.moves, Point{move.rows, columns}) > 0;
    job.moves.push_back({move.rows, repeats ? columns + kLongestKept : columns});
    job.sizes[1] = std::max(job.sizes[1], job.moves.back()[1] + 40);
  }
  fill_table_on({Backend::kCuda, Backend::kCuda}, job,
                {{.backend = Backend::kCuda, .verify = Verify::kFull}});
}

}  // namespace

void self_test_device_tables(const Geometry& geometry) {
  static std::atomic<u64> passed = 0;
  const int device = cuda::current_device();
  const u64 bit = device < 64 ? u64{1} << device : 0;
  if ((passed & bit) == 0) self_test_tables(Backend::kCuda);
  passed |= bit;
  if (!geometry.has_many_moves() && cuda::levels_in_a_launch(geometry) > 1)
    self_test_tiles(geometry);
}

void self_test_tables(Backend backend) {
  const std::vector<Point> flat{{2, 1}, {1, 3}, {5, 2}, {0, 3}, {4, 0}};
  const std::vector<Point> solid{{1, 0, 2}, {0, 1, 0}, {0, 3, 1}, {0, 0, 2}};
  TableOptions options;
  options.run.backend = backend;
  options.run.verify = Verify::kFull;
  options.tiling.band_rows = 512;
  options.method = TableMethod::kWavefront;
  for (const TableJob& job :
       {TableJob{.sizes = {600, 41}, .moves = flat},
        TableJob{.sizes = {70, 75}, .moves = flat, .grundy = true, .misere = true},
        TableJob{.sizes = {5, 37, 9}, .moves = solid, .grundy = true}}) {
    fill_table_on({backend, backend}, job, options);
  }
  TableOptions many = options;
  many.tiling = {.band_rows = 7, .modulus = 2, .least_shared_work = 1};
  const std::vector<Ray> rays{{{}, {1, 0}}, {{0, 1}, {0, 2}}, {{}, {1, 1}}};
  const auto cubes = std::make_shared<std::vector<u64>>();
  for (u64 k = 1; k * k * k < 9000; ++k) cubes->push_back(k * k * k);
  for (const TableJob& job :
       {TableJob{
            .sizes = {12, 70}, .moves = {{1, 2}}, .grundy = true, .misere = true, .rays = rays},
        TableJob{.sizes = {9, 20}, .moves = {}, .rays = rays},
        TableJob{.sizes = {9000}, .moves = {}, .grundy = true, .move_cells = cubes}}) {
    fill_table_on({backend, backend}, job, many);
  }
  // A summary keeps no cells, and so takes other paths: the counts, and the reads for samples.
  const TableJob counted{.sizes = {600, 41}, .moves = flat, .grundy = true};
  options.run.verify = Verify::kSample;
  const auto totals_on = [&](Backend chosen) {
    return fill_table_on({chosen, chosen}, counted, options).totals;
  };
  compare_totals("a table of 600x41", totals_on(backend), totals_on(Backend::kReference));
}

}  // namespace nimbit
