#include "host/games/subtraction/blocks/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "host/games/rules/claims.hpp"
#include "host/games/subtraction/blocks/cursor.hpp"

namespace nimbit::blocks {
namespace {

// How many options the reference looks at, or how many heights value_at() descends, in about a
// millisecond.
constexpr u64 kSampleWork = 1 << 16;

void require(bool holds, std::string_view problem) {
  if (!holds) throw Mismatch(fmt::format("in the tree of blocks, {}", problem));
}

void compare(const LongPoint& position, u32 found, std::string_view authority, u32 expected) {
  if (found == expected) return;
  throw Mismatch(fmt::format("position ({}): the blocks have the value {}, and {} has {}",
                             describe_long(position, ","), found, authority, expected));
}

std::span<const Value> face_of(const Tree& tree, std::size_t axis, Id face) {
  const std::size_t size = tree.leaf().face_places(axis).size();
  return std::span(tree.parts().faces[axis]).subspan(face * size, size);
}

void check_root(const Tree& tree) {
  require(tree.block(tree.root()).height == tree.height(), "the root has the wrong size");
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    Id face = tree.block(tree.root()).in[axis];
    for (u32 height = tree.height(); height > 0; --height) {
      if (tree.axis_at(height) == axis) continue;
      const Pair pair = tree.parts().pairs.at(face);
      require(pair[0] == pair[1], "the root does not start at the edge of the board");
      face = pair[0];
    }
    for (const Value value : face_of(tree, axis, face))
      require(value == tree.leaf().off_board(), "the root does not start at the edge of the board");
  }
}

void check_join(const Tree& tree, const Block& block) {
  const Block& lower = tree.parts().blocks.at(block.halves[0]);
  const Block& upper = tree.parts().blocks.at(block.halves[1]);
  bool fits = lower.height + 1 == block.height && upper.height == lower.height;
  for (std::size_t axis = 0; fits && axis < kMostHeaps; ++axis) {
    fits =
        axis == tree.axis_at(block.height)
            ? block.in[axis] == lower.in[axis] && lower.out[axis] == upper.in[axis] &&
                  upper.out[axis] == block.out[axis]
            : tree.parts().pairs.at(block.in[axis]) == Pair{lower.in[axis], upper.in[axis]} &&
                  tree.parts().pairs.at(block.out[axis]) == Pair{lower.out[axis], upper.out[axis]};
  }
  require(fits, "the halves of a block do not fit together");
}

void check_leaf(const Tree& tree, Id id, const reference::SubtractionGame& game) {
  const bool grundy = game.grundy();
  std::vector<u32> options;
  constexpr Value kUnknown = std::numeric_limits<Value>::max();
  const Leaf& leaf = tree.leaf();
  std::vector<Value> values(leaf.place_count(), kUnknown);
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    const Value* face = face_of(tree, axis, tree.block(id).in[axis]).data();
    for (const u32 place : leaf.face_places(axis)) values[place] = *face++;
  }
  const Value* cell = tree.cells(id);
  for (const u32 place : leaf.cell_places()) {
    options.clear();
    for (const Vec& move : tree.rules().moves) {
      const Value option = values.at(place - leaf.distance(move));
      require(option != kUnknown, "the faces of a leaf lack a cell that a move reaches");
      if (option != tree.leaf().off_board()) options.push_back(value_to_cell(option, grundy));
    }
    values[place] = *cell++;
    require(values[place] == cell_to_value(game.value(options), grundy),
            "a cell of a leaf does not follow from its options");
  }
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    Vec side(kMostHeaps);
    side[axis] = static_cast<i64>(leaf.sides()[axis]);
    const Value* face = face_of(tree, axis, tree.block(id).out[axis]).data();
    for (const u32 place : leaf.face_places(axis))
      require(*face++ == values.at(place + leaf.distance(side)), "a leaf gives a wrong face");
  }
}

// Returns how many were checked. The leaves come in a random order, so that any prefix is a sample.
u64 check_leaves(const Tree& tree, std::vector<Id> leaves, const RunOptions& options,
                 std::mt19937_64& random) {
  std::ranges::shuffle(leaves, random);
  const u64 sample = std::max({8 * kSampleWork / tree.leaf().work(), leaves.size() / 32, u64{1}});
  const Deadline deadline = options.deadline(
      options.verify == Verify::kFull ? Deadline::kNever : options.whole_check_seconds);
  const reference::SubtractionGame game = reference_game(tree.rules(), {});
  u64 checked = 0;
  for (; checked < leaves.size() && (deadline.seconds_left() > 0 || checked < sample); ++checked)
    check_leaf(tree, leaves[checked], game);
  return checked;
}

void check_corner(const Tree& tree) {
  const FiniteRules& rules = tree.rules();
  std::vector<u64> sizes(rules.dimensions, 1);
  const u64 most_cells = kSampleWork / (tree.height() / 4 + rules.moves.size() + 8);
  for (std::size_t turn = 0; u64{2} << turn <= most_cells; ++turn) {
    const std::size_t axis = turn % rules.dimensions;
    if (sizes[axis] < tree.side(tree.height(), axis) / 2 + 1) sizes[axis] *= 2;
  }
  const auto claim = [&](const Vec& x) { return value_at(tree, widen(x)); };
  compare_with_table(rules, {sizes.begin(), sizes.end()}, claim, "the blocks", Deadline());
}

