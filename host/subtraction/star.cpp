#include "host/subtraction/star.hpp"

#include <algorithm>
#include <deque>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/run/backend.hpp"
#include "host/subtraction/fill/method.hpp"
#include "host/subtraction/fill/sieve_threads.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

constexpr const char* kRemedy = "make the box smaller";

void add_members(const CellBlock& block, std::vector<u64>& cells) {
  const u64 count = cells.size() + totals_of(block, block.first(), block.end(), false).p_positions;
  if (count > cells.capacity()) {
    require_memory(48 * static_cast<double>(count), "a star iterate with so many moves", kRemedy);
    cells.reserve(std::max<u64>(count, 2 * cells.size()));
  }
  for (u64 cell = block.first(); cell < block.end(); cell += 64) {
    u64 bits = block.bits(0, cell) & low_bits(block.end() - cell) & (cell == 0 ? ~u64{1} : kMaxU64);
    for (; bits != 0; bits &= bits - 1) cells.push_back(cell + lowest_bit(bits));
  }
}

class StarRun {
 public:
  StarRun(const StarJob& job, const TableOptions& options)
      : job_(job), options_(options), cells_(count_cells(job.sizes)) {}

  // Misere play has settled when an iterate recurs at once, and normal play when an even one does
  // after two steps.
  StarResult iterate(const TableJob& first_job, const CellList& given,
                     const std::function<void(u64, u64)>& on_step) {
    const u64 period = job_.misere ? 1 : 2;
    const u64 wanted = job_.steps.value_or(kMaxU64);
    std::deque<CellList> ahead{given, star(first_job)};
    result_.reflexive = *ahead[0] == *ahead[1];
    for (u64 step = 0;; ++step, ahead.pop_front()) {
      on_step(step, ahead[0]->size());
      if (step % period == 0) {
        while (ahead.size() <= period) ahead.push_back(star(ahead.back()));
        result_.settled = *ahead[0] == *ahead[period];
      }
      result_.steps = step;
      if (result_.settled || step == wanted) {
        const u64 more = job_.steps ? wanted - step : 0;
        for (u64 i = 0; job_.keep_all && i < more; ++i) keep(*ahead[i % period]);
        keep(*ahead[more % period]);
        return std::move(result_);
      }
      if (job_.keep_all) keep(*ahead[0]);
    }
  }

  // The limit is the one reflexive set with the game's minimal moves, and is checked as that.
  StarResult limit(const TableJob& first_job, const CellList& given) {
    const CellList first = star(first_job);
    result_.reflexive = *first == *given;
    const CellList limit = sieve_limit(given);
    if (options_.run.verify != Verify::kOff) {
      if (first_playable(limit) != first_playable(first)) {
        throw Mismatch("the limit has other terminal positions than the game's first iterate");
      }
      if (*star(limit) != *limit) throw Mismatch("the limit is not its own star");
    }
    result_.settled = true;
    keep(*limit);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Geometry geometry_of(const CellList& moves) const {
    return Geometry(
        TableJob{.sizes = job_.sizes, .moves = {}, .misere = true, .move_cells = moves});
  }

  [[nodiscard]] std::vector<u64> first_playable(const CellList& moves) const {
    std::vector<u64> columns;
    cpu::for_each_first_playable(geometry_of(moves),
                                 [&](u64, u64 column) { columns.push_back(column); });
    return columns;
  }

  [[nodiscard]] CellList sieve_limit(const CellList& given) const {
    const Geometry geometry = geometry_of(given);
    const double bytes = cpu::Sieve::bytes(geometry, true);
    require_memory(bytes, "this limit", kRemedy);
    Backend backend =
        choose_backend(options_.run, {.self_test = [&] { self_test_device_tables(geometry); }})
            .main;
    const auto engine =
        make_sieve_engine(backend, options_.run, bytes, options_.tiling.least_shared_work);
    auto members = std::make_shared<std::vector<u64>>();
    options_.run.expect_work(cells_);
    add_members(cpu::Sieve(geometry, {.reflexive = true})
                    .run(engine.get(), [&](u64 cells) { options_.run.count_work(cells); }),
                *members);
    return members;
  }

  CellList star(const CellList& moves) {
    return star(job_with_moves(moves, job_.sizes, false, job_.misere));
  }

  CellList star(const TableJob& table) {
    auto members = std::make_shared<std::vector<u64>>();
    Report report = fill_table(table, options_, [&](const CellBlock& block) {
                      add_members(block, *members);
                    }).report;
    report.computed += result_.report.computed;
    report.verified += result_.report.verified;
    report.threads = std::max(report.threads, result_.report.threads);
    if (result_.report.backend == Backend::kCuda) report.backend = Backend::kCuda;
    if (result_.report.computed > 0 && report.remark != result_.report.remark)
      report.remark.clear();
    result_.report = report;
    return members;
  }

  void keep(const std::vector<u64>& moves) {
    require_memory(static_cast<double>(result_.sets.size() + 1) * static_cast<double>(cells_) / 8,
                   "keeping every iterate", kRemedy);
    CellBlock& set = result_.sets.emplace_back(0, cells_, 1);
    for (const u64 move : moves) set.set(move, 1);
    result_.moves = moves.size();
  }

  const StarJob& job_;
  const TableOptions& options_;
  u64 cells_;
  StarResult result_;
};

}  // namespace

StarResult iterate_star(const MoveSet& game, const StarJob& job, const TableOptions& options,
                        const std::function<void(u64, u64)>& on_step) {
  const auto cells = static_cast<double>(count_cells(job.sizes));
  const double kept = job.keep_all ? static_cast<double>(job.steps.value_or(0)) + 1 : 1;
  // The sieve's bitmaps double with each axis past the first.
  require_memory(
      kept * (cells / 8 + 1024) + cells / 4 * static_cast<double>(u64{1} << (job.sizes.size() - 1)),
      "the star operator in this box", kRemedy);
  const CellList given = list_moves(game, job.sizes);
  const TableJob first_job = cut_to_box(game, job.sizes, false, job.misere);
  StarRun run(job, options);
  if (!job.limit) return run.iterate(first_job, given, on_step);
  if (options.run.backend != Backend::kReference) return run.limit(first_job, given);
  StarResult result = run.iterate(first_job, given, [](u64, u64) {});
  result.steps.reset();
  return result;
}

CellStream stream_of(const StarJob& job, const StarResult& result) {
  TableShape shape{job.sizes, axis_names(job.sizes.size())};
  if (job.keep_all) {
    shape.sizes.insert(shape.sizes.begin(), result.sets.size());
    shape.axes.insert(shape.axes.begin(), "step");
  }
  return {shape, [shape, &result](const BlockSink& sink) {
            BlockBuilder builder(shape, sink);
            for (const CellBlock& set : result.sets) builder.append(set, 0, set.count());
            return result.report;
          }};
}

}  // namespace nimbit
