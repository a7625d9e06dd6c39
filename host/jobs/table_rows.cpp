#include "host/jobs/table_rows.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "host/rows/collector.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

enum CellInput : u32 { kOutcomeInput, kGrundyInput, kFirstCoordinate };

// The Grundy value that a condition such as grundy==3 or outcome==1 requires, if it is one.
std::optional<u64> value_required_by(ExpressionView condition) {
  if (condition.size() == 1 && condition[0].name == "outcome") return 0;
  if (condition.size() != 3 || condition[2].operation != Operation::kEqual) return std::nullopt;
  const bool name_is_first = condition[0].operation == Operation::kName;
  const std::string& name = condition[name_is_first ? 0 : 1].name;
  const ExpressionNode& value = condition[name_is_first ? 1 : 0];
  if (value.operation != Operation::kNumber || !value.number.fits_ulong_p()) return std::nullopt;
  if (name == "grundy") return value.number.get_ui();
  return name == "outcome" && value.number == 1 ? std::optional<u64>(0) : std::nullopt;
}

}  // namespace

// Turns the cells into rows on all threads, and passes them to a collector.
class TableRows::Run {
 public:
  struct ReachedLimit : std::exception {};

  Run(const TableRows& rows, const RunOptions& options, RowCollector& collector)
      : rows_(rows), options_(options), collector_(collector) {}

  void take(const CellBlock& block) {
    take(block.count(), block.end(), [&](Window piece, InputColumns& inputs) {
      inputs.indices.resize(piece.count);
      std::iota(inputs.indices.begin(), inputs.indices.end(), block.first() + piece.first);
      std::vector<u64>& values = inputs.columns[rows_.needs_grundy_ ? kGrundyInput : kOutcomeInput];
      values.resize(piece.count);
      const u64 first = inputs.indices[0];
      for_each_value(
          block, first, first + piece.count,
          [first, out = values.data()](u64 cell, u32 value) { out[cell - first] = value; });
      if (!rows_.needs_grundy_ || !question_.reads(kOutcomeInput)) return;
      inputs.columns[kOutcomeInput].resize(piece.count);
      std::ranges::transform(values, inputs.columns[kOutcomeInput].begin(), std::logical_not());
    });
  }

  // All of these cells have this Grundy value. The stream has come as far as the cell `end`.
  void take(std::span<const u64> cells, u64 end, u64 value) {
    take(cells.size(), end, [&](Window piece, InputColumns& inputs) {
      const auto part = cells.subspan(piece.first, piece.count);
      inputs.indices.assign(part.begin(), part.end());
      inputs.columns[kOutcomeInput].assign(piece.count, value == 0 ? 1 : 0);
      inputs.columns[kGrundyInput].assign(piece.count, value);
    });
  }

 private:
  struct Work {
    InputColumns inputs;
    Rows rows;
  };

  // load(piece, inputs) lists some of the `count` cells, with their outcomes or Grundy values.
  // A stream that is at its end is left to finish, so that it makes its report.
  void take(u64 count, u64 end, const std::function<void(Window, InputColumns&)>& load) {
    // Each piece has groups of its own, and there should be many more cells than groups.
    const u64 piece_cells = rows_.tallying.tallies ? 1 << 15 : 1 << 13;
    const auto shape = PipelineShape::independent(divide_up(count, piece_cells), options_.threads);
    Relay links(shape.slots);
    Pipeline<RowChunk> pipeline(shape, [&, earlier = collector_.totals().count](const Task& task) {
      Relay::Leg link(links, task.index);
      auto& [inputs, rows] = work_[task.worker];
      u64 before = task.index * piece_cells;
      inputs.columns.resize(kFirstCoordinate + rows_.coordinates_.size());
      load({before, std::min(piece_cells, count - before)}, inputs);
      make_rows(inputs, rows);
      RowChunk chunk{.failure = std::exchange(inputs.failure, "")};
      if (!collector_.has_sink()) chunk.totals = RowTotals::of(rows, rows_.tallying);
      if (collector_.depends_on_earlier()) {
        before = link.await(0);
        collector_.pick(rows);
        link.publish(before + rows.keys.size());
      }
      collector_.prepare(rows, earlier + before, chunk);
      return chunk;
    });
    while (std::optional<RowChunk> chunk = pipeline.next()) {
      if (collector_.take(1, *chunk)) continue;
      if (end < rows_.keys.count) throw ReachedLimit();
      return;
    }
  }

  // The exact arithmetic repeats the last row, or with a full verification every row.
  void make_rows(InputColumns& inputs, Rows& rows) const {
    for (u32 axis = 0; axis < rows_.coordinates_.size(); ++axis) {
      if (question_.reads(kFirstCoordinate + axis))
        rows_.coordinates_[axis].of(inputs.indices, 0, inputs.columns[kFirstCoordinate + axis]);
    }
    ColumnAnswers(question_).make_rows(inputs, rows);
    if (options_.verify == Verify::kOff) return;
    const std::size_t count = inputs.indices.size();
    for (std::size_t i = options_.checks_all() ? 0 : minus_or_zero(count, 1); i < count; ++i) {
      const LongPoint position = rows_.cells_.position(inputs.indices[i]);
      const auto value_of = [&](u32 input) {
        return input < kFirstCoordinate ? inputs.columns[input][i]
                                        : position[input - kFirstCoordinate].get_ui();
      };
      question_.compare(rows, inputs.indices[i], question_.values_exactly(value_of));
    }
  }

