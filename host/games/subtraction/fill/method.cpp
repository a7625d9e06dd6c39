#include "host/games/subtraction/fill/method.hpp"

#include <algorithm>

#include "host/base/machine.hpp"
#include "host/games/subtraction/fill/sieve_threads.hpp"
#include "host/run/backend.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/table/cpu/ray_outcomes.hpp"
#include "kernels/table/cpu/ray_wavefront.hpp"
#include "kernels/table/cpu/row_fill.hpp"
#include "kernels/table/cpu/wavefront.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr u64 kSmallestBand = 512;  // rows, on the CPU

// Most games reach few of the values that their number of moves allows.
double planes_in_use(const Geometry& geometry) { return std::min(geometry.planes(), 8U); }

// A guess at the seconds on one core. It is low for the sieve, whose strikes may end early.
double many_moves_seconds(const Geometry& geometry) {
  const auto cells = static_cast<double>(geometry.cells());
  if (!geometry.rays.empty()) return cells * (geometry.grundy ? 2e-8 : 2e-11);
  const auto offsets = static_cast<double>(std::min<u64>(geometry.options, 1 << 14));
  return cells * (1e-10 + offsets * 2e-13) * (geometry.grundy ? 100 : 1);
}

std::unique_ptr<Wavefront> bands_that_fit(const SourceSetup& setup, TableTiling tiling) {
  // Checkpoints fall between bands, so a band is limited to about half a minute of work.
  const u64 most_unsaved = u64{1} << (tiling.compiled && !setup.geometry.grundy ? 50 : 48);
  const Geometry& geometry = setup.geometry;
  for (u64 rows = geometry.rows;; tiling.band_rows = rows /= 2) {
    try {
      auto bands = geometry.rays.empty() ? cuda::make_wavefront(geometry, tiling, setup.keep_cells)
                                         : cuda::make_ray_wavefront(geometry, tiling);
      const u64 found = bands->band(0).end_row - bands->band(0).first_row;
      if (setup.journal == nullptr || found > rows || found < 32 ||
          found * geometry.columns <= most_unsaved) {
        return bands;
      }
      rows = found;
    } catch (const KernelError& error) {
      if (error.kind() != KernelError::kOutOfMemory) throw;
      // Another process may have taken what was free a moment ago.
      if (rows < 32) throw KernelError(error.what(), KernelError::kTooBig);
    }
  }
}

}  // namespace

double fill_seconds(const Geometry& geometry, bool keep_cells, unsigned threads) {
  if (geometry.has_many_moves()) return many_moves_seconds(geometry) / threads;
  double cycles = cpu::RowFill::cycles(geometry);
  if (geometry.row_axes() > 0) {
    const auto plan = cpu::plan_wavefront(geometry, {}, keep_cells, threads);
    const double digits =
        keep_cells ? static_cast<double>(geometry.cells()) * geometry.digits() : 0;
    cycles = std::min(
        cycles, (plan.cycles * planes_in_use(geometry) + tuning::kCyclesToKeepADigit * digits) /
                    plan.most_open);
  }
  return cycles / tuning::kCyclesPerSecond;
}

// A device fills levels one after another, so each costs some time however few cells it has. It
// also gains nothing when copying the cells to the host or the disk is the bottleneck, nor for the
// move sieve, whose strikes wait for the host's picks.
bool device_gains(const Geometry& geometry, bool keep_cells, unsigned threads) {
  if (geometry.move_cells) return false;
  if (!geometry.rays.empty()) {
    const double steps = 4 * static_cast<double>(geometry.rows + geometry.columns);
    return geometry.grundy &&
           many_moves_seconds(geometry) / threads > 1 + 2 * tuning::kLaunchSeconds * steps;
  }
  if (keep_cells || geometry.row_axes() == 0) return false;
  const double cycles = cpu::plan_wavefront(geometry, {}, false, threads).cycles;
  const double level =
      tuning::kLaunchSeconds / static_cast<double>(cuda::levels_in_a_launch(geometry)) +
      tuning::kLevelSeconds * planes_in_use(geometry);
  return cycles * planes_in_use(geometry) / tuning::kCyclesPerSecond / threads >
         1 + 2 * level * static_cast<double>(geometry.most_levels(geometry.rows));
}

