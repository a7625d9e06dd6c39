// A census on the device. Games differ widely in length, so a chunk is solved in rounds: each
// retries the unsolved games with a larger budget, and the host finishes the last few. Each engine
// has its own stream, so that its small last rounds overlap another engine's first.
#include <algorithm>

#include "kernels/census/cuda/kernels.cuh"
#include "kernels/census/engine.hpp"
#include "kernels/census/grundy_window.hpp"
#include "kernels/census/long_games.hpp"
#include "kernels/census/wide_game.hpp"

namespace nimbit::cuda {
namespace {

// About the number of threads that the largest devices run at once.
constexpr u32 kLanes = 1 << 17;

// jump_games gets this many times as many lanes, so that the last blocks to finish are short.
constexpr u32 kJumpRounds = 8;

// A device thread is far slower than a CPU core, so the host takes over when this few remain.
constexpr u32 kFewGames = 8;

// Rough limits on the instructions in a launch and in a lane: about 0.1 s on a small device.
constexpr u64 kLaunchWork = u64{1} << 37;
constexpr u64 kLaneWork = u64{1} << 25;

enum class Method : u8 { kJumps, kWindows, kWide };

// How the games whose largest move is `ranking.largest` are solved, and at what cost.
struct CensusPlan {
  CensusPlan(const CensusJob& job, Ranking sets, u32 chosen_budget)
      : ranking(sets), grundy(job.play.grundy), narrow(sets.largest <= kLargestInWord<u32>) {
    if (ranking.largest > kLargestInWord<u64>) {
      method = Method::kWide;
      first_budget = 6 * (ranking.largest / 64 + 1);
      growth = 4;
      unit_work = 64 * ranking.most_moves() * (grundy ? ranking.most_moves() : 1);
      chunk = 1 << 21;
    } else if (grundy) {
      method = Method::kWindows;
      first_budget = 32;
      growth = 8;
      unit_work = narrow ? 2048 : 8192;
      chunk = 1 << 23;
    }
    if (chosen_budget != 0) first_budget = chosen_budget;
  }

  [[nodiscard]] u64 lane_bytes(u64 budget) const {
    if (method == Method::kJumps) return 0;
    if (method == Method::kWide) return sizeof(u64) * wide_game_words(ranking, grundy, budget);
    return narrow ? sizeof(u32) * GrundyWindow<u32>::words(budget)
                  : sizeof(u64) * GrundyWindow<u64>::words(budget);
  }

  Ranking ranking;
  bool grundy;
  bool narrow;
  Method method = Method::kJumps;
  u32 first_budget = 10;
  u32 growth = 3;
  u64 unit_work = 64;  // for each unit of the budget
  u64 chunk = 1 << 25;
};

// What an engine allocates.
struct Room {
  u64 chunk;
  u32 lanes;
  u64 scratch_bytes;
};

__global__ void total_cycles(DeviceSpan<const Cycle> rows, u32 lanes, DeviceSpan<AtomicWord> out) {
  CycleTotals totals{};
  for (u64 i = item_index(); i < rows.size(); i += lanes) totals.add(rows[i], i);
  totals.publish(out);
}

// `lanes` is a whole number of warps.
Grid warps_of(u64 lanes) {
  const u32 threads = lanes % kItemThreads == 0 ? kItemThreads : kWarp;
  return {lanes / threads, threads};
}

class DeviceCensusEngine final : public CensusEngine {
 public:
  DeviceCensusEngine(const CensusJob& job, std::shared_ptr<const MoveSets> sets,
                     CensusTiling tiling, Room room)
      : job_(job),
        sets_(std::move(sets)),
        first_budget_(tiling.first_budget),
        lanes_(room.lanes),
        solver_(job, tiling),
        rows_(room.chunk),
        pending_(room.chunk),
        unsolved_(room.chunk),
        scratch_(divide_up(room.scratch_bytes, sizeof(u64))) {
    upload(stream_, sets_->binomials(), binomials_);
  }

  void compute(Window chunk) override { solve(*sets_, chunk, sets_->largest_move(chunk.last())); }