  const TableRows& rows_;
  const RowQuestion& question_ = rows_.question_;
  const RunOptions& options_;
  RowCollector& collector_;
  std::vector<Work> work_{options_.threads};  // one for each worker
};

Interval TableRows::Coordinate::bounds() const {
  const u64 last = origin + step * (count - 1);
  return {.low = std::min(origin, last), .high = std::max(origin, last)};
}

// Between two divisions, the coordinate is constant, or rises by `step` with each cell.
void TableRows::Coordinate::of(std::span<const u64> cells, u64 first, std::vector<u64>& out) const {
  const u64 length = inner == 1 ? count : inner;
  const u64 slope = inner == 1 ? step : 0;
  out.resize(cells.size());
  for (std::size_t i = 0; i < cells.size();) {
    const u64 start = cells[i] - (cells[i] - first) % length;
    const u64 at_start = origin + step * ((start - first) / inner % count);
    for (; i < cells.size() && cells[i] - start < length; ++i)
      out[i] = at_start + slope * (cells[i] - start);
  }
}

TableRows::TableRows(const GameTable& job, const TableCall& table)
    : table_(table), cells_(table.view().selection()) {
  if (job.value || job.packed)
    throw Refusal("`value` and `packed` are for cells, and not for rows",
                  "leave them out; `where` grundy==V picks a value");
  if (job.question.count_at)
    throw Refusal("a table has no marks to count up to", "use `by` or `summary`");
  if (job.statistics && job.statistics->empty())
    throw Refusal("`stat` is empty", "name a statistic");
  noun = "list of cells";
  keys = {1, count_cells(short_sides(cells_.counts()))};
  has_gaps = job.question.where.has_value();
  tallying.tallies = job.question.histogram || job.question.by;
  find_coordinates();
  read_question(job);

  std::vector<Interval> inputs{{.low = 0, .high = 1}, {.low = 0, .high = kMaxU32}};
  for (const Coordinate& coordinate : coordinates_) inputs.push_back(coordinate.bounds());
  names = {"cell"};
  bounds = {{.low = 1, .high = keys.count}};
  for (const RowQuestion::Statistic& column : question_.columns) {
    names.push_back(column.asked.text());
    bounds.push_back(bounds_of(column.formula, inputs));
  }
  adds_coordinates_ =
      !std::ranges::equal(question_.columns, shown_, [&](const auto& column, const auto& shown) {
        return column.input >= u32{kFirstCoordinate} &&
               coordinates_[*column.input - kFirstCoordinate].name == shown.name;
      });
  if (cells_.runs.size() != 2 || shown_.size() != 2 || names.size() != 2) return;
  const auto axis_of = [](const Coordinate& along) {
    return figure::Axis{along.name, along.origin, to_long(along.bounds().high), along.step};
  };
  plane = {.axes = {axis_of(shown_[0]), axis_of(shown_[1])},
           .point_of = [](const RowView& rows, std::size_t row) {
             return std::array{rows[0].low[row], rows[1].low[row]};
           }};
}

void TableRows::find_coordinates() {
  if (std::ranges::max(table_.view().long_box()) > mpz_class(1) << 63)
    throw Refusal("the coordinates of rows are below 2^63", "move the `window`, or write cells");
  const std::vector<std::string>& all = table_.view().names();
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    Coordinate& found =
        coordinates_.emplace_back(Coordinate{all[axis], cells_.origin[axis].get_ui()});
    u64 inner = keys.count;
    for (const auto& [step, count] : cells_.runs) {
      inner /= count.get_ui();
      if (step[axis] == 0) continue;
      found.step = count == 1 ? 1 : static_cast<u64>(step[axis].get_si());
      found.inner = inner;
      found.count = count.get_ui();
      shown_.push_back(found);
    }
  }
}

