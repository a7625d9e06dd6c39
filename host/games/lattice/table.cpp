#include "host/games/lattice/table.hpp"

#include <cmath>

#include "host/base/machine.hpp"
#include "host/games/lattice/polyhedron.hpp"
#include "host/io/checksum.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::lattice {
namespace {

constexpr double kTooMany = 0x1p62;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A slot has 16 bytes, a quarter are in use at worst, and growing holds two tables at once.
constexpr double kSparseBytes = 96;

// Bounds the entry x_axis over all play from `corner`. If no move raises the linear form u, and u
// >= e_axis, then x_axis <= u . corner. Linear programming finds the best such u.
mpz_class largest_entry(const FiniteRules& game, const Vec& corner, std::size_t axis) {
  if (std::ranges::all_of(game.moves, [&](const Vec& rule) { return rule[axis] >= 0; })) {
    return corner[axis];
  }
  Polyhedron forms = Polyhedron(game.dimensions).cut(at_least(game.dimensions, axis, 1));
  const auto is_signed = [](const Vec& rule) { return std::ranges::min(rule) < 0; };
  if (std::ranges::count_if(game.moves, is_signed) > tuning::kMostRulesForIsl) {
    // The game's weights are such a form too, though seldom the best.
    return HalfSpace{game.weights, 0}.before(widen(corner)).constant / game.weights[axis];
  }
  for (const Vec& rule : game.moves) {
    if (is_signed(rule)) forms = forms.cut({.form = rule, .constant = 0});
  }
  return forms.lower_bound(corner);
}

// Counts the positions that weigh no more than the corner, ignoring axes of size 1.
double count_lighter(const FiniteRules& game, const Vec& corner, const Vec& sizes) {
  constexpr i64 kHeaviestCounted = 1 << 16;
  const mpz_class weight = HalfSpace{game.weights, 0}.before(widen(corner)).constant;
  if (weight > kHeaviestCounted) return kInfinity;
  std::vector<double> up_to(weight.get_ui() + 1, 1);
  for (std::size_t axis = 0; axis < corner.size(); ++axis) {
    const auto step = static_cast<std::size_t>(game.weights[axis]);
    for (std::size_t i = step; sizes[axis] > 1 && i < up_to.size(); ++i)
      up_to[i] += up_to[i - step];
  }
  return up_to.back();
}

}  // namespace

Reach reach_from(const FiniteRules& game, const Vec& corner) {
  Reach reach{.layout = {.largest_value = game.moves.size()},
              .cells = kInfinity,
              .bytes = kInfinity,
              .seconds = kInfinity};
  general::Layout& layout = reach.layout;
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    const mpz_class size = largest_entry(game, corner, axis) + 1;
    if (size > kTooMany) return reach;
    layout.box.push_back(size.get_si());
  }
  const double box = volume(layout.box);
  if (box > kTooMany) return reach;
  reach.cells = std::min(box, count_lighter(game, corner, layout.box));
  layout.limits = layout.box;
  layout.is_dense = reach.cells * kSparseBytes >= layout.array_bytes();
  reach.bytes = layout.is_dense ? layout.array_bytes() : reach.cells * kSparseBytes;
  // Each move lowers the weight, so the weight bounds the path of a search.
  double weight = 0;
  for (std::size_t axis = 0; axis < corner.size(); ++axis) {
    weight += static_cast<double>(game.weights[axis]) * static_cast<double>(corner[axis]);
  }
  reach.bytes += 4 * std::min(reach.cells, weight);
  reach.seconds = reach.cells * static_cast<double>(game.moves.size() + 1) / 3e8;
  return reach;
}

CellStream table(const FiniteRules& game, const std::vector<u64>& sizes, const RunOptions& options,
                 Journal* journal) {
  if (game.dimensions > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions),
                  "use solve");
  }
  NIMBIT_ASSERT(sizes.size() == game.dimensions);
  if (game.play.grundy && !game.defeated.empty()) {
    throw Refusal("a defeated position has no Grundy value", "drop `grundy` or `defeated`");
  }
  const Reach reach = reach_from(game, corner_of({sizes.begin(), sizes.end()}));
  if (std::isinf(reach.bytes)) {
    throw Refusal("this table needs over 4 EiB of memory with all that its moves reach",
                  "make the box smaller");
  }
  require_memory(reach.bytes * (options.verify == Verify::kCross ? 2 : 1),
                 "this table, with all that its moves reach,", "make the box smaller");
  return general::stream_of({.rules = game,
                             .play = game.play,
                             .layout = reach.layout,
                             .shape = {.sizes = sizes,
                                       .axes = axis_names(sizes.size()),
                                       .grundy = game.play.grundy,
                                       .largest_value = game.largest_value()},
                             .options = options,
                             .journal = journal});
}

std::optional<Outcomes> fill_outcomes(const FiniteRules& game, const Vec& sizes, double most_bytes,
                                      const Deadline& deadline) {
  const Reach reach = reach_from(game, corner_of(sizes));
  if (reach.bytes + volume(sizes) > most_bytes) return std::nullopt;
  general::Evaluator evaluator(game, game.play, reach.layout);
  evaluator.fill(sizes, deadline);
  Outcomes table{sizes, {}};
  table.cells.reserve(static_cast<std::size_t>(volume(sizes)));
  for_each_cell(sizes,
                [&](const Vec& x) { table.cells.push_back(evaluator.outcome(x, deadline)); });
  return table;
}

std::string stored_name(const FiniteRules& game) {
  const auto join = [](const std::vector<Vec>& vectors) {
    std::string text;
    for (const Vec& vector : vectors) text += fmt::format("({})", fmt::join(vector, ","));
    return text;
  };
  const std::string name =
      join(game.moves) + (game.defeated.empty() ? "" : " without " + join(game.defeated));
  return fmt::format("{:.200} [{}]", name, Checksum::of(name));
}

}  // namespace nimbit::lattice
