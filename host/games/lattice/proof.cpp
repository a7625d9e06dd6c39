#include "host/games/lattice/proof.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "host/base/errors.hpp"

namespace nimbit::lattice {
namespace {

constexpr double kMostCases = 0x1p34;  // this many take some minutes

void require(bool holds, const char* problem) {
  if (!holds) throw Mismatch(std::string("the strategy does not suit the game: ") + problem);
}

bool within(const Vec& x, std::size_t length, i64 least, std::size_t most) {
  return x.size() == length && std::ranges::all_of(x, [&](i64 entry) {
           return entry >= least && entry <= static_cast<i64>(most);
         });
}

// A position of a squarefree game is a sum of single heaps. By the Sprague-Grundy theorem, it is
// enough to check that each heap's value is the mex of the values of its options.
Proof prove_form(const FiniteRules& game, const NimValues& nim, const Deadline& /*deadline*/) {
  require(game.is_squarefree() && !game.play.misere && game.defeated.empty(),
          "values of heaps hold only for squarefree rules in normal play");
  require(within(nim.values, game.dimensions, 0, kMostRules), "it needs a value for each axis");
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    LongPoint heap(game.dimensions);
    heap[axis] = 1;
    std::set<i64> options;
    for (const LongPoint& option : game.options(heap)) options.insert(nim.grundy(option));
    const i64 value = nim.values[axis];
    if (options.contains(value) ||
        std::distance(options.begin(), options.lower_bound(value)) != value) {
      return {.failure = heap, .cases = axis + 1};
    }
  }
  return {.failure = std::nullopt, .cases = game.dimensions};
}

// Let r be the largest of 0 and the rules' entries g_i that is at most x_i. If x_i >= r + size,
// where size = threshold + period, then x and x - period e_i have the same moves, and they and
// their options fold to the same cells. So only the `size` entries from each r on need examining.
Vec entries_to_examine(const FiniteRules& game, std::size_t axis, i64 size) {
  constexpr std::size_t kMostEntries = 1 << 27;
  std::set<i64> starts{0};
  for (const Vec& rule : game.moves) starts.insert(std::max<i64>(rule[axis], 0));
  Vec entries;
  for (const i64 start : starts) {
    for (i64 entry = entries.empty() ? 0 : std::max(start, entries.back() + 1);
         entry < start + size; ++entry) {
      entries.push_back(entry);
    }
    if (entries.size() > kMostEntries) throw Undecided("its proof has too many cases");
  }
  return entries;
}

Proof prove_form(const FiniteRules& game, const Folding& folding, const Deadline& deadline) {
  require(within(folding.thresholds, game.dimensions, 0, kMostFoldedCells) &&
              within(folding.periods, game.dimensions, 1, kMostFoldedCells) &&
              volume(folding.sizes()) == static_cast<double>(folding.cells.size()),
          "it needs a threshold and a period for each axis, and a cell for each folded position");
  require(std::ranges::equal(folding.thresholds, game.past_defeated(), std::greater_equal{}),
          "its thresholds must pass the defeated positions");
  const Vec sizes = folding.sizes();
  const Vec strides = strides_of(sizes);
  std::vector<Kind> kinds;
  kinds.reserve(folding.cells.size());
  for (const Outcome cell : folding.cells)
    kinds.push_back(cell == Outcome::kP ? Kind::kP : Kind::kN);
  for (const Vec& x : game.defeated) kinds[cell_at(x, sizes)] = Kind::kOffBoard;
  std::vector<Vec> entries;
  Vec box;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    box.push_back(std::ssize(entries.emplace_back(entries_to_examine(game, axis, sizes[axis]))));
  if (volume(box) > kMostCases)
    throw Undecided(fmt::format("its proof has {:.2g} cases, and the limit is 2^34", volume(box)));
  const std::vector<SparseRule> rules = sparse_rules(game);
  Vec x(box.size());
  Vec folded(box.size());
  Vec place(box.size());  // for each axis, an index into `entries`
  const auto option = [&](i64 cell, const SparseRule& rule) {
    for (const auto [axis, amount] : rule) {
      if (x[axis] < amount) return Kind::kOffBoard;
      cell += (folding.fold(axis, x[axis] - amount) - folded[axis]) * strides[axis];
    }
    return kinds[static_cast<std::size_t>(cell)];
  };
  Proof proof;
  do {
    deadline.tick(rules.size() + 1);
    ++proof.cases;
    for (std::size_t axis = 0; axis < x.size(); ++axis) {
      x[axis] = entries[axis][static_cast<std::size_t>(place[axis])];
      folded[axis] = folding.fold(axis, x[axis]);
    }
    const u64 cell = cell_at(folded, sizes);
    if (kinds[cell] == Kind::kOffBoard) continue;
    bool is_p = !game.play.misere;
    for (const SparseRule& rule : rules) {
      const Kind kind = option(static_cast<i64>(cell), rule);
      if (kind != Kind::kOffBoard) is_p = kind == Kind::kN;
      if (kind == Kind::kP) break;
    }
    if (is_p != (kinds[cell] == Kind::kP)) return {widen(x), proof.cases};
  } while (advance(place, box));
  return proof;
}

// Points of a region that have no P-option under the rules tried so far.
struct OpenPart {
  Polyhedron points;
  bool has_option;
};

// Returns some points of the region whose outcome contradicts their options, if there are any.
std::optional<Polyhedron> refute(const FiniteRules& game, const Pieces& pieces, const Vec& residue,
                                 const Region& region, const Deadline& deadline) {
  const bool is_p = region.kind == Kind::kP;
  std::vector<OpenPart> open{{.points = region.points, .has_option = false}};
  for (const Vec& rule : game.moves) {
    const LongPoint offset = widen(minus(residue, rule));
    std::vector<OpenPart> next;
    for (const OpenPart& part : open) {
      const std::vector<Region> options = regions(game, pieces, part.points, offset, deadline);
      const auto winning = std::ranges::find(options, Kind::kP, &Region::kind);
      if (winning != options.end() && is_p) return winning->points;
      if (winning == options.end() && (part.has_option || !game.play.misere)) {
        next.push_back(part);
        continue;
      }
      for (const Region& option : options) {
        if (option.kind == Kind::kP) continue;
        next.push_back({option.points, part.has_option || option.kind == Kind::kN});
      }
    }
    open = std::move(next);
  }
  for (const OpenPart& part : open) {
    if (is_p != (part.has_option || !game.play.misere)) return part.points;
  }
  return std::nullopt;
}

// Returns a key that residues share if their proofs are the same: equal trees, and equal shifts.
Vec question(const FiniteRules& game, const Pieces& pieces, const Vec& residue) {
  Vec key{pieces.tree_of[cell_at(residue, pieces.periods)]};
  if (!game.defeated.empty()) key.insert(key.end(), residue.begin(), residue.end());
  for (const Vec& rule : game.moves) {
    const Pieces::Division division = pieces.divide(widen(minus(residue, rule)));
    key.push_back(static_cast<i64>(division.tree));
    for (const mpz_class& shift : division.y) key.push_back(shift.get_si());
  }
  return key;
}

Proof prove_form(const FiniteRules& game, const Pieces& pieces, const Deadline& deadline) {
  require(within(pieces.periods, game.dimensions, 1, kMostResidues) &&
              volume(pieces.periods) == static_cast<double>(pieces.tree_of.size()) &&
              !pieces.trees.empty() &&
              within(pieces.tree_of, pieces.tree_of.size(), 0, pieces.trees.size() - 1),
          "it needs a period for each axis, and a tree for each residue");
  for (const Tree& tree : pieces.trees) {
    require(!tree.empty(), "a tree is empty");
    for (std::size_t i = 0; i < tree.size(); ++i) {
      require(tree[i].is_leaf() || (tree[i].test.form.size() == game.dimensions &&
                                    tree[i].otherwise > i && tree[i].otherwise < tree.size()),
              "each test needs a coefficient for each axis, and two branches");
    }
  }
  constexpr std::size_t kMostRemembered = 1 << 24;
  const Polyhedron everywhere(game.dimensions);
  std::set<Vec> answered;
  Proof proof;
  Vec residue(game.dimensions);
  do {
    deadline.spend(kStepsForAPolyhedron);
    Vec key = question(game, pieces, residue);
    if (answered.contains(key)) continue;
    for (const Region& region : regions(game, pieces, everywhere, widen(residue), deadline)) {
      if (region.kind == Kind::kOffBoard) continue;
      ++proof.cases;
      const auto wrong = refute(game, pieces, residue, region, deadline);
      if (!wrong) continue;
      LongPoint x = wrong->least_point();
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] * pieces.periods[i] + residue[i];
      return {x, proof.cases};
    }
    if (answered.size() * key.size() < kMostRemembered) answered.insert(std::move(key));
  } while (advance(residue, pieces.periods));
  return proof;
}