void check_edges(const Tree& tree, std::mt19937_64& random) {
  const FiniteRules& rules = tree.rules();
  const u64 probes = kSampleWork / ((tree.height() + 64) * (rules.moves.size() + 1)) + 4;
  const reference::SubtractionGame game = reference_game(rules, {});
  for (u64 probe = 0; tree.height() > 0 && probe < probes; ++probe) {
    LongPoint position;
    for (std::size_t axis = 0; axis < rules.dimensions; ++axis)
      position.push_back(random_below(tree.side(tree.height(), axis), random));
    // The cell moves to the first layer of the upper half of its block of some height.
    const auto height = static_cast<u32>(random() % tree.height() + 1);
    const std::size_t across = tree.axis_at(height);
    position[across] +=
        tree.side(height - 1, across) - position[across] % tree.side(height, across);
    std::vector<u32> options;
    for (const LongPoint& option : rules.options(position))
      options.push_back(value_to_cell(value_at(tree, option), rules.play.grundy));
    compare(position, value_at(tree, position), "the rule",
            cell_to_value(game.value(options), rules.play.grundy));
  }
}

void compare(const Histogram& found, const Histogram& expected, std::string_view method) {
  for (std::size_t value = 0; value < found.size(); ++value) {
    if (found[value] == expected.at(value)) continue;
    throw Mismatch(fmt::format("the blocks have {} cells of value {}, but {} when counted {}",
                               describe_long(found[value]), value, describe_long(expected[value]),
                               method));
  }
}

}  // namespace

u64 check_tree(const Tree& tree, const RunOptions& options) {
  check_root(tree);
  const std::vector<Block>& blocks = tree.parts().blocks;
  std::vector<Id> leaves;
  for (Id id = 0; id < blocks.size(); ++id) {
    if (blocks[id].height == 0) {
      leaves.push_back(id);
    } else {
      check_join(tree, blocks[id]);
    }
  }
  std::mt19937_64 random(options.seed);
  const u64 joins = blocks.size() - leaves.size();
  const u64 checked = joins + check_leaves(tree, std::move(leaves), options, random);
  check_corner(tree);
  check_edges(tree, random);
  return checked;
}

Value value_at(const Tree& tree, const LongPoint& position) {
  std::array<mpz_class, kMostHeaps> leaves;
  Entries offsets{};
  for (std::size_t axis = 0; axis < position.size(); ++axis) {
    offsets[axis] = mpz_fdiv_q_ui(leaves[axis].get_mpz_t(), position[axis].get_mpz_t(),
                                  tree.leaf().sides()[axis]);
  }
  Id block = tree.root();
  for (u32 height = tree.height(); height > 0; --height) {
    const std::size_t axis = tree.axis_at(height);
    const int half = mpz_tstbit(leaves[axis].get_mpz_t(), tree.doublings(height - 1, axis));
    block = tree.block(block).halves[static_cast<std::size_t>(half)];
  }
  return tree.cells(block)[tree.leaf().cell_at(offsets)];
}

void check_values(const Tree& tree, const Selection& cells, u64 first,
                  std::span<const Value> values, double seconds, u64 seed) {
  const auto check = [&](u64 place) {
    const LongPoint position = cells.position(first + place);
    compare(position, values[place], "a second reading", value_at(tree, position));
  };
  const Stopwatch stopwatch;
  u64 checked = 0;
  while (checked < values.size() && stopwatch.seconds() < seconds) check(checked++);
  if (checked == values.size()) return;
  std::mt19937_64 random(seed + first);
  check(values.size() - 1);
  for (u64 sample = 16 + values.size() / (64 * (tree.height() + 64)); sample > 0; --sample)
    check(random() % values.size());
}

void check_histogram(const Tree& tree, const Selection& cells, const Histogram& histogram,
                     const Deadline& deadline, u64 seed) {
  if (std::accumulate(histogram.begin(), histogram.end(), mpz_class()) != cells.cells())
    throw Mismatch("the counts of the values in the blocks do not add up to the number of cells");
  std::mt19937_64 random(seed);

  const LongPoint counts = cells.counts();
  const auto longest = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
  if (counts[longest] > 1) {
    const mpz_class cut = 1 + random_below(counts[longest] - 1, random);
    std::array<Selection, 2> parts{cells, cells};
    parts[0].narrow(longest, 0, cut);
    parts[1].narrow(longest, cut, counts[longest] - cut);
    Histogram sum = count_by_regions(tree, parts[0], deadline);
    std::ranges::transform(sum, count_by_regions(tree, parts[1], deadline), sum.begin(),
                           [](const auto& a, const auto& b) -> mpz_class { return a + b; });
    compare(histogram, sum, "in two parts");
  }

  Selection small = cells;
  for (std::size_t run = 0; run < counts.size(); ++run) {
    const mpz_class count = std::min<mpz_class>(counts[run], 13 - 3 * counts.size());
    small.narrow(run, random_below(counts[run] - count + 1, random), count);
  }
  Histogram one_by_one(histogram.size());
  for (u64 cell = 0; cell < small.cells(); ++cell)
    ++one_by_one.at(value_at(tree, small.position(cell)));
  compare(count_by_regions(tree, small, deadline), one_by_one, "one by one");
}

void check_mean(double mean, const Histogram& histogram, std::span<const float> weights) {
  constexpr double kRounding = 1e-9;
  const mpz_class cells = std::accumulate(histogram.begin(), histogram.end(), mpz_class());
  double expected = 0;
  for (std::size_t value = 0; value < histogram.size(); ++value)
    expected += static_cast<double>(weights[value]) * mpq_class(histogram[value], cells).get_d();
  if (std::abs(mean - expected) <= kRounding * static_cast<double>(histogram.size())) return;
  throw Mismatch(
      fmt::format("the picture's cells have the mean {}, and by the totals {}", mean, expected));
}

}  // namespace nimbit::blocks
