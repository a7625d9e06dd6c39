#include "host/include/nimbit/star.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/cells/cut.hpp"
#include "host/cells/table_figure.hpp"
#include "host/cells/writers.hpp"
#include "host/games/periodicity/cells.hpp"
#include "host/games/periodicity/recognition.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/star.hpp"
#include "host/jobs/star_proof.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

using Say = std::function<void(const std::string& line)>;

// Reads the whole stream into memory.
Table gather(const CellStream& cells) {
  require_memory(sizeof(u32) * static_cast<double>(cells.shape.cells()), "this table",
                 "make the box smaller");
  Table table{cells.shape.sizes, {}};
  table.cells.reserve(cells.shape.cells());
  cells.run([&](const CellBlock& block) {
    for_each_value(block, block.first(), block.end(),
                   [&](u64 /*cell*/, u32 value) { table.cells.push_back(value); });
  });
  return table;
}

CellBlock as_one_block(const CellStream& cells) {
  CellBlock whole(0, cells.shape.cells(), 1);
  cells.run([&](const CellBlock& block) { whole.include(block); });
  return whole;
}

// The sets one after another, as a stream that they must outlive.
CellStream as_stream(const TableShape& shape, std::span<const CellBlock> sets) {
  return {shape, [shape, sets](const BlockSink& sink) {
            BlockBuilder builder(shape, sink);
            for (const CellBlock& set : sets) builder.append(set, 0, set.count());
            return Report{};
          }};
}

TableView view_of(const Star& job, std::size_t dimensions) {
  if (!job.size && !job.window)
    throw Refusal("a table of the sets needs a box", "give one with `size` or `window`");
  TableView view(job.size ? parse_long_box(*job.size, dimensions, longest_side())
                          : LongPoint(dimensions, longest_side()));
  if (job.window) view.window(*job.window);
  return view;
}

// Whether the game has just the limit's moves in the box. Most games differ from it near the
// origin.
bool is_limit_in(const LongPoint& box, const MoveSet& game, const periodic::Table& limit,
                 const Deadline& deadline) {
  if (!is_bounded(game) && periodic::is_recognised(game) &&
      periodic::moves_of(game, deadline) == limit)
    return true;
  LongPoint corner(box.size());
  for (u64 side = 16; corner != box; side *= 4) {
    for (std::size_t axis = 0; axis < box.size(); ++axis)
      corner[axis] = std::min<mpz_class>(box[axis], side);
    const std::vector<u64> sides = short_sides(corner);
    const CellList moves = list_moves(game, sides, false, {.deadline = deadline});
    const auto is_in_limit = [&](u64 cell) { return limit.at(position_of(cell, sides)) == 1; };
    if (!std::ranges::all_of(*moves, is_in_limit) ||
        tally(limit, Selection::whole(corner), 1, deadline).with_value != moves->size())
      return false;
  }
  return true;
}

// One call that makes the sets in a box or a window.
class StarCall {
 public:
  StarCall(const Star& job, Call& call)
      : job_(job),
        call_(call),
        game_(parse_game(job.rules)),
        view_(view_of(job, game_.dimensions)),
        steps_(steps_of(job)) {
    if (job.all_steps && game_.dimensions == kMaxDimensions)
      throw Refusal("`all-steps` adds an axis, and the limit is 8",
                    "write each iterate with `steps`");
    if (job.budget && job.size) call.keep_budget(budget_of(job));
  }

  [[nodiscard]] const MoveSet& game() const { return game_; }
  [[nodiscard]] const TableView& view() const { return view_; }
  [[nodiscard]] const Iterates& result() const { return result_; }

  void run(const Say& say) {
    if (!job_.size) return use_proved_sets(say);
    const mpz_class moves = job_.limit && prove_limit() ? count_proved() : fill_box(say);
    set_moves(moves);
    if (result_.steps) say(fmt::format("steps {}", *result_.steps));
    say("moves " + moves.get_str());
    say(fmt::format("settled_in_box {}", result_.settled_in_box));
    say(fmt::format("reflexive {}", result_.reflexive));
    say(result_.steps ? "# this holds for the box only: a larger one may take more steps"
                      : "# reflexive holds for the box only");
  }