u64 sample_size(const Geometry& geometry, Backend backend) {
  const bool on_device = backend == Backend::kCuda;
  if (geometry.has_many_moves()) {
    // Each sampled cell also costs a search in every block, which shows when the fill is very fast.
    const double most = !geometry.rays.empty() && !geometry.grundy ? 16 : 1024;
    const double cell_seconds =
        static_cast<double>(geometry.options + 1) * (5e-9 + 4e-9 * geometry.digits());
    const double seconds = many_moves_seconds(geometry) * (on_device ? 0.002 : 0.02);
    return static_cast<u64>(std::clamp(seconds / cell_seconds, 2.0, most));
  }
  // Each probe costs some tens of microseconds, on a device as on the host.
  const double work = static_cast<double>(geometry.cells()) * planes_in_use(geometry);
  return 16 + static_cast<u64>(work / (on_device ? 1e11 : 2e8));
}

void SourceMaker::reserve(double bytes) {
  require_memory(reserved_ += bytes, "this table",
                 geometry_.move_cells ? "make the box smaller"
                                      : "make the box smaller, or put its longest side first");
}

std::unique_ptr<TableSource> SourceMaker::make_main(Backend& backend) {
  auto source = make({backend,
                      {game_, geometry_, options_.run, keep_cells_, options_.journal},
                      options_.tiling,
                      options_.method,
                      true});
  main_backend_ = backend;
  return source;
}

std::unique_ptr<TableSource> SourceMaker::make_cross_check(Backend& backend,
                                                           const TableSource& main) {
  keep_cells_ = keep_cells_ || !main_has_bands_;
  Request request{
      backend, {game_, geometry_, options_.run, keep_cells_}, {}, options_.method, false};
  request.setup.run.progress = nullptr;
  if (backend != main_backend_) return make(request);
  const u64 main_rows = minus_or_zero(main.edge(0) / geometry_.columns, geometry_.first_row());
  if (geometry_.has_many_moves()) {
    // The cross-check cuts its work at other places, so that a bug at an edge shows.
    const u64 rows = main_has_bands_ ? main_rows / 4 * 3 + 1 : 100'003;
    request.tiling = {.band_rows = rows, .slab_levels = 200, .modulus = 2 * main_modulus_};
    return make(request);
  }
  request.tiling.band_rows =
      main_rows > kSmallestBand ? main_rows - kSmallestBand : main_rows + kSmallestBand;
  if (!keep_cells_ && options_.journal != nullptr && main_rows > 0) {
    // A checkpoint needs a row at which both fills end a band. With half of the threads, the taller
    // bands run no further ahead than the main ones.
    request.tiling.band_rows = 2 * main_rows;
    request.setup.run.threads = (options_.run.threads + 1) / 2;
    request.setup.journal = options_.journal;
    request.method = CpuFill::kWavefront;
  }
  // A table this short cannot be cut into bands in another way, so it is checked row by row.
  if (main_has_bands_ && geometry_.rows <= kSmallestBand) request.method = CpuFill::kRows;
  return make(request);
}

std::unique_ptr<TableSource> SourceMaker::make(const Request& request) {
  Backend& backend = request.backend;
  const u64 block_cells =
      request.tiling.band_rows != 0 ? request.tiling.band_rows * 8 : tuning::kBlockCells;
  if (backend == Backend::kReference) {
    reserve(reference::Table::bytes(game_));
    return reference_source(request.setup, block_cells);
  }
  if (geometry_.move_cells) return make_sieve(request, block_cells);
  if (geometry_.row_axes() == 0) {
    backend = Backend::kCpu;
    remark_ = "one heap is sequential, and is filled on the host";
  }
  std::unique_ptr<Wavefront> wavefront;
  if (backend == Backend::kCuda) wavefront = device_wavefront(request);
  if (backend == Backend::kCpu) wavefront = cpu_wavefront(request);
  if (request.is_main) main_has_bands_ = wavefront != nullptr;
  // A checkpoint needs a copy of the rows that later cells read. Only RowFill has them at hand.
  if (options_.journal != nullptr && request.is_main && (wavefront || !geometry_.rays.empty()))
    reserve(static_cast<double>(geometry_.halo_cells) * geometry_.digits() / 8);
  if (wavefront) {
    if (request.is_main && options_.intercept) wavefront = options_.intercept(std::move(wavefront));
    return band_source(request.setup, std::move(wavefront));
  }
  if (geometry_.rays.empty()) {
    reserve(cpu::RowFill::bytes(geometry_));
    // Progress, deadlines and checkpoints are handled between blocks, so no block may take long.
    constexpr u64 kMostOptionsInABlock = u64{1} << 32;
    constexpr u64 kLeastBlockCells = 1 << 10;
    const u64 affordable =
        std::max(kMostOptionsInABlock / (geometry_.options + 1), kLeastBlockCells);
    return row_source(request.setup, std::min(block_cells, affordable));
  }
  reserve(cpu::RayOutcomes::bytes(geometry_));
  return row_source(request.setup, block_cells);
}

