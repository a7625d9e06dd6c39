// Fills a table on the chosen back ends, verifies it, and saves checkpoints on the way.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "host/games/subtraction/fill/method.hpp"
#include "host/games/subtraction/fill/option_sample.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/ray_lines.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr const char* kSampleState = "sample";

struct TableState {
  TableResult result;
  u64 next_cell = 0;
  Halo halo;  // of next_cell; it is kept only for a checkpoint or the next run

  // The latest halo that both fills of a cross-check agreed on, or else the one that they began at.
  Halo agreed;

  void list(Archive& archive, const Geometry& geometry);
};

// Thrown if the two fills of a table that is only counted differ in the cells before `end_cell`.
struct TotalsDiffer {
  u64 end_cell;
  TableTotals found;
  TableTotals expected;
};

bool checks_every_cell(const Geometry& geometry, Backend main, Verify verify) {
  const bool small = geometry.cells() <= tuning::kOptionsAlwaysChecked / (geometry.options + 1);
  return main != Backend::kReference &&
         (verify == Verify::kFull || (verify != Verify::kOff && small));
}

// The sieve finds Grundy values for the whole table at once. With rays, the reference needs all
// earlier cells, and a sample needs what it had gathered from them.
bool can_go_on_from_halo(const Geometry& geometry, const TableOptions& options, Backend main) {
  const Verify verify = options.run.verify;
  const bool by_reference = main == Backend::kReference;
  if (geometry.move_cells) return !geometry.grundy || (by_reference && verify != Verify::kCross);
  if (geometry.rays.empty()) return true;
  if (by_reference || checks_every_cell(geometry, main, verify)) return false;
  return verify == Verify::kOff || options.journal->has(kSampleState);
}

// The latest blocks of a table, as far back as a move may reach.
class RecentBlocks {
 public:
  explicit RecentBlocks(const Geometry& geometry) : geometry_(geometry) {}

  void add(CellBlock block) {
    const u64 first = geometry_.first_needed(block.end());
    blocks_.push_back(std::move(block));
    while (!blocks_.empty() && blocks_.front().end() <= first) blocks_.pop_front();
  }

  [[nodiscard]] LazyCells before(u64 end) const {
    return {geometry_.first_needed(end), end, geometry_.digits(),
            [this](u32 digit, u64 from, u64 to, u64* bits) {
              for (const CellBlock& block : blocks_) {
                for (u64 cell = std::max(from, block.first()); cell < std::min(to, block.end());
                     cell += 64)
                  add_bits(bits, cell - from, block.bits(digit, cell) & low_bits(to - cell));
              }
            }};
  }

 private:
  const Geometry& geometry_;
  std::deque<CellBlock> blocks_;
};

// Fills and verifies the cells from the geometry's first_cell up to its end_cell.
class TableRun {
 public:
  TableRun(const TableJob& job, const Geometry& geometry, const TableOptions& options,
           BackendChoice choice, const BlockSink& sink)
      : game_(reference_game(job)),
        geometry_(geometry),
        options_(options),
        choice_(std::move(choice)),
        sink_(sink) {
    const Verify verify = options.run.verify;
    const bool by_reference = choice_.main == Backend::kReference;
    checks_all_ = checks_every_cell(geometry_, choice_.main, verify);
    // Two fills that only count have to end a band at the same row for a checkpoint, which only the
    // CPU's bands can be made to do.
    const bool on_cpu = choice_.main == Backend::kCpu && choice_.cross == Backend::kCpu;
    const bool compares_cells = verify == Verify::kCross && options.journal != nullptr && !on_cpu;
    const bool keep_cells = sink || checks_all_ || compares_cells || geometry_.has_many_moves();
    SourceMaker maker(game_, geometry_, options, keep_cells);
    if (checks_all_) {
      maker.reserve(reference::Table::bytes(game_));
      start_.emplace(game_, geometry_, Deadline::kNever);
    }
    main_ = maker.make_main(choice_.main);
    if (verify == Verify::kCross) cross_ = maker.make_cross_check(choice_.cross, *main_);
    remark_ = choice_.remark;
    if (!maker.remark().empty()) remark_ += (remark_.empty() ? "" : "; ") + maker.remark();
    if (checks_all_ || by_reference || verify == Verify::kOff) return;
    if (sink && geometry_.first_cell == 0)
      start_.emplace(game_, geometry_, options.run.whole_check_seconds);
    const auto edge = [&](u64 random) { return main_->edge(random); };
    const u64 size = sample_size(geometry_, choice_.main);
    if (geometry_.has_many_moves()) {
      option_sample_.emplace(game_, geometry_, size, edge, options.run.seed);
    } else {
      sample_.emplace(game_, geometry_, size, edge, options.run.seed);
    }
  }

  void run(TableState& state) {
    if (choice_.main != Backend::kCuda && !(cross_ && choice_.cross == Backend::kCuda))
      choice_.devices.clear();
    on_device_of(choice_, 0, [&] { take_pieces(state); });
  }

