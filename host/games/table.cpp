#include "host/games/table.hpp"

#include <fmt/format.h>

#include "host/games/move_set.hpp"
#include "host/games/table_method.hpp"
#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/verify/option_sample.hpp"
#include "host/verify/table_check.hpp"

namespace nimbit {
namespace {

// Up to this many options in all, checking every cell takes about a millisecond.
constexpr u64 kAlwaysAffordable = 1 << 17;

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
    const bool small = geometry_.cells() <= kAlwaysAffordable / (geometry_.options + 1);
    const bool by_reference = choice.main == Backend::kReference;
    const bool check_all =
        !by_reference && (verify == Verify::kFull || (verify != Verify::kOff && small));
    const bool keep_cells =
        sink || check_all || verify == Verify::kCross || geometry_.has_many_moves();
    SourceMaker maker(game_, geometry_, options, keep_cells);
    if (check_all) {
      maker.reserve(reference::Table::bytes(game_));
      whole_.emplace(game_);
    }
    main_ = maker.make_main(choice_.main);
    if (verify == Verify::kCross) twin_ = maker.make_twin(choice_.twin, *main_);
    remark_ = maker.remark();
    if (check_all || by_reference || verify == Verify::kOff) return;
    const auto edge = [&](u64 random) { return main_->edge(random); };
    const u64 size = sample_size(geometry_, choice_.main);
    if (geometry_.has_many_moves()) {
      option_sample_.emplace(game_, geometry_.cells(), size, edge, options.run.seed);
    } else {
      sample_.emplace(game_, geometry_, size, edge, options.run.seed);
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
      if (option_sample_) report.verified += option_sample_->check(piece->cells.value());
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
  std::string remark_;
  std::optional<reference::Table> whole_;
  std::optional<CellSample> sample_;
  std::optional<OptionSample> option_sample_;
  std::unique_ptr<TableSource> main_;
  std::unique_ptr<TableSource> twin_;
  std::optional<TablePiece> twin_piece_;
  TableTotals twin_totals_;
};

}  // namespace

void check_limits(const TableJob& job) {
  const u128 cells = count_cells(job.sizes);
  const u64 largest_value = Geometry(job).largest_value();
  if (largest_value >= kMaxU32) {
    throw Refusal("the box is too big: its Grundy values could reach 2^32; make it smaller");
  }
  if (cells * largest_value > kMaxU64) {
    throw Refusal("the box is too big: its Grundy values could add up to 2^64; make it smaller");
  }
}

TableResult fill_table(const TableJob& job, const TableOptions& options, const BlockSink& sink) {
  check_limits(job);
  const bool keep_cells =
      sink || options.run.verify == Verify::kCross || options.run.verify == Verify::kFull;
  const BackendChoice choice =
      choose_backend(options.run, device_gains(Geometry(job), keep_cells, options.run.threads),
                     self_test_device_tables);
  return TableRun(job, options, choice, sink).run();
}

void self_test_device_tables() {
  // A test that throws is tried again.
  [[maybe_unused]] static const bool passed = (self_test_tables(Backend::kCuda), true);
}

void self_test_tables(Backend backend) {
  const std::vector<Point> flat{{2, 1}, {1, 3}, {5, 2}, {0, 3}, {4, 0}};
  const std::vector<Point> solid{{1, 0, 2}, {0, 1, 0}, {0, 3, 1}, {0, 0, 2}};
  const BlockSink no_sink;
  TableOptions options;
  options.run.backend = backend;
  options.run.verify = Verify::kFull;
  options.tiling.band_rows = 512;
  options.method = TableMethod::kWavefront;
  for (const TableJob& job :
       {TableJob{{600, 41}, flat, false, false}, TableJob{{70, 75}, flat, true, true},
        TableJob{{5, 37, 9}, solid, true, false}}) {
    TableRun(job, options, {backend, backend}, no_sink).run();
  }
  TableOptions many = options;
  many.tiling = {7, 0, 0, 2, 1};
  const std::vector<Ray> rays{{{}, {1, 0}}, {{0, 1}, {0, 2}}, {{}, {1, 1}}};
  const auto cubes = std::make_shared<std::vector<u64>>();
  for (u64 k = 1; k * k * k < 9000; ++k) cubes->push_back(k * k * k);
  for (const TableJob& job :
       {TableJob{{12, 70}, {{1, 2}}, true, true, rays}, TableJob{{9, 20}, {}, false, false, rays},
        TableJob{{9000}, {}, true, false, {}, cubes}}) {
    TableRun(job, many, {backend, backend}, no_sink).run();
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