// Keeps in `rest` the points that pass the test, and returns the others. None is the empty set.
std::optional<Polyhedron> peel(std::optional<Polyhedron>& rest, const HalfSpace& test) {
  if (!rest) return std::nullopt;
  Polyhedron others = rest->cut(test.opposite());
  if (others.is_empty()) return std::nullopt;
  Polyhedron passed = rest->cut(test);
  if (passed.is_empty()) return std::exchange(rest, std::nullopt);
  rest = std::move(passed);
  return others;
}

}  // namespace

std::vector<Region> regions(const FiniteRules& game, const Pieces& pieces, const Polyhedron& whole,
                            const LongPoint& offset, const Deadline& deadline) {
  const std::size_t dimensions = game.dimensions;
  const auto [shift, residue, tree_index] = pieces.divide(offset);
  std::vector<Region> found;
  std::optional<Polyhedron> rest = whole;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    if (shift[axis] >= 0) continue;
    if (const auto outside = peel(rest, at_least(dimensions, axis, -shift[axis]))) {
      found.push_back({*outside, Kind::kOffBoard});
    }
  }
  // Polyhedra on the board, each with the node of the tree that it has reached.
  std::vector<std::pair<Polyhedron, std::size_t>> open;
  if (rest) open.emplace_back(*rest, 0);
  for (const Vec& x : game.defeated) {
    const Pieces::Division hole = pieces.divide(widen(x));
    if (hole.residue != residue) continue;
    for (const auto& part : std::exchange(open, {})) {
      deadline.spend(kStepsForAPolyhedron);
      rest = part.first;
      for (std::size_t side = 0; side < 2 * dimensions; ++side) {
        const std::size_t axis = side / 2;
        const HalfSpace from = at_least(dimensions, axis, hole.y[axis] - shift[axis] + side % 2);
        if (const auto beside = peel(rest, side % 2 == 0 ? from : from.opposite())) {
          open.emplace_back(*beside, 0);
        }
      }
      if (rest) found.push_back({*rest, Kind::kOffBoard});
    }
  }
  while (!open.empty()) {
    deadline.spend(kStepsForAPolyhedron);
    rest = open.back().first;
    const std::size_t index = open.back().second;
    open.pop_back();
    const Node& node = pieces.trees[tree_index][index];
    if (node.is_leaf()) {
      found.push_back({*rest, node.is_p ? Kind::kP : Kind::kN});
      continue;
    }
    if (const auto others = peel(rest, node.test.before(shift))) {
      open.emplace_back(*others, node.otherwise);
    }
    if (rest) open.emplace_back(*rest, index + 1);
  }
  return found;
}

Proof prove(const FiniteRules& game, const Strategy& strategy, const Deadline& deadline) {
  Proof proof =
      std::visit([&](const auto& form) { return prove_form(game, form, deadline); }, strategy);
  for (const Vec& x : game.defeated) {
    if (!proof.failure && is_p_position(strategy, widen(x))) proof.failure = widen(x);
  }
  return proof;
}

}  // namespace nimbit::lattice