  // The last set, or all sets with the step as the first axis. The stream refers to this object.
  [[nodiscard]] CellStream cells() const {
    TableShape shape = view_.shape(false, 1);
    if (!job_.all_steps && proved_) return stream_of(*proved_, call_.journal());
    if (job_.all_steps) {
      shape.sizes.insert(shape.sizes.begin(), sets_.size());
      shape.axes.insert(shape.axes.begin(), "step");
      if (!shape.origin.empty()) shape.origin.emplace(shape.origin.begin(), 0);
    }
    return as_stream(shape, sets_);
  }

  // Without a style, it draws a bare picture of all sets.
  void draw(std::optional<figure::Style> style, Output& output) const {
    const std::vector<u64> sizes = view_.shape(false, 1).sizes;
    if (!style) return output.write(draw_sets(sizes, sets_));
    style->caption = job_.all_steps  ? ""
                     : result_.steps ? fmt::format("step {}", steps_.value_or(*result_.steps))
                                     : "the limit";
    TableFigure figure{*std::move(style), {}, "no move", "move", "moves"};
    for (std::size_t axis = 0; const std::string& name : axis_names(sizes.size())) {
      const mpz_class first = view_.selection().origin[axis];
      figure.axes.push_back({name, first, first + sizes[axis++] - 1, 1});
    }
    if (job_.all_steps) return output.write(draw_iterates(sizes, sets_, figure));
    draw_table(cells(), figure, 1, output);
  }

 private:
  [[nodiscard]] CellStream stream_of(const periodic::Table& set, Journal* journal) const {
    return periodic::stream_of(set, view_.selection(), view_.shape(false, 1), call_.options(),
                               journal);
  }

  [[nodiscard]] mpz_class count_proved() const {
    return tally(proved_.value(), view_.selection(), 1, call_.options().deadline()).with_value;
  }

  void set_moves(const mpz_class& moves) {
    result_.moves = moves.fits_ulong_p() ? moves.get_ui() : kMaxU64;
    if (!moves.fits_ulong_p()) result_.more_moves = moves.get_str();
  }

  StarProof prove(const Deadline& deadline) {
    StarProof proof = prove_star(job_, game_, deadline, call_.options());
    if (!proof.shortfall.empty()) throw Undecided(proof.shortfall);
    proved_ = proof.sets->at(steps_.value_or(proof.steps.value_or(0)));
    result_ = {.steps = proof.steps,
               .settled_in_box = proof.proved,
               .reflexive = proof.reflexive.value_or(false),
               .report = proof.report};
    if (job_.limit) {
      result_.reflexive =
          is_limit_in(view_.long_box(), game_, *proved_, call_.options().deadline());
    }
    call_.name_method("period");
    return proof;
  }

  void use_proved_sets(const Say& say) {
    const StarProof proof = prove(call_.deadline(budget_of(job_)));
    for (const std::string text = to_string(proof); const auto line : split(text, "\n")) {
      if (!line.empty()) say(std::string(line));
    }
    set_moves(count_proved());
    if (!job_.all_steps) return;
    const u64 count = steps_.value_or(proof.steps.value()) + 1;
    require_memory(static_cast<double>(count) * (view_.selection().cells().get_d() / 8 + 1024),
                   "keeping every iterate", "make the window smaller");
    for (u64 step = 0; step < count; ++step)
      sets_.push_back(as_one_block(stream_of(proof.sets->at(step), nullptr)));
  }

  // Returns false if the box is to be filled instead. Where that can be done, the proof gets only a
  // small part of the work that it would take.
  bool prove_limit() {
    if (game_.dimensions > periodic::kMostHeaps) return false;
    const double cells =
        std::min<mpz_class>(Selection::whole(view_.long_box()).cells(), kMostCells).get_d();
    const Journal* const journal = call_.journal();
    const bool resumes = journal != nullptr && journal->has_any();
    if (resumes ? !journal->has(periodic::kStreamState) : insists_on_a_fill(call_.options()))
      return false;
    if (resumes || cells > tuning::kMostCellsForAFill) {
      prove(call_.deadline(budget_of(job_)));
      return true;
    }
    try {
      prove(call_.options().deadline().with_steps(tuning::kLimitProofStepsPerCell * cells));
    } catch (const Undecided&) {
      return false;
    }
    return true;
  }