 private:
  void take_pieces(TableState& state) {
    const u64 cells = geometry_.end_cell - geometry_.first_cell;
    Report& report = state.result.report;
    report.backend = choice_.main;
    report.remark = remark_;
    report.threads = main_->threads();
    report.computed += cells;
    if (choice_.main == Backend::kReference) report.verified += cells;
    options_.run.expect_work(geometry_.cells() - geometry_.first_cell);
    TableTotals totals;
    u64 sampled = 0;
    if (geometry_.before != nullptr && !geometry_.rays.empty()) {
      keep_sample();
      geometry_.before->cells.for_each_block(
          [&](CellBlock block) { recent_.add(std::move(block)); });
    }
    while (auto piece = main_->next(sample_ ? &*sample_ : nullptr)) {
      if (piece->cells) check_cells(*piece->cells, piece->totals);
      if (sample_) sampled += sample_->check_up_to(piece->end_cell);
      if (option_sample_) sampled += option_sample_->check(piece->cells.value());
      totals += piece->totals;
      if (cross_ && !piece->cells) compare_counts(*piece, totals, state);
      const bool is_new = piece->end_cell > state.next_cell;
      if (is_new) hand_over(*piece, state);
      if (piece->halo && piece->cells) {
        compare_blocks(game_, piece->halo->cells.block(piece->cells->first()), "a checkpoint",
                       *piece->cells, "the table");
      }
      if (options_.journal != nullptr && !geometry_.rays.empty())
        recent_.add(std::move(piece->cells.value()));
      if (!is_new) {
        save_if_due(options_.journal);
      } else if (piece->halo) {
        save(*std::move(piece->halo), state);
      }
    }
    // Some of the sampled cells lie in the start that was checked whole.
    report.verified += std::max(sampled, start_ ? start_->verified() - geometry_.first_cell : 0);
    if (cross_) {
      compare_totals("the whole table", totals, cross_totals_);
      report.compared_with = describe_cross_check(choice_);
    }
  }

  void hand_over(const TablePiece& piece, TableState& state) const {
    if (piece.cells && piece.cells->first() < state.next_cell) {
      CellBlock rest(state.next_cell, piece.end_cell - state.next_cell, geometry_.digits());
      rest.copy(*piece.cells, rest.first(), rest.first(), rest.count());
      if (sink_) sink_(rest);
      state.result.totals += totals_of(rest, rest.first(), rest.end(), geometry_.grundy);
    } else {
      if (sink_) sink_(piece.cells.value());
      state.result.totals += piece.totals;
    }
    state.next_cell = piece.end_cell;
    state.halo = {};
  }

  void keep_sample() {
    if (option_sample_ && !kept_sample_)
      kept_sample_.emplace(options_.journal, kSampleState,
                           [this](Archive& archive) { option_sample_->list(archive); });
  }

  void save(Halo halo, TableState& state) {
    const bool has_lines =
        !geometry_.rays.empty() && choice_.main != Backend::kReference && geometry_.rows > 1;
    if (has_lines) {
      halo.cells = recent_.before(state.next_cell);
      keep_sample();
    }
    state.halo = std::move(halo);
    save_if_due(options_.journal);
    // The next run begins when this one's source is gone, and so needs a copy.
    state.halo =
        state.next_cell == geometry_.end_cell ? Halo{LazyCells(state.halo.cells.block())} : Halo{};
  }

  void check_cells(const CellBlock& block, TableTotals totals) {
    if (sample_) sample_->collect(block);
    if (start_) start_->check(block);
    if (checks_all_) recount(game_, block, block.first(), totals);
    for (u64 compared = block.first(); cross_ && compared < block.end();) {
      const TablePiece& cross = cross_piece_with(compared);
      compare_blocks(game_, block, name_of(choice_.main), cross.cells.value(),
                     describe_cross_check(choice_));
      compared = cross.end_cell;
    }
    // An interrupted run never reaches the final comparison of totals, so each block is recounted.
    if (cross_ && options_.journal != nullptr) {
      compare_totals(fmt::format("cells {}..{}", block.first(), block.end() - 1), totals,
                     totals_of(block, block.first(), block.end(), geometry_.grundy));
    }
  }

  // Where the result is only totals, they are compared wherever both fills end a piece. A
  // checkpoint is made only at such a place, and only of a halo that both fills have.
  void compare_counts(TablePiece& piece, TableTotals totals, TableState& state) {
    const TablePiece& cross = cross_piece_with(piece.end_cell - 1);
    const bool ends_alike = cross.end_cell == piece.end_cell;
    if (ends_alike && totals != cross_totals_)
      throw TotalsDiffer{.end_cell = piece.end_cell, .found = totals, .expected = cross_totals_};
    if (!ends_alike || !piece.halo || !cross.halo) return piece.halo.reset();
    CellBlock halo = piece.halo->cells.block();
    compare_blocks(game_, halo, name_of(choice_.main), cross.halo->cells.block(),
                   describe_cross_check(choice_));
    piece.halo = state.agreed = {LazyCells(std::move(halo))};
  }

