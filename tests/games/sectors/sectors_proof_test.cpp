// The checker of sectors accepts nothing false. Descriptions are corrupted at random, and a table
// of the reference says which of them have become false.
#include <gmock/gmock.h>

#include <numeric>

#include "host/games/sectors/proof.hpp"
#include "host/games/sectors/search.hpp"
#include "tests/games/sectors/two_heaps.hpp"

namespace nimbit::test {
namespace {

using sectors::Description;
using sectors::Pattern;
using sectors::Strip;
using testing::HasSubstr;

// Each change keeps the description well formed if it can, so that the proof has to find the fault.
// Several of them hide it from the antidiagonals just outside the core.
class Corrupter {
 public:
  static constexpr int kKinds = 12;

  Corrupter(Random& random, FiniteRules& rules, Description& description)
      : random_(random),
        rules_(rules),
        description_(description),
        sector_(index_in(description.patterns)),
        strip_(index_in(description.strips)) {}

  void apply(int kind) {
    switch (kind) {
      case 0:
        return change_one(pattern().cells);
      case 1:
        return change_one(strip().cells);
      case 2:
        return change_in_coarser_lattice();
      case 3:
        return change_in_longer_period();
      case 4:
        return shift_pattern();
      case 5:
        return move_edges();
      case 6:
        return turn_ray();
      case 7:
        return reshape(strip(), draw(random_, 1, strip().repeat));
      case 8:
        return drop_sector();
      case 9:
        return add_sector();
      case 10:
        description_.core = draw(random_, 0, description_.core);
        return;
      default:
        rules_.play.misere = !rules_.play.misere;
    }
  }

 private:
  template <class Item>
  std::size_t index_in(const std::vector<Item>& items) {
    return random_.between(0, items.size() - 1);
  }

  Pattern& pattern() { return description_.patterns[sector_]; }
  Strip& strip() { return description_.strips[strip_]; }
  [[nodiscard]] bool is_axis() const { return strip_ % description_.patterns.size() == 0; }

  void change_one(std::vector<sectors::Value>& cells) {
    if (cells.empty()) return;
    sectors::Value& cell = cells[index_in(cells)];
    const auto largest = static_cast<i64>(rules_.largest_value());
    cell = static_cast<sectors::Value>((cell + draw(random_, 1, largest)) % (largest + 1));
  }

  // Fills the strip's cells with what the description says there now.
  void reshape(Strip shape, i64 repeat) {
    shape.repeat = repeat;
    shape.cells.assign(static_cast<std::size_t>((shape.high - shape.low) * repeat), 0);
    const i64 length = shape.wall.sum();
    for (i64 sum = 0; sum < repeat * length; ++sum) {
      const i64 last = sectors::divide_down(shape.high - 1 + shape.wall.y * sum, length);
      for (sectors::Point p{sum - last, last}; offset(shape.wall, p) >= shape.low; ++p.x, --p.y)
        shape.cells[shape.cell(p)] = description_.beside(strip_, p);
    }
    strip() = std::move(shape);
  }

  void repaint(sectors::Lattice lattice, sectors::Point shift) {
    Pattern painted{lattice, {}};
    for (sectors::Point p; p.y < lattice.height; ++p.y) {
      for (p.x = 0; p.x < lattice.width; ++p.x) painted.cells.push_back(pattern().at(p + shift));
    }
    pattern() = std::move(painted);
  }

  // The two strips beside the sector get periods in its lattice.
  void change_in_coarser_lattice() {
    const auto [width, shift, height] = pattern().lattice;
    const i64 factor = draw(random_, 2, 12);
    repaint({factor * width, factor * shift, factor * height}, {});
    for (const std::size_t side : {sector_, sector_ + 1}) {
      strip_ = side;
      reshape(strip(), factor * strip().repeat);
    }
    change_one(pattern().cells);
  }

  void change_in_longer_period() {
    move_edges();
    reshape(strip(), draw(random_, 2, 20) * strip().repeat);
    change_one(strip().cells);
  }

  void shift_pattern() { repaint(pattern().lattice, {draw(random_, 0, 9), draw(random_, 0, 9)}); }

  void move_edges() {
    Strip moved = strip();
    const i64 step = moved.wall.sum();
    if (moved.wall != sectors::kXAxis) moved.low += draw(random_, -step, step);
    if (moved.wall != sectors::kYAxis) moved.high += draw(random_, -step, step);
    if (moved.low <= moved.high) reshape(moved, moved.repeat);
  }

  // The period is either the shortest there is, or one that fits the lattices.
  void turn_ray() {
    if (is_axis()) return;
    const i64 factor = draw(random_, 1, 8);
    const sectors::Point near =
        factor * strip().wall + (random_.coin() ? sectors::kXAxis : sectors::kYAxis);
    const i64 common = std::gcd(near.x, near.y);
    const sectors::Point wall{near.x / common, near.y / common};
    const i64 fitting = std::lcm(description_.patterns[strip_ - 1].lattice.least_multiple(wall),
                                 description_.patterns[strip_].lattice.least_multiple(wall));
    const i64 middle = factor * strip().low / common;
    strip() = {wall, middle, middle, random_.coin() ? 1 : fitting};
  }

  void drop_sector() {
    if (is_axis()) return;
    const auto index = static_cast<std::ptrdiff_t>(strip_);
    description_.strips.erase(description_.strips.begin() + index);
    description_.patterns.erase(description_.patterns.begin() + index - draw(random_, 0, 1));
  }

