#include "host/jobs/table_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/games/periodicity/cells.hpp"
#include "host/games/rules/notation.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr std::array<std::string_view, 3> kMethodNames{"auto", "blocks", "fill"};

TableView view_of(const GameTable& job, const AnyGame& game) {
  if (game.dimensions() > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions()),
                  "use solve");
  }
  TableView view(parse_long_box(job.size.value_or(""), game.dimensions(), longest_side()));
  view.rename_axes(game.entries);
  if (job.slice) view.slice(*job.slice);
  if (job.window) view.window(*job.window);
  if (job.every && job.line) throw Refusal("`line` has a step of its own", "leave out `every`");
  if (job.every) view.every(*job.every);
  if (job.line) view.line(*job.line);
  return view;
}

}  // namespace

TableCall::TableCall(const GameTable& job, Call& call)
    : job_(job),
      call_(call),
      game_(call.parse(job.game)),
      request_{.game = game_, .grundy = job.grundy, .view = view_of(job, game_)} {
  request_.method =
      static_cast<TableMethod>(parse_choice(job.method.value_or("auto"), "`method`", kMethodNames));
  const double seconds = parse_seconds(job.budget.value_or("30"), "`budget`");
  request_.deadline = job.budget ? call.keep_budget(seconds) : call.deadline(seconds);
  if (job.genus)
    throw Refusal("a genus is no number", "leave out `genus`, or have the rows written");
  if (job.value && !job.grundy) throw Refusal("`value` picks a Grundy value", "add `grundy`");
  if (job.value) request_.value = parse_number(*job.value, "`value`");

  const RunOptions& run = call.options();
  // Where only a fill can serve, it is begun anyway, since a checkpoint keeps what it has done.
  if (job.budget && request_.method == TableMethod::kAuto && may_use_blocks(game_, run.backend))
    request_.most_fill_seconds = tuning::kHopelessFill * seconds * run.threads;
  if (request_.method != TableMethod::kBlocks || may_use_blocks(game_, run.backend)) return;
  if (may_use_blocks(game_, Backend::kCpu)) {
    throw Refusal(
        fmt::format("`backend` {} fills the table, and uses no blocks", name_of(run.backend)),
        "drop it, or `method`");
  }
  throw Refusal(fmt::format("blocks are for subtraction games of at most {} heaps and {} moves",
                            blocks::kMostHeaps, blocks::kMostMoves),
                "drop `method`");
}

TableRequest TableCall::request() const {
  call_.name_method("fill");  // blocks put their own name in their report
  TableRequest request = request_;
  request.options = {.run = call_.options(), .journal = call_.journal()};
  // A try of blocks shows no progress, so a dry run soon goes on to time the fill.
  if (call_.options().is_dry_run() && request.method == TableMethod::kAuto &&
      Selection::whole(request.view.long_box()).cells() <= kMostCells)
    request.deadline = request.deadline.with_work(1);
  const Journal* const journal = call_.journal();
  if (journal == nullptr || !journal->has_any()) return request;
  if (journal->has(periodic::kStreamState)) {
    request.method = TableMethod::kPeriod;
    return request;
  }
  const bool by_blocks = journal->has(blocks::kStreamState);
  request.method = by_blocks ? TableMethod::kBlocks : TableMethod::kFill;
  request.most_fill_seconds = Deadline::kNever;
  if (request_.method == TableMethod::kAuto
          ? by_blocks && !may_use_blocks(game_, request.options.run.backend)
          : request_.method != request.method) {
    call_.options().warn(
        fmt::format("the checkpoint was made with `method` {}, so the job goes on that way",
                    by_blocks ? "blocks" : "fill"));
  }
  return request;
}

Totals TableCall::totals() const {
  const auto [ones, sum, max, report] = totals_of(request());
  Totals totals{{{"cells", request_.view.selection().cells().get_str()},
                 {request_.value ? "with_value" : "p_positions", ones.get_str()}},
                report};
  totals.report.notes = game_.notes;
  if (shows_grundy()) {
    totals.fields.push_back({"grundy.sum", sum.get_str()});
    totals.fields.push_back({"grundy.max", max.get_str()});
  }
  return totals;
}

std::string TableCall::title_of(const std::string& shown) const {
  std::string title =
      fmt::format("{}{} of {}", game_.misere ? "Mis\u00E8re " : "", shown, job_.game.rules);
  if (job_.game.max_heap != 0)
    title += fmt::format(", counts of the heaps of 1 to {} beans", job_.game.max_heap);
  return title;
}

std::string TableCall::caption() const {
  std::vector<std::string> notes;
  if (job_.slice) notes.push_back(*job_.slice);
  if (job_.line) notes.push_back("along the line " + *job_.line);
  if (job_.every) notes.push_back("in steps of " + *job_.every);
  if (!job_.game.defeated.empty()) notes.push_back("defeated " + job_.game.defeated);
  return fmt::to_string(fmt::join(notes, "; "));
}

std::optional<TableFigure> TableCall::figure_for(const Destination& destination) const {
  const std::optional<u64>& value = request_.value;
  const std::string shown = value         ? fmt::format("Grundy value {}", *value)
                            : job_.grundy ? "Grundy values"
                                          : "P-positions";
  const auto style = destination.channel().figure(title_of(shown));
  if (!style) return std::nullopt;
  TableFigure figure{*style, {}};
  if (value)
    figure = {*style, {}, "other", std::to_string(*value), fmt::format("the value {}", *value)};
  const Selection cells = request_.view.selection();
  if (style->log && (cells.runs.size() > 1 || !shows_grundy()))
    throw Refusal("`log` scales a plot, and this table is a picture of its cells", "leave it out");
  figure.style.caption = caption();
  const std::vector<std::string>& names = request_.view.names();
  for (const auto& [step, count] : cells.runs) {
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(step) - step.begin());
    const mpz_class& first = cells.origin[axis];
    figure.axes.push_back(
        job_.line ? figure::Axis{"k", 0, count - 1, 1}
                  : figure::Axis{names[axis], first, first + (count - 1) * step[axis], step[axis]});
  }
  return figure;
}

}  // namespace nimbit