  void compute_listed(const MoveSets& sets) override {
    upload(stream_, sets.binomials(), binomials_);
    solve(sets, sets.listed(), sets.ranking().largest);
  }

  RowTotals totals(Window part) override {
    const bool is_known = kernels_total_ && part.count == chunk_.count;
    const auto totals = totals_.all().part(is_known ? 0 : kTotalWords, kTotalWords);
    if (!is_known) {
      constexpr u64 kRowsEach = 64;
      const auto lanes = static_cast<u32>(round_up(divide_up(part.count, kRowsEach), kWarp));
      clear(stream_, totals);
      launch(stream_, warps_of(lanes), NIMBIT_KERNEL(total_cycles), rows_in(part), lanes, totals);
    }
    const auto words = download(stream_, totals);
    CycleTotals found{{words[0], words[1]}, {words[2], words[3]}, words[4]};
    for (const auto& [place, cycle] : std::span(by_host_).first(is_known ? by_host_.size() : 0))
      found.add(cycle, place);
    if (found.solved != part.count)
      throw KernelError("the device left a game of the census unsolved");
    const auto total = [&](ColumnTotal column) {
      return StatTotal{.sum_low = column.sum,
                       .max_low = column.key >> 32,
                       .max_high = 0,
                       .argmax = part.first + (~column.key & kMaxU32)};
    };
    return {.count = part.count, .stats = {total(found.period), total(found.preperiod)}};
  }

  void rows(Window part, std::vector<Cycle>& out) override {
    out = download(stream_, rows_in(part));
  }

 private:
  void solve(const MoveSets& sets, Window chunk, u32 largest) {
    chunk_ = chunk;
    const CensusPlan plan(
        job_, {sets.ranking().moves, largest, binomials_.all().data(), job_.listed}, first_budget_);
    kernels_total_ = plan.method == Method::kJumps;
    if (kernels_total_) clear(stream_, totals_.all());
    auto count = static_cast<u32>(chunk.count);
    DeviceSpan<const u32> pending;
    for (u64 budget = plan.first_budget; fits(plan, budget); budget *= plan.growth) {
      count = run_round(plan, static_cast<u32>(budget), pending, count);
      std::swap(pending_, unsolved_);
      pending = pending_.first(count);
      if (count <= kFewGames) break;
    }
    finish_on_host(sets, pending, count);
  }

  [[nodiscard]] DeviceSpan<Cycle> rows_in(Window part) const {
    return rows_.all().part(part.first - chunk_.first, part.count);
  }

  [[nodiscard]] bool fits(const CensusPlan& plan, u64 budget) const {
    return budget * plan.unit_work <= kLaneWork &&
           kWarp * plan.lane_bytes(budget) <= sizeof(u64) * scratch_.size();
  }

  // Returns how many games are left, in `unsolved_`.
  u32 run_round(const CensusPlan& plan, u32 budget, DeviceSpan<const u32> pending, u32 count) {
    const auto unsolved_count = counters_.first(1);
    clear(stream_, unsolved_count);
    CensusBatch batch{.first_rank = chunk_.first,
                      .ranking = plan.ranking,
                      .play = job_.play,
                      .budget = budget,
                      .pending = pending,
                      .rows = rows_in(chunk_),
                      .unsolved = unsolved_.all(),
                      .unsolved_count = unsolved_count};
    const u64 most = kLaunchWork / (budget * plan.unit_work);
    for (; batch.begin < count; batch.begin = batch.end) {
      batch.end = static_cast<u32>(std::min<u64>(count, batch.begin + most));
      if (plan.method == Method::kJumps) {
        const auto lanes = static_cast<u32>(
            round_up(std::min(batch.end - batch.begin, kJumpRounds * lanes_), kWarp));
        launch(stream_, warps_of(lanes),
               plan.narrow ? NIMBIT_KERNEL(jump_games<u32>) : NIMBIT_KERNEL(jump_games<u64>), batch,
               lanes, totals_.all());
        continue;
      }
      const u64 with_room = sizeof(u64) * scratch_.size() / plan.lane_bytes(budget);
      u64 lanes = std::min({u64{lanes_}, with_room, round_up(batch.end - batch.begin, kWarp)});
      lanes -= lanes % (lanes > kItemThreads ? kItemThreads : kWarp);
      if (plan.method == Method::kWide) {
        launch(stream_, warps_of(lanes), NIMBIT_KERNEL(fill_wide_games), batch,
               static_cast<u32>(lanes), scratch_.all());
      } else {
        const auto taken_count = counters_.all().part(1, 1);
        clear(stream_, taken_count);
        launch(stream_, warps_of(lanes),
               plan.narrow ? NIMBIT_KERNEL(slide_windows<u32>) : NIMBIT_KERNEL(slide_windows<u64>),
               batch, scratch_.all(), taken_count);
      }
    }
    const u32 left = download_one(stream_, unsolved_count, 0);
    if (left > count) throw KernelError("the device left more games than it was given");
    return left;
  }

