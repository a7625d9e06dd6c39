#include "host/jobs/table_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/cells/cut.hpp"
#include "host/cells/writers.hpp"
#include "host/games/rules/notation.hpp"

namespace nimbit {
namespace {

constexpr std::array<std::string_view, 3> kMethodNames{"auto", "blocks", "fill"};

// Blocks read every cell of a picture up to this size. A larger one takes about this long.
constexpr u64 kMostCellsDrawn = 1 << 26;
constexpr double kAveragingSeconds = 0.3;

// A fill is not begun if it is guessed to need this many times the budget.
constexpr double kHopelessFill = 4;
constexpr double kGraceSeconds = 0.1;

TableView view_of(const GameTable& job, const AnyGame& game) {
  if (game.dimensions() > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions()),
                  "use solve");
  }
  TableView view(parse_long_box(job.size.value_or(""), game.dimensions(), longest_side()));
  if (job.slice) view.slice(*job.slice);
  if (job.window) view.window(*job.window);
  if (job.every && job.line) throw Refusal("`line` has a step of its own", "leave out `every`");
  if (job.every) view.every(*job.every);
  if (job.line) view.line(*job.line);
  return view;
}

bool suits_blocks(const AnyGame& game) {
  const auto* moves = std::get_if<MoveSet>(&game.rules);
  return moves != nullptr && blocks::serve(*moves);
}

bool means_fill(Backend backend) {
  return backend == Backend::kCuda || backend == Backend::kReference;
}

}  // namespace

TableCall::TableCall(const GameTable& job, Call& call)
    : job_(job),
      call_(call),
      game_(call.parse(job.game)),
      view_(view_of(job, game_)),
      method_(
          static_cast<Method>(parse_choice(job.method.value_or("auto"), "`method`", kMethodNames))),
      deadline_(call.deadline(parse_seconds(job.budget.value_or("30"), "`budget`"))) {
  if (job.genus)
    throw Refusal("a genus is no number", "leave out `genus`, or have the rows written");
  if (job.value && !job.grundy) throw Refusal("`value` picks a Grundy value", "add `grundy`");
  if (job.value) value_ = parse_number(*job.value, "`value`");
  // Blocks that run out of time say how far they came, so they get a moment to do so.
  if (job.budget) call.give_up_after(deadline_.seconds() + kGraceSeconds);
  if (method_ != Method::kBlocks) return;
  if (!suits_blocks(game_)) {
    throw Refusal(fmt::format("blocks are for subtraction games of at most {} heaps and {} moves",
                              blocks::kMostHeaps, blocks::kMostMoves),
                  "drop `method`");
  }
  if (const Backend backend = call.options().backend; means_fill(backend)) {
    throw Refusal(fmt::format("`backend` {} fills the table, and uses no blocks", name_of(backend)),
                  "drop it, or `method`");
  }
}

void TableCall::follow_checkpoint() {
  const Journal* const journal = call_.journal();
  if (journal == nullptr || !journal->has_any()) return;
  const bool by_blocks = journal->has(blocks::kStreamState);
  if (by_blocks ? !may_use_blocks() : method_ == Method::kBlocks) {
    call_.options().warn(
        fmt::format("the checkpoint was made with `method` {}, so the job goes on that way",
                    by_blocks ? "blocks" : "fill"));
  }
  method_ = by_blocks ? Method::kBlocks : Method::kFill;
}

bool TableCall::may_use_blocks() const {
  if (method_ != Method::kAuto) return method_ == Method::kBlocks;
  return suits_blocks(game_) && !means_fill(call_.options().backend);
}

BlockRequest TableCall::request(bool needs_cells, double reading_seconds) const {
  return {std::get<MoveSet>(game_.rules),
          view_.long_box(),
          {job_.grundy, game_.misere},
          call_.options(),
          needs_cells,
          reading_seconds};
}

// The tree is not saved. A resumed job grows it again, which takes no longer than the budget.
bool TableCall::grow_blocks(BlockRequest request, const UseBlocks& use) {
  return save_on_stop(call_.journal(), request.options.stop, [&](const std::stop_token& stop) {
    request.options.stop = stop;
    return grow_blocks_until(Deadline(deadline_.seconds() - deadline_.seconds_spent(), stop),
                             request, use);
  });
}

bool TableCall::grow_blocks_until(const Deadline& deadline, const BlockRequest& request,
                                  const UseBlocks& use) {
  const double fill_seconds = method_ == Method::kBlocks ? 0 : guess_fill_seconds(request);
  const bool cannot_fill = std::isinf(fill_seconds);
  const bool hopeless = job_.budget && fill_seconds > kHopelessFill * deadline_.seconds();
  if (method_ == Method::kAuto && !cannot_fill && !hopeless) {
    blocks_ = try_blocks_briefly(request, deadline, use);
    return blocks_ != nullptr;
  }
  try {
    blocks_ = insist_on_blocks(request, deadline, use);
    return true;
  } catch (const Undecided& error) {
    if (method_ == Method::kBlocks) throw;
    throw Undecided(error.what(),
                    cannot_fill
                        ? "the box is too big for a fill"
                        : fmt::format("a fill would take about {:.1g} seconds", fill_seconds));
  }
}

