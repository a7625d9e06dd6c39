// Solves positions of a subtraction game from its table, or from a period that was proved.
#include "host/base/numbers.hpp"
#include "host/games/solve/solve.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

// Collects the values of one position and of its options as the table streams past.
struct Probe {
  std::vector<u64> room;  // a move fits the position if it fits this box
  u64 cell = 0;
  u64 value = 0;
  std::map<u64, Position> least_with{};

  // Visits the moves from largest to smallest, so that the options come in ascending order.
  void add(const CellBlock& block, const std::vector<u64>& box, const std::vector<u64>& moves,
           bool grundy) {
    if (block.first() > cell) return;
    if (cell < block.end()) value = cell_to_value(block.value(cell), grundy);
    for (auto move =
             std::make_reverse_iterator(std::ranges::upper_bound(moves, cell - block.first()));
         move != moves.rend() && cell - *move < block.end(); ++move) {
      const u64 found = cell_to_value(block.value(cell - *move), grundy);
      if (least_with.contains(found) || !fits_box(position_of(*move, box), room)) continue;
      const Point option = position_of(cell - *move, box);
      least_with[found].assign(option.data(), option.data() + box.size());
    }
  }
};

// The user has given positions and no box, so the advice to make that smaller would lead nowhere.
TablePlan plan_for_positions(const TableRequest& request) {
  try {
    return plan_table(request);
  } catch (const Refusal& refusal) {
    if (refusal.hint().find("box") == std::string_view::npos) throw;
    throw Undecided(replace_all(refusal.what(), refusal.hint(), "that is out of reach"));
  }
}

// Appends the values of the positions, which share one table.
Report value_together(const AnyGame& game, const Sum& positions, const Problem& problem,
                      TableMethod method, std::vector<Valued>& values) {
  const Play play = problem.play;
  const LongPoint sides = box_around(positions);
  if (std::ranges::max(sides) > longest_side() + 1 ||
      (!may_use_blocks(game, problem.options.backend) && !box_around(positions, kMostCells)))
    throw Undecided("the position is too large for a table");
  // Where a fill is the last hope, its estimate need only be within reach of all threads.
  const bool outcome_will_do = play.grundy && problem.positions.size() == 1;
  const TableRequest request{
      .game = game,
      .grundy = play.grundy,
      .view = TableView(sides),
      .wanted = TableRequest::Result::kFewCells,
      .options = {.run = problem.options,
                  .tiling = {.band_rows = sides.size() == 1 ? 1U << 14 : 0}},
      .deadline = problem.deadline.with_work(
          method == TableMethod::kBlocks ? Deadline::kNever : tuning::kBriefBlocksSeconds),
      .method = method,
      .most_fill_seconds =
          problem.deadline.seconds_of_work() * (outcome_will_do ? 1 : problem.options.threads)};
  const TablePlan plan = plan_for_positions(request);
  if (plan.blocks) {
    const Oracle oracle = [&](const Position& position) { return plan.blocks->value(position); };
    for (const Position& position : positions) {
      problem.deadline.check();
      values.push_back(judge(plan.blocks->rules(), position, oracle, play));
    }
    return plan.blocks->report();
  }

  const std::vector<u64> box = request.view.box();
  const CellList moves = plan.job->move_cells ? plan.job->move_cells
                                              : list_moves(std::get<MoveSet>(game.rules), box,
                                                           false, {problem.options});
  std::vector<Probe> probes;
  for (const Position& position : positions)
    probes.push_back({short_sides(box_around({position})), cell_of(short_point(position), box)});
  Report report = cells_of(request, plan).run([&](const CellBlock& block) {
    for (Probe& probe : probes) probe.add(block, box, *moves, play.grundy);
  });
  for (Probe& probe : probes)
    values.push_back(judge(std::move(probe.least_with), probe.value, play));
  return report;
}

}  // namespace

Answer solve_by_table(const AnyGame& game, const Problem& problem, TableMethod method) {
  if (method == TableMethod::kBlocks && problem.options.backend == Backend::kReference)
    throw Undecided("this `backend` fills a table");
  // (10^6,1) and (1,10^6) get a table each, as the box around both is far larger.
  const auto cells = [](const Sum& sum) { return Selection::whole(box_around(sum)).cells(); };
  mpz_class apart = 0;
  for (const Position& position : problem.positions) apart += cells({position});
  std::vector<Sum> groups{problem.positions};
  if (cells(problem.positions) > apart) {
    groups.clear();
    for (const Position& position : problem.positions) groups.push_back({position});
  }

  std::vector<Valued> values;
  Report report;
  for (const Sum& group : groups)
    report = followed_by(report, value_together(game, group, problem, method, values));
  Answer answer = add_values(problem, values);
  if (!std::exchange(report.method, "").empty()) {
    answer.method_name = "equal blocks";
    if (problem.options.backend == Backend::kCuda)
      report.remark = host_report(problem.options, "it ran on the host").remark;
  }
  answer.report = report;
  return answer;
}

Answer solve_by_period(const MoveSet& game, const Problem& problem) {
  // Drop the moves that exceed every heap, and divide the rest by their gcd, to shorten the proof.
  const mpz_class largest = std::ranges::max(problem.positions)[0];
  MoveSet reduced = as_finite_list(game, {problem.options}).value();
  if (reduced.moves.empty()) throw Undecided("the game has no moves");
  while (reduced.moves.size() > 1 && reduced.moves.back()[0] > largest) reduced.moves.pop_back();
  u64 scale = 0;
  for (const Point& move : reduced.moves) scale = std::gcd(scale, move[0]);
  for (Point& move : reduced.moves) move[0] /= scale;

  const PeriodResult found = find_period(reduced, problem.play, problem.deadline, problem.options);
  if (!found.proved) {
    throw Undecided(fmt::format("the first {} positions prove no period", found.positions * scale),
                    "raise `budget`");
  }
  // Each heap is replaced by the least one that has options of the same values.
  const Periodicity with_options{.period = found.proved->period,
                                 .preperiod = found.proved->preperiod + reduced.moves.back()[0]};
  Problem folded{.play = problem.play, .options = problem.options, .deadline = Deadline()};
  for (const Position& position : problem.positions)
    folded.positions.push_back({with_options.fold(mpz_class(position[0] / scale))});
  Answer answer = solve_by_table({reduced, problem.play.misere}, folded, TableMethod::kFill);
  for (std::size_t i = 0; answer.after && i < folded.positions.size(); ++i) {
    mpz_class& heap = (*answer.after)[i][0];
    heap = problem.positions[i][0] - (folded.positions[i][0] - heap) * scale;
  }
  answer.report = followed_by(found.report, answer.report);
  return answer;
}

}  // namespace nimbit::solver
