#include "host/games/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/games/table_source.hpp"
#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"
#include "host/verify/table_check.hpp"
#include "kernels/cpu/row_fill.hpp"
#include "kernels/cpu/wavefront.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

constexpr u64 kBlockCells = 1 << 22;
constexpr u64 kSmallestBand = 512;  // rows, on the CPU
constexpr double kCyclesPerSecond = 3e9;

// Up to this many options in all, checking every cell takes about a millisecond.
constexpr u64 kAlwaysAffordable = 1 << 17;

constexpr const char* kRemedy = "make the box smaller, or put its longest side first";

// Most games reach few of the values that their number of moves allows.
double planes_in_use(const Geometry& geometry) { return std::min(geometry.planes(), 8U); }

// A device takes its levels one after another however thin they are, and gains nothing while the
// bus or the disk sets the pace.
bool device_gains(const Geometry& geometry, bool keep_cells, unsigned threads) {
  constexpr double kLaunchSeconds = 5e-6;
  constexpr double kLevelSeconds = 2e-7;
  if (keep_cells || geometry.row_axes() == 0) return false;
  const double cycles = cpu::plan_wavefront(geometry, {}, false, threads).cycles;
  const double level = kLaunchSeconds / static_cast<double>(cuda::levels_in_a_launch(geometry)) +
                       kLevelSeconds * planes_in_use(geometry);
  return cycles * planes_in_use(geometry) / kCyclesPerSecond / threads >
         1 + 2 * level * static_cast<double>(geometry.most_levels(geometry.rows));
}

class TableRun {
 public:
  TableRun(const TableJob& job, const TableOptions& options, BackendChoice choice,
           const BlockSink& sink)
      : game_(reference_game(job)),
        geometry_(job),
        options_(options),
        choice_(choice),
        sink_(sink) {
    const Verify verify = options.run.verify;
    const bool small = geometry_.cells() <= kAlwaysAffordable / (geometry_.moves.size() + 1);
    const bool by_reference = choice.main == Backend::kReference;
    const bool check_all =
        !by_reference && (verify == Verify::kFull || (verify != Verify::kOff && small));
    keep_cells_ = sink || check_all || verify == Verify::kCross;
    if (check_all) {
      reserve(reference::Table::bytes(game_));
      whole_.emplace(game_);
    }
    main_ = make_source(choice_.main, options.run, options.tiling, true);
    if (verify == Verify::kCross) {
      RunOptions quiet = options.run;
      quiet.progress = nullptr;
      twin_ = make_source(choice_.twin, quiet, twin_tiling(), false);
    }
    if (!check_all && !by_reference && verify != Verify::kOff) {
      sample_.emplace(
          game_, geometry_, probes(), [&](u64 random) { return main_->edge(random); },
          options.run.seed);
    }
  }

  TableResult run() {
    TableResult result;
    RunReport& report = result.report;
    report.backend = choice_.main;
    report.remark = remark_;
    report.threads = main_->threads();
    report.computed = geometry_.cells();
    report.verified = whole_ || choice_.main == Backend::kReference ? geometry_.cells() : 0;
    options_.run.expect_work(geometry_.cells());
    while (const auto piece = main_->next(sample_ ? &*sample_ : nullptr)) {
      if (piece->cells) check_cells(*piece->cells, piece->totals);
      if (sample_) report.verified += sample_->check_up_to(piece->end_cell);
      if (sink_) sink_(piece->cells.value());
      result.totals += piece->totals;
    }
    if (twin_) {
      compare_totals("the whole table", result.totals, twin_totals_);
      report.twin = describe_twin(choice_);
    }
    return result;
  }

 private:
  void reserve(double bytes) { require_memory(reserved_ += bytes, "this table", kRemedy); }

  // Bands end in other places than the main source's.
  [[nodiscard]] TableTiling twin_tiling() const {
    if (choice_.twin != choice_.main) return {};
    const u64 main_rows = main_->edge(0) / geometry_.columns;
    return {main_rows > kSmallestBand ? main_rows - kSmallestBand : main_rows + kSmallestBand, 0,
            0};
  }

  // A table of one smallest band has no other tiling into bands.
  [[nodiscard]] TableMethod twin_method() const {
    const bool same =
        choice_.twin == choice_.main && main_has_bands_ && geometry_.rows <= kSmallestBand;
    return same ? TableMethod::kRows : options_.method;
  }

  // Each costs some tens of microseconds, on a device as on the host.
  [[nodiscard]] u64 probes() const {
    const double cells_each = choice_.main == Backend::kCuda ? 1e11 : 2e8;
    const double work = static_cast<double>(geometry_.cells()) * planes_in_use(geometry_);
    return 16 + static_cast<u64>(work / cells_each);
  }

  std::unique_ptr<TableSource> make_source(Backend& backend, const RunOptions& run,
                                           TableTiling tiling, bool is_main) {
    const SourceSetup setup{game_, geometry_, run, keep_cells_};
    const u64 block_cells = tiling.band_rows != 0 ? tiling.band_rows * 8 : kBlockCells;
    if (backend == Backend::kReference) {
      reserve(reference::Table::bytes(game_));
      return reference_source(setup, block_cells);
    }
    std::unique_ptr<Wavefront> wavefront;
    if (geometry_.row_axes() == 0) {
      backend = Backend::kCpu;
      remark_ = "one heap is sequential, and is filled on the host";
    } else if (backend == Backend::kCuda) {
      wavefront = device_wavefront(backend, tiling);
    }
    if (geometry_.row_axes() > 0 && backend == Backend::kCpu) {
      wavefront = cpu_wavefront(tiling, is_main ? options_.method : twin_method());
    }
    if (is_main) main_has_bands_ = wavefront != nullptr;
    if (!wavefront) {
      reserve(cpu::RowFill::bytes(geometry_));
      return row_source(setup, block_cells);
    }
    if (is_main && options_.intercept) wavefront = options_.intercept(std::move(wavefront));
    return band_source(setup, std::move(wavefront));
  }