std::unique_ptr<TableSource> SourceMaker::make_sieve(const Request& request, u64 block_cells) {
  const cpu::SievePlan plan = request.tiling.modulus != 0 ? cpu::SievePlan{request.tiling.modulus}
                                                          : cpu::Sieve::best_plan(geometry_);
  reserve(cpu::Sieve::bytes(geometry_, plan));
  auto engine =
      make_sieve_engine(request.backend, request.setup.run, cpu::Sieve::pool_bytes(geometry_, plan),
                        request.tiling.least_shared_work);
  if (request.is_main && options_.intercept_strikes)
    engine = options_.intercept_strikes(std::move(engine));
  if (request.is_main) main_modulus_ = static_cast<u32>(plan.modulus);
  // Planes that are sieved in parallel bypass the engine, and each needs bitmaps of its own.
  const bool own_strikes = request.backend == Backend::kCpu && !options_.intercept_strikes;
  const double fitting = std::clamp(usable_memory() / 2 / reserved_, 1.0, 1024.0);
  const unsigned planes =
      own_strikes ? lesser(options_.run.threads, static_cast<unsigned>(fitting)) : 1;
  return sieve_source(request.setup, block_cells,
                      {plan, std::move(engine), planes, options_.journal,
                       request.is_main ? "sieve" : "cross-sieve"});
}

std::unique_ptr<Wavefront> SourceMaker::device_wavefront(const Request& request) {
  try {
    TableTiling tiling = request.tiling;
    tiling.compiled = tiling.compiled || options_.kernel.compiled;
    if (request.is_main) remark_ = options_.kernel.remark;
    auto wavefront = bands_that_fit(request.setup, tiling);
    const Band band = wavefront->band(0);
    const double cells = static_cast<double>((band.end_row - band.first_row) * geometry_.columns);
    if (keep_cells_) reserve(2 * cells * geometry_.digits() / 8);
    return wavefront;
  } catch (const KernelError& error) {
    if (error.kind() != KernelError::kTooBig) throw;
    leave_device(request.backend, options_.run, error);
    remark_.clear();
    return nullptr;
  }
}

// Null where filling row by row is quicker, or is all that fits.
std::unique_ptr<Wavefront> SourceMaker::cpu_wavefront(const Request& request) {
  if (!geometry_.rays.empty()) {
    if (!geometry_.grundy) return nullptr;
    const auto plan = cpu::plan_rays(geometry_, request.tiling, options_.run.threads);
    reserve(plan.bytes + plan.mark_bytes);
    return cpu::make_ray_wavefront(geometry_, plan);
  }
  if (request.method == CpuFill::kRows || geometry_.row_axes() == 0) return nullptr;
  const auto plan =
      cpu::plan_wavefront(geometry_, request.tiling, keep_cells_, request.setup.run.threads);
  if (request.method == CpuFill::kBest) {
    const bool slower = plan.cycles / plan.most_open > cpu::RowFill::cycles(geometry_);
    const bool too_big =
        plan.bytes > std::max(usable_memory() / 2 - reserved_, cpu::RowFill::bytes(geometry_));
    if (slower || too_big) return nullptr;
  }
  reserve(plan.bytes);
  return cpu::make_wavefront(geometry_, plan);
}

}  // namespace nimbit
