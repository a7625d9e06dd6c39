// The small tables that a back end has to fill rightly before it is trusted.
#include <algorithm>

#include "host/base/errors.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {

namespace {

// The game in a small box of two heaps, with very long moves cut down.
TableJob in_small_box(const Geometry& geometry, u64 rows, u64 columns) {
  constexpr u64 kTallestKept = 64;
  constexpr u64 kLongestKept = 500;
  TableJob job{{rows, columns}, {}, geometry};
  for (const Geometry::Move& move : geometry.moves) {
    Point cut{std::min(move.rows, kTallestKept), std::min(move.columns, kLongestKept)};
    while (std::ranges::count(job.moves, cut) > 0) ++cut[1];
    job.moves.push_back(cut);
    job.sizes[1] = std::max(job.sizes[1], cut[1] + columns);
  }
  return job;
}

TableTotals fill_on(Backend backend, const TableJob& job, Verify verify, TableTiling tiling = {}) {
  return fill_table_on({backend, backend}, job, {{.backend = backend, .verify = verify}, tiling})
      .totals;
}

// The reference checks every cell of small tiles and bands. Tiles of the real size, whose cells are
// only counted, take the unrolled loop, and are compared with the CPU.
void self_test_game_kernel(const Geometry& geometry) {
  fill_on(Backend::kCuda, in_small_box(geometry, 600, 40), Verify::kFull,
          {.band_rows = 352, .tile_threads = 1, .compiled = true});
  const u64 side = cuda::game_tile_rows(geometry) + 100;
  const TableJob job = in_small_box(geometry, side, side);
  compare_totals("a small table", fill_on(Backend::kCuda, job, Verify::kSample, {.compiled = true}),
                 fill_on(Backend::kCpu, job, Verify::kSample));
}

}  // namespace

void self_test_device_tables(const Geometry& geometry) {
  static std::atomic<u64> passed = 0;
  const int device = cuda::current_device();
  const u64 bit = device < 64 ? u64{1} << device : 0;
  if ((passed & bit) == 0) self_test_tables(Backend::kCuda);
  passed |= bit;
  // The reference's work grows with the moves, and so many go to the ring kernel, tested above.
  constexpr std::size_t kMostMoves = 64;
  if (!geometry.has_many_moves() && geometry.row_axes() == 1 && geometry.moves.size() <= kMostMoves)
    fill_on(Backend::kCuda, in_small_box(geometry, 70, 40), Verify::kFull);
}

DeviceKernel choose_device_kernel(const Geometry& geometry, double seconds_without,
                                  const std::stop_token& stop) {
  const auto general = [](const std::string& cause) {
    return DeviceKernel{.compiled = false, .remark = "general kernel, since " + cause};
  };
  const u64 tile_rows = cuda::game_tile_rows(geometry);
  if (tile_rows == 0) return general("the game does not suit a compiled one");
  if (std::min(geometry.rows, geometry.columns) < tile_rows)
    return general("the table is too small for a compiled one");
  if (seconds_without < 2 * cuda::game_compile_seconds(geometry))
    return general("the job is too short to gain from compiling one");
  try {
    cuda::prepare_game_kernel(geometry, [&] { return stop.stop_requested(); });
  } catch (const KernelError& error) {
    check_not_stopped(stop);
    return general(error.what());
  }
  self_test_game_kernel(geometry);
  return {.compiled = true, .remark = "kernel compiled for the game"};
}

void self_test_tables(Backend backend) {
  const std::vector<Point> flat{{2, 1}, {1, 3}, {5, 2}, {0, 3}, {4, 0}};
  const std::vector<Point> solid{{1, 0, 2}, {0, 1, 0}, {0, 3, 1}, {0, 0, 2}};
  TableOptions options;
  options.run.backend = backend;
  options.run.verify = Verify::kFull;
  options.tiling.band_rows = 512;
  options.method = CpuFill::kWavefront;
  for (const TableJob& job :
       {TableJob{.sizes = {600, 41}, .moves = flat},
        TableJob{.sizes = {70, 75}, .moves = flat, .play = {.grundy = true, .misere = true}},
        TableJob{.sizes = {70, 40},
        .moves = {{1, 0}, {0, 1}, {9, 9}, {33, 0}},
        .play = {.grundy = true}},
        TableJob{.sizes = {5, 37, 9}, .moves = solid, .play = {.grundy = true}}}) {
    fill_table_on({backend, backend}, job, options);
  }
  TableOptions many = options;
  many.tiling = {.band_rows = 7, .modulus = 2, .least_shared_work = 1};
  const std::vector<Ray> rays{{{}, {1, 0}}, {{0, 1}, {0, 2}}, {{}, {1, 1}}};
  const auto cubes = std::make_shared<std::vector<u64>>();
  for (u64 k = 1; k * k * k < 9000; ++k) cubes->push_back(k * k * k);
  for (const TableJob& job :
       {TableJob{.sizes = {12, 70},
       .moves = {{1, 2}},
       .play = {.grundy = true, .misere = true},
       .rays = rays},
        TableJob{.sizes = {9, 20}, .moves = {}, .rays = rays},
        TableJob{.sizes = {9000}, .moves = {}, .play = {.grundy = true}, .move_cells = cubes}}) {
    fill_table_on({backend, backend}, job, many);
  }
  // A summary keeps no cells, and so takes other paths: the counts, and the reads for samples.
  const TableJob counted{.sizes = {600, 41}, .moves = flat, .play = {.grundy = true}};
  options.run.verify = Verify::kSample;
  compare_totals("a table of 600x41", fill_table_on({backend, backend}, counted, options).totals,
                 fill_on(Backend::kReference, counted, Verify::kSample));
}

}  // namespace nimbit
