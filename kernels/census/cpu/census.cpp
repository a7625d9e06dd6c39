// A census on the CPU.
#include "kernels/census/cpu/lanes.hpp"
#include "kernels/census/long_games.hpp"

namespace nimbit::cpu {
namespace {

bool fits_a_lane(const CensusJob& job, u32 largest) {
  return largest <= (job.play.grundy ? kLargestInWord<u64> : kLargestJumpedMove);
}

class CpuCensusEngine final : public CensusEngine {
 public:
  CpuCensusEngine(const CensusJob& job, std::shared_ptr<const MoveSets> sets, CensusTiling tiling)
      : job_(job),
        sets_(std::move(sets)),
        first_budget_(tiling.first_budget),
        solver_(job, tiling) {}

  void compute(Window chunk) override { solve(*sets_, chunk, sets_->largest_move(chunk.last())); }
  void compute_listed(const MoveSets& sets) override {
    solve(sets, sets.listed(), sets.ranking().largest);
  }

  // A chunk has fewer than 2^32 games, so each sum fits a word.
  RowTotals totals(Window part) override {
    StatTotal periods = StatTotal::of(part.first, 0);
    StatTotal preperiods = periods;
    const auto add = [](StatTotal& total, u64 rank, u32 value) {
      total.sum_low += value;
      if (value > total.max_low) [[unlikely]] {
        total.max_low = value;
        total.argmax = rank;
      }
    };
    for (u64 rank = part.first; const Cycle cycle : rows_in(part)) {
      add(periods, rank, cycle.period);
      add(preperiods, rank++, cycle.preperiod);
    }
    return {.count = part.count, .stats = {periods, preperiods}};
  }

  void rows(Window part, std::vector<Cycle>& out) override {
    const auto found = rows_in(part);
    out.assign(found.begin(), found.end());
  }

 private:
  void solve(const MoveSets& sets, Window chunk, u32 largest) {
    first_ = chunk.first;
    rows_.resize(chunk.count);
    if (!fits_a_lane(job_, largest)) {
      for (u64 i = 0; i < chunk.count; ++i) rows_[i] = solver_.solve(sets, first_ + i);
      return;
    }
    const LaneWork work{sets.ranking(),   chunk,         largest,
                        job_.play.misere, first_budget_, rows_.data()};
    for (const u32 i : job_.play.grundy ? find_grundy_cycles(work) : find_outcome_cycles(work)) {
      rows_[i] = solver_.solve(sets, first_ + i);
    }
  }

  [[nodiscard]] std::span<const Cycle> rows_in(Window part) const {
    return std::span(rows_).subspan(part.first - first_, part.count);
  }

  CensusJob job_;
  std::shared_ptr<const MoveSets> sets_;
  u32 first_budget_;
  LongGameSolver solver_;
  u64 first_ = 0;
  std::vector<Cycle> rows_;
};

}  // namespace

CensusBackend make_census_backend(const CensusJob& job, CensusTiling tiling) {
  const auto sets = std::make_shared<const MoveSets>(job.moves, job.ranks.last());
  // A chunk is a few milliseconds of work.
  u64 usual = job.play.grundy ? 1 << 14 : 1 << 18;
  if (!fits_a_lane(job, sets->ranking().largest)) usual = 1 << 12;
  return {.chunk_size = tiling.chunk != 0 ? std::min(usual, tiling.chunk) : usual,
          .make_engine = [=] { return std::make_unique<CpuCensusEngine>(job, sets, tiling); }};
}

}  // namespace nimbit::cpu