void TableRows::read_question(const GameTable& job) {
  const auto input_of = [&](const std::string& name) -> u32 {
    if (name == "outcome") return kOutcomeInput;
    if (name == "grundy") return kGrundyInput;
    if (const auto axis = table_.view().axis_named(name))
      return kFirstCoordinate + static_cast<u32>(*axis);
    throw Refusal(
        fmt::format("{} is not a statistic of a table", in_quotes(name)),
        fmt::format("choose from {}, outcome and grundy", fmt::join(table_.view().names(), ", ")));
  };
  const Option& where = job.question.where;
  const RowExpression filter(where.value_or("1"), "`where`");
  for (const ExpressionView condition : filter.conditions()) {
    if (!value_) value_ = value_required_by(condition);
  }
  // By default a row has what its cell holds, unless the filter says what that is.
  std::string usual =
      job.grundy || filter.text().find("grundy") != std::string::npos ? "grundy" : "outcome";
  if (value_ && !job.grundy && !tallying.tallies) usual = fmt::to_string(fmt::join(axes(), ","));
  const Grouping grouping(job.question, job.statistics.value_or(job.question.by ? "count" : usual));
  aggregates = grouping.aggregates;
  question_.read(grouping.statistics, where, input_of, [&](ExpressionView condition) {
    return value_ && value_required_by(condition) == value_;
  });
  question_.place = [this](u64 cell) { return "at the position " + name_of_row(cell + 1); };
  if (job.grundy && !question_.reads(kGrundyInput))
    throw Refusal("none of these statistics depends on `grundy`", "name grundy in one");
  // The Grundy value 0 is that of the P-positions, unless the game has no Grundy values.
  needs_grundy_ = question_.reads(kGrundyInput) && (value_ != 0U || !job.game.defeated.empty());
}

RowSink TableRows::with_coordinates(const RowSink& sink) const {
  if (tallying.tallies) return sink;
  RowSink outer = sink;
  outer.shows_picked = false;
  outer.prepare = [this, &sink](const RowView& rows, u64 rows_before) {
    std::vector<std::vector<u64>> columns(adds_coordinates_ ? shown_.size() : 0);
    RowView all;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      shown_[i].of(rows[0].low, 1, columns[i]);
      all.push_back({.low = columns[i]});
    }
    all.insert(all.end(), rows.begin() + 1, rows.end());
    return sink.prepare(all, rows_before);
  };
  return outer;
}

RowResult TableRows::run(const RowOptions& options, const RowSink* sink) const {
  const RowSink outer = sink != nullptr ? with_coordinates(*sink) : RowSink();
  // The table keeps its own place in a checkpoint, so the collector counts pieces, and not cells.
  RowCollector collector({.keys = {0, kMaxU64},
                          .columns = question_.columns.size(),
                          .tallying = tallying,
                          .has_gaps = has_gaps,
                          .limit = options.limit},
                         sink != nullptr ? &outer : nullptr, options.journal, "rows");
  TableRequest request = table_.request();
  request.options = {.run = options.run, .journal = options.journal};
  request.grundy = needs_grundy_;
  if (needs_grundy_) request.value = value_;
  const TablePlan plan = plan_table(request);
  const CellStream cells = cells_of(request, plan);
  Run run(*this, options.run, collector);
  Report report;
  try {
    report = value_ ? for_each_one(cells, [&](auto ones, u64 end) { run.take(ones, end, *value_); })
                    : cells.run([&](const CellBlock& block) { run.take(block); });
    // A table without rows still has a header.
    RowChunk none;
    collector.take(1, none);
  } catch (const Run::ReachedLimit&) {
    report.remark = "the table was stopped at the limit";
    if (plan.method != TableMethod::kFill) report.method = plan.blocks ? "blocks" : "period";
  }
  report.notes = table_.game().notes;
  return {.totals = collector.totals(), .report = std::move(report)};
}

void TableRows::check(const RowFormat& format, Picker picker) const {
  if (format.format == Format::kPng)
    throw Refusal("rows cannot be written as png without axes", "add `axes`");
  const bool counts_up = shown_.size() == 1 && shown_[0].step == 1 && adds_coordinates_;
  if (format.format == Format::kBfile && !format.offset && !counts_up)
    throw Refusal("these rows do not begin with the indices of a b-file",
                  "number them with `offset` K, or use rows or csv");
  RowSource::check(format, picker);
}

RowResult TableRows::write(const RowOptions& options, const RowFormat& format,
                           Output& output) const {
  if (!has_gaps && !tallying.tallies && !options.picker)
    output.require_space(3 * static_cast<double>(std::min(keys.count, options.limit)));
  return RowSource::write(options, format, output);
}

std::string TableRows::name_of_row(u64 key) const {
  const std::string entries = join_digits(cells_.position(key - 1), ",");
  return coordinates_.size() == 1 ? entries : '(' + entries + ')';
}

std::vector<std::string> TableRows::axes() const {
  std::vector<std::string> all(shown_.size());
  std::ranges::transform(shown_, all.begin(), &Coordinate::name);
  return all;
}

std::vector<std::string> TableRows::fields() const {
  if (tallying.tallies) return RowSource::fields();
  std::vector<std::string> all = axes();
  if (adds_coordinates_) all.insert(all.end(), names.begin() + 1, names.end());
  return all;
}

std::vector<Interval> TableRows::field_bounds() const {
  if (tallying.tallies) return RowSource::field_bounds();
  std::vector<Interval> all(shown_.size());
  std::ranges::transform(shown_, all.begin(), &Coordinate::bounds);
  if (adds_coordinates_) all.insert(all.end(), bounds.begin() + 1, bounds.end());
  return all;
}

}  // namespace nimbit