  // Cuts a sector in two by an empty strip, which may be far from its wall.
  void add_sector() {
    auto& strips = description_.strips;
    const sectors::Point between = strips[sector_].wall + strips[sector_ + 1].wall;
    const i64 common = std::gcd(between.x, between.y);
    const sectors::Point wall{between.x / common, between.y / common};
    const i64 edge = draw(random_, -60, 60) * wall.sum();
    const auto index = static_cast<std::ptrdiff_t>(sector_);
    const Pattern copy = pattern();
    strips.insert(strips.begin() + index + 1,
                  {wall, edge, edge, copy.lattice.least_multiple(wall)});
    description_.patterns.insert(description_.patterns.begin() + index, copy);
  }

  Random& random_;
  FiniteRules& rules_;
  Description& description_;
  std::size_t sector_;
  std::size_t strip_;
};

bool is_small(const Description& description) {
  return description.core <= 60 && std::ranges::all_of(description.strips, [](const Strip& strip) {
           return strip.repeat * strip.wall.sum() <= 200;
         });
}

TEST(SectorChecker, RejectsEveryCorruptionThatIsFalse) {
  constexpr i64 kSide = 200;
  constexpr int kOfEachKind = 6;
  Random random;
  std::array<u64, Corrupter::kKinds> refuted{};
  u64 accepted = 0;
  for (u64 games = 0; games < rounds(150);) {
    const FiniteRules original = random_two_heaps(random, 4);
    const auto found = sectors::find_sectors(original, Deadline(), 0x1p22).proved;
    if (!found || !is_small(*found)) continue;
    ++games;
    FiniteRules other_play = original;
    other_play.play.misere = !original.play.misere;
    const std::array truths{TrueValues(original, kSide), TrueValues(other_play, kSide)};
    for (int turn = 0; turn < kOfEachKind * Corrupter::kKinds; ++turn) {
      const int kind = turn % Corrupter::kKinds;
      FiniteRules rules = original;
      Description changed = *found;
      Corrupter(random, rules, changed).apply(kind);
      bool holds = false;
      try {
        holds = !prove(rules, changed, Deadline()).failure;
      } catch (const Mismatch&) {
        continue;
      }
      const auto wrong =
          truths.at(rules.play.misere == original.play.misere ? 0 : 1).refute(changed);
      ASSERT_FALSE(holds && wrong)
          << name_of(rules) << ": kind " << kind << " is false at " << describe(*wrong);
      refuted.at(static_cast<std::size_t>(kind)) += wrong ? 1 : 0;
      accepted += holds ? 1 : 0;
    }
  }
  EXPECT_THAT(refuted, testing::Each(testing::Gt(5)));
  EXPECT_GT(accepted, 100);
}

// With the one move (1,1), a position is P if its smaller entry is even.
FiniteRules diagonal() { return {2, {{1, 1}}}; }

Description by_hand() {
  return {{{sectors::kXAxis, 0, 0, 1}, {{1, 1}, 0, 0, 2}, {sectors::kYAxis, 1, 1, 1}},
          {{{1, 0, 2}, {0, 1}}, {{2, 0, 1}, {0, 1}}},
          2};
}

TEST(SectorChecker, NamesWhatIsMalformed) {
  using Change = void (*)(Description&);
  constexpr i64 kHuge = std::numeric_limits<i64>::max();
  EXPECT_FALSE(prove(diagonal(), by_hand(), Deadline()).failure);
  for (const auto& [change, cause] : std::vector<std::pair<Change, const char*>>{
           {[](Description& d) { d = {}; }, "1 to 256 patterns"},
           {[](Description& d) { d.strips.pop_back(); }, "one strip more"},
           {[](Description& d) { d.core = -1; }, "the core"},
           {[](Description& d) { d.core = kHuge; }, "the core"},
           {[](Description& d) {
              d.strips[1].wall = {2, 2};
            },
            "coprime"},
           {[](Description& d) {
              d.strips[1].wall = {0, 0};
            },
            "coprime"},
           {[](Description& d) {
              d.strips[1].wall = {kHuge, 1};
            },
            "at most 2^18"},
           {[](Description& d) {
              d.strips[1].wall = {1, 0};
            },
            "must rise"},
           {[](Description& d) {
              d.strips[2].wall = {1, 2};
            },
            "the y-axis"},
           {[](Description& d) { d.strips[0].low = d.strips[0].high = 1; }, "the x-axis"},
           {[](Description& d) { d.strips[1].low = 1; }, "low <= high"},
           {[](Description& d) { d.strips[1].low = -kHuge; }, "within 2^30"},
           {[](Description& d) { d.strips[1].high = 1; }, "wrong number of cells"},
           {[](Description& d) { d.strips[1].high = 1 << 30; }, "at most 2^26 cells"},
           {[](Description& d) { d.strips[1].repeat = 0; }, "period"},
           {[](Description& d) { d.strips[1].repeat = kHuge; }, "period"},
           {[](Description& d) { d.patterns[0].lattice.width = 0; }, "a width"},
           {[](Description& d) { d.patterns[0].lattice.height = kHuge; }, "a height"},
           {[](Description& d) { d.patterns[0].lattice.shift = 1; }, "a shift"},
           {[](Description& d) { d.patterns[0].cells[0] = 2; }, "cannot have"},
           {[](Description& d) { d.patterns[0].cells[0] = sectors::kOffBoard; }, "cannot have"}}) {
    Description changed = by_hand();
    change(changed);
    EXPECT_THAT([&] { prove(diagonal(), changed, Deadline()); },
                testing::ThrowsMessage<Mismatch>(HasSubstr(cause)));
  }
}

TEST(SectorChecker, DoesNotBeginAProofThatIsTooLong) {
  Description changed = by_hand();
  changed.strips[0].repeat = changed.strips[2].repeat = 1 << 30;
  EXPECT_THAT([&] { prove(diagonal(), changed, Deadline()); },
              testing::ThrowsMessage<Undecided>(HasSubstr("the limit is 2^32")));
}

}  // namespace
}  // namespace nimbit::test