  // Returns the number of moves.
  u64 fill_box(const Say& say) {
    const StarJob planned{.sizes = view_.box(),
                          .misere = job_.misere,
                          .limit = job_.limit,
                          .steps = steps_,
                          .keep_all = job_.all_steps};
    StarResult found = iterate_star(
        game_, planned, {.run = call_.options(), .journal = call_.journal()},
        [&](u64 step, u64 moves) { say(fmt::format("step {} moves {}", step, moves)); });
    result_ = {.steps = found.steps,
               .settled_in_box = found.settled,
               .reflexive = found.reflexive,
               .report = found.report};
    sets_ = std::move(found.sets);
    if (!job_.window) return found.moves;
    for (CellBlock& set : sets_)
      set = as_one_block(cut_out(view_, as_stream({planned.sizes, {}}, std::span(&set, 1))));
    return totals_of(sets_.back(), 0, sets_.back().end(), false).p_positions;
  }

  const Star& job_;
  Call& call_;
  MoveSet game_;
  TableView view_;
  std::optional<u64> steps_;
  Iterates result_;
  std::optional<periodic::Table> proved_;  // the last set, if it is known for all heaps
  std::vector<CellBlock> sets_;            // the cells of the view, unless `proved_` has them all
};

// None if the sets are not written.
std::optional<TableFormat> format_of(const Star& job, const TableView& view,
                                     const Destination::Channel& channel) {
  const auto chosen = channel.format();
  if (chosen == Format::kJson || (!chosen && !channel.options.output)) {
    if ((job.all_steps && job.size) || job.packed)
      throw Refusal("`all-steps` and `packed` are for tables", "add `output` FILE or `format`");
    if (job.size) return std::nullopt;
    if (chosen) throw Refusal("a proof holds for all heaps", "leave out `window`, or add `size`");
  }
  const std::size_t dimensions =
      view.dimensions() + (job.all_steps && !is_picture(chosen.value_or(Format::kRows)) ? 1 : 0);
  const TableFormat format{chosen.value_or(default_format(dimensions, false)), job.packed};
  if (job.all_steps && format.format == Format::kBfile)
    throw Refusal("a b-file holds one iterate", "leave out `all-steps`");
  if (is_picture(format.format) && dimensions > 2) {
    throw Refusal(fmt::format("{} shows one or two dimensions", name_of(format.format)),
                  "write positions, or draw them with table @FILE `slice`");
  }
  check_format(dimensions, false, format);
  periodic::require_readable(view.selection());
  return format;
}

}  // namespace

Iterates iterate(const Star& job, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    StarCall star(job, call);
    star.run(std::bind_front(&Call::tell, &call));
    Iterates iterates = star.result();
    iterates.sets = gather(star.cells());
    iterates.sets.report = iterates.report;
    return call.complete(std::move(iterates), star.game().notes);
  });
}

Report write(const Star& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    StarCall star(job, call);
    const std::optional<TableFormat> format = format_of(job, star.view(), destination.channel());
    const bool json = destination.channel().format() == Format::kJson;
    const auto style = destination.channel().figure(
        fmt::format("{} iterates of {}", job.misere ? "Mis\u00E8re star" : "Star", job.rules));
    if (style && style->log)
      throw Refusal("`log` scales a plot, and an iterate is a picture of its cells",
                    "leave it out");
    const Format written = format ? format->format : json ? Format::kJson : Format::kRows;
    std::vector<std::string> sides;
    for (const mpz_class& side : star.view().long_box()) sides.push_back(side.get_str());
    const Option size = job.size ? Option(fmt::to_string(fmt::join(sides, "x"))) : Option();
    Output& output = call.open(
        destination,
        LongJob{.words = options::words_of(job),
                .readings = {{"", stored_name(star.game())}, {"size", size}, {"budget", {}}},
                .recipe = {.rows = {written}},
                .resumable = !job.limit || call.options().backend != Backend::kReference,
                .has_shards = false});
    star.run([&](const std::string& line) {
      if (format || json) return call.tell(line);
      output.write(line + '\n');
    });
    const Report& report = star.result().report;
    if (json) {
      destination.write_json(to_json(star.result()), call.complete(report));
    } else if (style || (format && job.all_steps && format->format == Format::kPng)) {
      star.draw(style, output);
    } else if (format) {
      write_cells(star.cells(), *format, call.options().threads, output);
    }
    return call.finish(report, star.game().notes);
  });
}

}  // namespace nimbit
