// Guesses a polyhedral strategy. For each residue modulo the periods, it grows a decision tree that
// classifies the table's cells without error, always taking the cut of best Gini purity. A cut far
// from the origin may fit the table and be wrong beyond it, so near cuts are tried first.
#include <array>
#include <map>

#include "host/games/lattice/guess.hpp"

namespace nimbit::lattice {
namespace {

struct Sample {
  std::array<u16, kMostDimensions> y;
  bool is_p;
};

// The tests form . y >= bound that a tree may use, for each bound from `least` to `most`.
struct Cuts {
  const Vec* form;
  SparseRule terms;
  i64 least = 1;
  i64 most = 0;

  [[nodiscard]] i64 at(const Sample& sample) const {
    i64 sum = 0;
    for (const auto [axis, coefficient] : terms) sum += coefficient * sample.y[axis];
    return sum;
  }
};

struct Count {
  double all = 0;
  double p = 0;

  // The Gini purity, without the terms that are the same for every cut.
  [[nodiscard]] double purity() const { return p * p / all; }
};

// Grows a tree whose cuts all meet the box from the origin to `radius`.
class TreeFit {
 public:
  TreeFit(const std::vector<Vec>& forms, const Vec& radius, const Deadline& deadline)
      : deadline_(deadline) {
    for (const Vec& form : forms) {
      Cuts& cuts = cuts_.emplace_back(Cuts{&form, {}});
      for (std::size_t axis = 0; axis < form.size(); ++axis) {
        if (form[axis] == 0) continue;
        cuts.terms.push_back({axis, form[axis]});
        (form[axis] < 0 ? cuts.least : cuts.most) += form[axis] * radius[axis];
      }
    }
  }

  // Appends the subtree for these samples, which it reorders. Returns false if none fits.
  bool grow(std::span<Sample> samples, Tree& tree) {
    deadline_.tick(samples.size() * cuts_.size() + 1);
    const Count total{static_cast<double>(samples.size()),
                      static_cast<double>(std::ranges::count(samples, true, &Sample::is_p))};
    if (tree.size() >= kMostNodes) return false;
    if (total.p == 0 || total.p == total.all) {
      tree.push_back({.test = {}, .is_p = total.p > 0});
      return true;
    }
    Choice best;
    for (const Cuts& cuts : cuts_) consider(cuts, samples, total, best);
    if (best.cuts == nullptr) return false;
    const std::size_t node = tree.size();
    tree.push_back({.test = {.form = *best.cuts->form, .constant = -best.bound}});
    const auto passes = [&](const Sample& sample) { return best.cuts->at(sample) >= best.bound; };
    const std::span<Sample> failed(std::partition(samples.begin(), samples.end(), passes),
                                   samples.end());
    if (!grow(samples.first(samples.size() - failed.size()), tree)) return false;
    tree[node].otherwise = tree.size();
    return grow(failed, tree);
  }

 private:
  struct Choice {
    const Cuts* cuts = nullptr;
    i64 bound = 0;
    double purity = 0;
  };

  // Updates `best`. In a tie the earlier form wins, and then the bound nearer to 0.
  void consider(const Cuts& cuts, std::span<const Sample> samples, Count total, Choice& best) {
    constexpr double kRounding = 1e-7;
    counts_.assign(static_cast<std::size_t>(cuts.most - cuts.least + 2), {});
    for (const Sample& sample : samples) {
      const i64 value = std::clamp(cuts.at(sample), cuts.least - 1, cuts.most);
      Count& count = counts_[static_cast<std::size_t>(value - cuts.least + 1)];
      count.all += 1;
      count.p += sample.is_p ? 1 : 0;
    }
    Count below;
    for (i64 bound = cuts.least; bound <= cuts.most; ++bound) {
      const Count& count = counts_[static_cast<std::size_t>(bound - cuts.least)];
      below = {below.all + count.all, below.p + count.p};
      if (below.all == 0 || below.all == total.all) continue;
      const double purity =
          below.purity() + Count{total.all - below.all, total.p - below.p}.purity();
      const bool nearer = best.cuts == &cuts && std::abs(bound) < std::abs(best.bound);
      if (purity > best.purity + (nearer ? -kRounding : kRounding)) best = {&cuts, bound, purity};
    }
  }

  const Deadline& deadline_;
  std::vector<Cuts> cuts_;
  std::vector<Count> counts_;
};

std::optional<Tree> fit_tree(const Outcomes& table, const Layout& layout, const Vec& residue,
                             const Deadline& deadline) {
  constexpr i64 kLongestSide = 1 << 10;  // more samples would only slow the fit
  const std::size_t dimensions = residue.size();
  Vec sides;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    sides.push_back(
        std::min(kLongestSide, (table.sizes[axis] - residue[axis] - 1) / layout.periods[axis] + 1));
  }
  std::vector<Sample> samples;
  Vec x(dimensions);
  for_each_cell(sides, [&](const Vec& y) {
    Sample& sample = samples.emplace_back();
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      sample.y[axis] = static_cast<u16>(y[axis]);
      x[axis] = layout.periods[axis] * y[axis] + residue[axis];
    }
    sample.is_p = table.cells[cell_at(x, table.sizes)] == Outcome::kP;
  });
  for (i64 side = 2; side <= std::ranges::max(sides); side *= 2) {
    Vec radius;
    for (const i64 longest : sides) radius.push_back(std::min(side, longest / 2));
    Tree tree;
    if (TreeFit(layout.forms, radius, deadline).grow(samples, tree)) return tree;
  }
  return std::nullopt;
}

Vec flatten(const Tree& tree) {
  Vec numbers;
  for (const Node& node : tree) {
    numbers.push_back(node.is_leaf() ? (node.is_p ? 1 : 0) : 2);
    numbers.insert(numbers.end(), node.test.form.begin(), node.test.form.end());
    numbers.push_back(node.test.constant.get_si());
  }
  return numbers;
}

}  // namespace

std::optional<Pieces> fit_pieces(const Outcomes& table, const Layout& layout,
                                 const Deadline& deadline) {
  Pieces pieces{layout.periods, {}, {}};
  std::map<Vec, i64> numbers;
  Vec residue(layout.periods.size());
  do {
    auto tree = fit_tree(table, layout, residue, deadline);
    if (!tree) return std::nullopt;
    const auto [entry, is_new] = numbers.emplace(flatten(*tree), std::ssize(pieces.trees));
    if (is_new) pieces.trees.push_back(*std::move(tree));
    pieces.tree_of.push_back(entry->second);
  } while (advance(residue, layout.periods));
  return pieces;
}

}  // namespace nimbit::lattice