  const TablePiece& cross_piece_with(u64 cell) {
    while (!cross_piece_ || cross_piece_->end_cell <= cell) {
      cross_piece_.reset();
      cross_piece_ = cross_->next(nullptr);
      cross_totals_ += cross_piece_.value().totals;
    }
    return *cross_piece_;
  }

  reference::SubtractionGame game_;
  const Geometry& geometry_;
  const TableOptions& options_;
  BackendChoice choice_;
  const BlockSink& sink_;
  std::string remark_;
  bool checks_all_ = false;
  std::optional<StartCheck> start_;
  std::optional<CellSample> sample_;
  std::optional<OptionSample> option_sample_;
  std::unique_ptr<TableSource> main_;
  std::unique_ptr<TableSource> cross_;
  std::optional<TablePiece> cross_piece_;
  TableTotals cross_totals_;
  RecentBlocks recent_{geometry_};
  std::optional<SavedState> kept_sample_;
};

// Fills the table again from the agreed halo on, and compares the cells, to name the wrong one. If
// the fault does not come again, the Mismatch has both totals.
void find_wrong_cell(const TotalsDiffer& differ, const Halo& agreed, const TableJob& job,
                     Geometry geometry, TableOptions options, const BackendChoice& choice) {
  const std::string place = fmt::format("cells {}..{}", geometry.first_cell, differ.end_cell - 1);
  const BlockSink end_there = [&](const CellBlock& block) {
    if (block.end() >= differ.end_cell) compare_totals(place, differ.found, differ.expected);
  };
  options.run.warn(fmt::format("two fills disagree on the totals of {}; seeking the cell", place));
  options.journal = nullptr;
  geometry.first_cell = agreed.cells.end();
  geometry.before = agreed.empty() ? nullptr : &agreed;
  try {
    TableState state;
    TableRun(job, geometry, options, choice, end_there).run(state);
  } catch (const Refusal& refusal) {
    options.run.warn(refusal.what());
  }
  compare_totals(place, differ.found, differ.expected);
}

void TableState::list(Archive& archive, const Geometry& geometry) {
  archive(next_cell, result.totals.p_positions, result.totals.sum, result.totals.max);
  Archive::require(next_cell < geometry.cells());
  if (archive.restoring() ? archive.words_left() == 0 : halo.empty()) return;
  Archive::require(geometry.rays.empty() || next_cell % geometry.columns == 0);
  if (archive.restoring()) {
    halo = {{geometry.first_needed(next_cell), next_cell, geometry.digits()},
            saved_lines(geometry, next_cell / geometry.columns)};
  }
  archive.words(halo.cells.words);
  archive.words(halo.lines);
}

// An earlier release stored the job in another form. Only its place and its totals are of use.
void take_place_of_other_form(Journal* journal, TableState& state) {
  if (journal == nullptr || !journal->has(kFillState)) return;
  const SavedState taken(journal, kFillState, [&](Archive& archive) {
    TableTotals& totals = state.result.totals;
    archive(state.next_cell, totals.p_positions, totals.sum, totals.max);
    Lazy<u64> rest(archive.words_left(), {});
    archive.words(rest);
  });
  for (const char* key : {"sieve", "cross-sieve", "row"}) journal->forget(key);
}

}  // namespace

TableResult fill_table_on(const BackendChoice& choice, const TableJob& job,
                          const TableOptions& options, const BlockSink& sink) {
  const Geometry whole(job);
  TableState state;
  state.next_cell = options.start.cells.end();
  state.halo = options.start;
  if (job.is_recast) take_place_of_other_form(options.journal, state);
  const SavedState kept(options.journal, job.is_recast ? kRecastFillState : kFillState,
                        [&](Archive& archive) { state.list(archive, whole); });
  // If the state does not hold what the back ends need, they begin at cell 0, but the sink still
  // gets only the later cells.
  const auto fill_up_to = [&](u64 end, const TableOptions& how, const BackendChoice& where) {
    if (state.next_cell >= end) return;
    Geometry geometry = whole;
    geometry.end_cell = end;
    if (!state.halo.empty() && can_go_on_from_halo(geometry, how, where.main)) {
      geometry.first_cell = state.next_cell;
      geometry.before = &state.halo;
      if (how.run.verify == Verify::kCross) state.agreed = state.halo;
    } else if (options.journal != nullptr) {
      options.journal->forget(kSampleState);
    }
    try {
      TableRun(job, geometry, how, where, sink).run(state);
    } catch (const TotalsDiffer& differ) {
      find_wrong_cell(differ, state.agreed, job, geometry, how, where);
    }
  };

  if (!whole.has_many_moves() &&
      (choice.main != Backend::kReference || options.run.verify == Verify::kCross)) {
    // A checkpoint may lie where no band can begin, so the CPU fills rows up to the next band.
    TableOptions by_rows = options;
    by_rows.method = CpuFill::kRows;
    fill_up_to(whole.next_band_start(state.next_cell), by_rows, {Backend::kCpu, Backend::kCpu});
  }
  fill_up_to(whole.cells(), options, choice);
  return std::move(state.result);
}

}  // namespace nimbit