  std::unique_ptr<Wavefront> device_wavefront(Backend& backend, TableTiling tiling) {
    try {
      auto wavefront = cuda::make_wavefront(geometry_, tiling, keep_cells_);
      const double cells = static_cast<double>(wavefront->band(0).end_row * geometry_.columns);
      if (keep_cells_) reserve(2 * cells * geometry_.digits() / 8);
      return wavefront;
    } catch (const TooBig& error) {
      if (options_.run.backend == Backend::kCuda) {
        throw Refusal(std::string(error.what()) + "; make the box smaller, or use --backend cpu");
      }
      if (options_.run.warn) options_.run.warn(std::string(error.what()) + "; using the CPU");
      backend = Backend::kCpu;
      return nullptr;
    }
  }

  // Null where filling row by row is quicker, or is all that fits.
  std::unique_ptr<Wavefront> cpu_wavefront(TableTiling tiling, TableMethod method) {
    if (method == TableMethod::kRows) return nullptr;
    const auto plan = cpu::plan_wavefront(geometry_, tiling, keep_cells_, options_.run.threads);
    if (method == TableMethod::kBest) {
      const bool slower = plan.cycles / plan.most_open > cpu::RowFill::cycles(geometry_);
      const bool too_big =
          plan.bytes > std::max(usable_memory() / 2 - reserved_, cpu::RowFill::bytes(geometry_));
      if (slower || too_big) return nullptr;
    }
    reserve(plan.bytes);
    return cpu::make_wavefront(geometry_, plan);
  }

  void check_cells(const CellBlock& block, TableTotals totals) {
    if (sample_) sample_->collect(block);
    if (whole_) {
      const TableTotals expected = check_block(game_, *whole_, block);
      compare_totals(fmt::format("cells {}..{}", block.first(), block.end() - 1), totals, expected);
    }
    for (u64 compared = block.first(); twin_ && compared < block.end();) {
      if (!twin_piece_ || twin_piece_->end_cell <= compared) {
        twin_piece_.reset();
        twin_piece_ = twin_->next(nullptr);
        twin_totals_ += twin_piece_.value().totals;
      }
      compare_blocks(game_, block, name_of(choice_.main), twin_piece_->cells.value(),
                     describe_twin(choice_));
      compared = twin_piece_->end_cell;
    }
  }

  reference::Game game_;
  Geometry geometry_;
  const TableOptions& options_;
  BackendChoice choice_;
  const BlockSink& sink_;
  bool keep_cells_;
  bool main_has_bands_ = false;
  double reserved_ = 0;
  std::string remark_;
  std::optional<reference::Table> whole_;
  std::optional<CellSample> sample_;
  std::unique_ptr<TableSource> main_;
  std::unique_ptr<TableSource> twin_;
  std::optional<TablePiece> twin_piece_;
  TableTotals twin_totals_;
};

}  // namespace

void check_limits(const TableJob& job) {
  u128 cells = 1;
  for (const u64 size : job.sizes) {
    cells *= size;
    if (cells > kMostCells) {
      throw Refusal(fmt::format("a box of {} is too big: the limit is 2^60 cells",
                                fmt::join(job.sizes, "x")));
    }
  }
  if (job.grundy && cells * Geometry(job).largest_value() > kMaxU64) {
    throw Refusal("the box is too big: its Grundy values could add up to 2^64; make it smaller");
  }
}

TableResult fill_table(const TableJob& job, const TableOptions& options, const BlockSink& sink) {
  check_limits(job);
  const bool keep_cells =
      sink || options.run.verify == Verify::kCross || options.run.verify == Verify::kFull;
  const BackendChoice choice =
      choose_backend(options.run, device_gains(Geometry(job), keep_cells, options.run.threads),
                     [] { self_test_tables(Backend::kCuda); });
  return TableRun(job, options, choice, sink).run();
}

void self_test_tables(Backend backend) {
  const std::vector<Point> flat{{2, 1}, {1, 3}, {5, 2}, {0, 3}, {4, 0}};
  const std::vector<Point> solid{{1, 0, 2}, {0, 1, 0}, {0, 3, 1}, {0, 0, 2}};
  const BlockSink no_sink;
  TableOptions options;
  options.run.backend = backend;
  options.run.verify = Verify::kFull;
  options.tiling.band_rows = kSmallestBand;
  options.method = TableMethod::kWavefront;
  for (const TableJob& job :
       {TableJob{{600, 41}, flat, false, false}, TableJob{{70, 75}, flat, true, true},
        TableJob{{5, 37, 9}, solid, true, false}}) {
    TableRun(job, options, {backend, backend}, no_sink).run();
  }
  // A summary keeps no cells, and so takes other paths: the counts, and the reads for samples.
  const TableJob counted{{600, 41}, flat, true, false};
  options.run.verify = Verify::kSample;
  const auto totals_on = [&](Backend chosen) {
    return TableRun(counted, options, {chosen, chosen}, no_sink).run().totals;
  };
  compare_totals("a table of 600x41", totals_on(backend), totals_on(Backend::kReference));
}

}  // namespace nimbit
