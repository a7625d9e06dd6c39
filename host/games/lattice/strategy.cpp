#include "host/games/lattice/strategy.hpp"

#include "host/games/rules/periodicity.hpp"

#include <array>

namespace nimbit::lattice {

i64 NimValues::grundy(const LongPoint& x) const {
  i64 sum = 0;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    if (mpz_tstbit(x[axis].get_mpz_t(), 0) != 0) sum ^= values[axis];
  }
  return sum;
}

Vec Folding::sizes() const {
  Vec sums(periods.size());
  std::ranges::transform(thresholds, periods, sums.begin(), std::plus{});
  return sums;
}

Vec Folding::fold(const LongPoint& x) const {
  Vec folded;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    const Periodicity along{static_cast<u128>(periods[axis]), static_cast<u128>(thresholds[axis])};
    folded.push_back(static_cast<i64>(along.fold(x[axis])));
  }
  return folded;
}

Pieces::Division Pieces::divide(const LongPoint& x) const {
  Division division{.y = LongPoint(x.size()), .residue = {}, .tree = 0};
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    division.residue.push_back(static_cast<i64>(mpz_fdiv_q_ui(
        division.y[axis].get_mpz_t(), x[axis].get_mpz_t(), static_cast<u64>(periods[axis]))));
  }
  division.tree = static_cast<std::size_t>(tree_of[cell_at(division.residue, periods)]);
  return division;
}

const char* method_name(const Strategy& strategy) {
  return std::array{"squarefree", "periodic", "polyhedral"}.at(strategy.index());
}

std::optional<Folding> as_folding(const Strategy& strategy) {
  if (const auto* folding = std::get_if<Folding>(&strategy)) return *folding;
  const auto* nim = std::get_if<NimValues>(&strategy);
  if (nim == nullptr) return std::nullopt;
  const std::size_t axes = nim->values.size();
  Folding folding{.thresholds = Vec(axes), .periods = Vec(axes, 2), .cells = {}};
  for_each_cell(folding.periods,
                [&](const Vec& x) { folding.cells.push_back(p_if(nim->grundy(widen(x)) == 0)); });
  return folding;
}

bool is_p_position(const Strategy& strategy, const LongPoint& x) {
  if (const auto* nim = std::get_if<NimValues>(&strategy)) return nim->grundy(x) == 0;
  if (const auto* folding = std::get_if<Folding>(&strategy)) {
    return folding->cells[cell_at(folding->fold(x), folding->sizes())] == Outcome::kP;
  }
  const auto& pieces = std::get<Pieces>(strategy);
  const Pieces::Division division = pieces.divide(x);
  const Tree& tree = pieces.trees[division.tree];
  std::size_t node = 0;
  while (!tree[node].is_leaf()) {
    node = tree[node].test.holds(division.y) ? node + 1 : tree[node].otherwise;
  }
  return tree[node].is_p;
}

std::vector<std::vector<HalfSpace>> p_leaves(const Tree& tree) {
  std::vector<std::vector<HalfSpace>> leaves;
  std::vector<std::pair<std::size_t, std::vector<HalfSpace>>> open{{0, {}}};
  // Of two tests with the same form, only the tighter one is kept.
  const auto with = [](std::vector<HalfSpace> tests, HalfSpace test) {
    const auto same = std::ranges::find(tests, test.form, &HalfSpace::form);
    if (same == tests.end()) {
      tests.push_back(std::move(test));
    } else if (test.constant < same->constant) {
      same->constant = test.constant;
    }
    return tests;
  };
  while (!open.empty()) {
    auto [index, tests] = std::move(open.back());
    open.pop_back();
    const Node& node = tree[index];
    if (!node.is_leaf()) {
      open.emplace_back(node.otherwise, with(tests, node.test.opposite()));
      open.emplace_back(index + 1, with(tests, node.test));
    } else if (node.is_p) {
      leaves.push_back(std::move(tests));
    }
  }
  return leaves;
}

}  // namespace nimbit::lattice