// `ones` counts the P-positions, or the cells that `value` marks.
Totals TableCall::totals(const mpz_class& ones, const mpz_class& sum, u64 max,
                         Report report) const {
  Totals totals{{{"cells", view_.selection().cells().get_str()},
                 {value_ ? "with_value" : "p_positions", ones.get_str()}},
                std::move(report)};
  totals.report.notes = game_.notes;
  if (shows_grundy()) {
    totals.fields.push_back({"grundy.sum", sum.get_str()});
    totals.fields.push_back({"grundy.max", std::to_string(max)});
  }
  return totals;
}

std::optional<Totals> TableCall::count_by_blocks() {
  const Selection cells = view_.selection();
  blocks::Histogram counts;
  const bool done = grow_blocks(
      request(cells.counts() != view_.long_box() || value_, blocks::Table::seconds_to_count(cells)),
      [&](const blocks::Table& table, const Deadline& limits) {
        counts = table.count(cells, limits);
      });
  if (!done) return std::nullopt;
  mpz_class sum;
  u64 max = 0;
  for (u64 value = 0; value < counts.size(); ++value) {
    sum += value * counts[value];
    if (counts[value] > 0) max = value;
  }
  const u64 wanted = value_.value_or(0);
  return totals(wanted < counts.size() ? counts[wanted] : 0, sum, max, blocks_->report());
}

std::optional<CellStream> TableCall::cells_by_blocks(const RunOptions& options) {
  TableShape shape = view_.shape(job_.grundy, 1);
  const Selection cells = view_.selection();
  BlockRequest wanted = request(true, blocks::Table::seconds_to_read(cells));
  wanted.options = options;
  if (!grow_blocks(wanted, [](const auto&, const auto&) {})) return std::nullopt;
  shape.largest_value = blocks_->rules().largest_value();
  return marked(blocks_->stream(cells, shape, call_.journal()));
}

bool TableCall::is_too_large_to_read() const { return view_.selection().cells() > kMostCellsDrawn; }

std::optional<std::pair<std::string, Report>> TableCall::draw_by_blocks(
    const std::optional<TableFigure>& figure) {
  std::optional<PixelMeans> means;
  const auto average = [&](const blocks::Table& table, const Deadline& limits) {
    std::vector<float> weights;
    for (u64 value = 0; value <= table.rules().largest_value(); ++value)
      weights.push_back(
          static_cast<float>(shows_grundy() ? value : u64{value == value_.value_or(0)}));
    means = table.average(view_.selection(), weights, limits);
  };
  if (!grow_blocks(request(true, kAveragingSeconds), average)) return std::nullopt;
  Report report = blocks_->report();
  if (means.value().sampling_error) report.notes.push_back(describe_sampling(*means));
  return {{figure ? draw_means(means.value(), shows_grundy(), *figure)
                  : draw_means(means.value(), shows_grundy()),
           report}};
}

std::optional<TableFigure> TableCall::figure_for(const Destination& destination) const {
  const std::string shown = value_        ? fmt::format("Grundy value {}", *value_)
                            : job_.grundy ? "Grundy values"
                                          : "P-positions";
  std::string title =
      fmt::format("{}{} of {}", game_.misere ? "Mis\u00E8re " : "", shown, job_.game.rules);
  if (job_.game.max_heap != 0)
    title += fmt::format(", counts of the heaps of 1 to {} beans", job_.game.max_heap);
  const auto style = destination.channel().figure(std::move(title));
  if (!style) return std::nullopt;
  TableFigure figure{*style, {}};
  if (value_)
    figure = {*style, {}, "other", std::to_string(*value_), fmt::format("the value {}", *value_)};
  const Selection cells = view_.selection();
  if (style->log && (cells.runs.size() > 1 || !shows_grundy()))
    throw Refusal("`log` scales a plot, and this table is a picture of its cells", "leave it out");
  std::vector<std::string> notes;
  if (job_.slice) notes.push_back(*job_.slice);
  if (job_.line) notes.push_back("along the line " + *job_.line);
  if (job_.every) notes.push_back("in steps of " + *job_.every);
  if (!job_.game.defeated.empty()) notes.push_back("defeated " + job_.game.defeated);
  figure.style.caption = fmt::to_string(fmt::join(notes, "; "));
  const std::vector<std::string> names = axis_names(cells.origin.size());
  for (const auto& [step, count] : cells.runs) {
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(step) - step.begin());
    const mpz_class& first = cells.origin[axis];
    figure.axes.push_back(
        job_.line ? figure::Axis{"k", 0, count - 1, 1}
                  : figure::Axis{names[axis], first, first + (count - 1) * step[axis], step[axis]});
  }
  return figure;
}

CellStream TableCall::marked(const CellStream& cells) const {
  return value_ ? mark_value(cells, *value_) : cells;
}

CellStream TableCall::cells_by_fill(const TableOptions& options) const {
  call_.name_method("fill");
  return marked(cut_out(view_, game_.table(view_.box(), job_.grundy, options)));
}

Totals TableCall::count_by_fill(const TableOptions& options) const {
  const auto [found, report] = summarise_cells(cells_by_fill(options));
  return totals(found.p_positions, found.sum, found.max, report);
}

}  // namespace nimbit