  // An empty `pending` with count > 0 means that no round fitted the device, so all games are left.
  void finish_on_host(const MoveSets& sets, DeviceSpan<const u32> pending, u32 count) {
    const auto places = download(stream_, pending);
    by_host_.clear();
    for (u32 i = 0; i < count; ++i) {
      const u64 rank = chunk_.first + (places.empty() ? i : places[i]);
      if (rank > chunk_.last()) throw KernelError("the device left a game that it was not given");
      const Cycle cycle = solver_.solve(sets, rank);
      if (kernels_total_) by_host_.emplace_back(rank - chunk_.first, cycle);
      upload(stream_, {&cycle, 1}, rows_in({rank, 1}));
    }
  }

  CensusJob job_;
  std::shared_ptr<const MoveSets> sets_;
  u32 first_budget_;
  u32 lanes_;
  LongGameSolver solver_;
  Stream stream_;
  DeviceArray<u64> binomials_;
  DeviceArray<Cycle> rows_;
  DeviceArray<u32> pending_;
  DeviceArray<u32> unsolved_;
  DeviceArray<u64> scratch_;
  DeviceArray<u32> counters_{2};                     // of games unsolved, and of games taken
  DeviceArray<AtomicWord> totals_{2 * kTotalWords};  // from jump_games, and from total_cycles
  Window chunk_;
  bool kernels_total_ = false;  // jump_games has the totals of the chunk, except of these games:
  std::vector<std::pair<u64, Cycle>> by_host_;
};

}  // namespace

CensusBackend make_census_backend(const CensusJob& job, CensusTiling tiling, unsigned engines) {
  const auto sets = std::make_shared<const MoveSets>(job.moves, job.ranks.last());
  // Lists get room for games such as these. Longer ones then run on fewer lanes.
  constexpr Ranking kListed{.moves = 4, .largest = 255, .binomials = nullptr, .listed = true};
  const CensusPlan plan(job, job.listed ? kListed : sets->ranking(), tiling.first_budget);
  Room room{};
  room.chunk = std::min(plan.chunk, job.ranks.count);
  if (tiling.chunk != 0) room.chunk = std::min(room.chunk, tiling.chunk);
  const u64 lanes = std::min<u64>(tiling.lanes != 0 ? tiling.lanes : kLanes, room.chunk);
  room.lanes = static_cast<u32>(round_up(lanes, kWarp));
  // Scratch is sized for the second round. Later ones have longer histories, but fewer games.
  room.scratch_bytes = room.lanes * plan.lane_bytes(u64{plan.first_budget} * plan.growth);
  const u64 share = spare_device_memory() / engines;
  room.scratch_bytes = std::min(room.scratch_bytes, share / 2);
  constexpr u64 kGameBytes = sizeof(Cycle) + 2 * sizeof(u32);
  while (room.chunk > kWarp && room.chunk * kGameBytes + room.scratch_bytes > share)
    room.chunk /= 2;
  return {.chunk_size = room.chunk, .make_engine = [=] {
            return std::make_unique<DeviceCensusEngine>(job, sets, tiling, room);
          }};
}

}  // namespace nimbit::cuda
