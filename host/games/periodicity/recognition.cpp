#include "host/games/periodicity/recognition.hpp"

#include <numeric>

#include "kernels/rows/cpu/evaluator.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit::periodic {
namespace {

constexpr i128 kHuge = i128{1} << 62;

// Makes `known` hold for one more set. A number that would pass kHuge stays there.
void include(Periodicity& known, i128 preperiod, i128 period) {
  const auto capped = [](i128 number) { return static_cast<u64>(std::min(number, kHuge)); };
  const u64 other = capped(std::max<i128>(period, 1));
  known.preperiod = std::max<u128>(known.preperiod, capped(preperiod));
  known.period =
      capped(static_cast<i128>(known.period) * (other / std::gcd(low_word(known.period), other)));
}

// Goes through a family's formulas, and raises a start and a period of the variable until each part
// of them is linear on every residue class from that start on.
class LinearParts {
 public:
  explicit LinearParts(const GeneralFamily& family) : family_(family), start_(family.starts[0]) {}

  // Returns false unless the family's moves are plainly eventually periodic.
  bool add_to(Periodicity& known) {
    if (family_.variables.size() != 1) return false;
    const Formula& entry = family_.entries[0];
    Lines holds;
    Lines moves;
    if (!follow(entry.steps) || !follow(family_.condition.steps) ||
        !measure(family_.condition.steps, holds))
      return false;
    pass_zeros(holds);
    if (!measure(family_.condition.steps, holds) || !measure(entry.steps, moves)) return false;
    const Interval early{.low = family_.starts[0], .high = start_ + period_};
    include(known, std::max<i128>(bounds_of(entry, std::array{early}).high, 0) + 1, 1);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (holds[i].first != 0) include(known, 0, moves[i].rise);
    }
    return true;
  }

 private:
  // A part's values on one residue class: the first from the start on, and the rise in a period.
  struct Line {
    i128 first;
    i128 rise;
  };
  using Lines = std::vector<Line>;

  // Returns false if a value is missing or huge.
  bool measure(FormulaView part, Lines& lines) {
    constexpr i128 kLongestPeriod = 1 << 20;
    if (period_ > kLongestPeriod || start_ > kHuge) return false;
    const auto count = static_cast<std::size_t>(period_);
    const cpu::Values& values =
        evaluator_.run(part, 2 * count, [&](u32 /*input*/, cpu::RowList rows, cpu::Values& out) {
          out.generate(rows.size(), [&](std::size_t i) { return start_ + rows[i]; });
        });
    lines.clear();
    for (std::size_t i = 0; i < count; ++i) {
      const auto [least, most] = std::minmax({values[i], values[count + i]});
      if (least < -kHuge || most > kHuge) return false;
      lines.push_back({.first = values[i], .rise = values[count + i] - values[i]});
    }
    return true;
  }

  // Raises the start until no line changes its sign.
  void pass_zeros(const Lines& lines) {
    i128 periods = 0;
    for (const auto& [first, rise] : lines) {
      if (rise != 0 && (rise > 0 ? first <= 0 : first >= 0))
        periods = std::max(periods, 1 - first / rise);
    }
    start_ += periods * period_;
  }

  bool follow(FormulaView part) {
    std::vector<Lines> operands(operands_of(part.back().operation));
    for (u32 i = 0; i < operands.size(); ++i) {
      if (!follow(operand_of(part, i))) return false;
    }
    for (u32 i = 0; i < operands.size(); ++i) {
      if (!measure(operand_of(part, i), operands[i])) return false;
    }
    // Any function of periodic operands is periodic.
    return std::ranges::none_of(operands, rises) ||
           stays_linear(part.back().operation, operands.front(), operands.back());
  }

  static bool rises(const Lines& lines) {
    return std::ranges::any_of(lines, [](const Line& line) { return line.rise != 0; });
  }

  // Makes the result of an operation linear, or returns false. It takes the first operand
  // and the last.
  bool stays_linear(Operation operation, Lines a, const Lines& b) {
    using enum Operation;
    const auto is_among = [&](std::initializer_list<Operation> operations) {
      return std::ranges::count(operations, operation) > 0;
    };
    if (is_among({kAdd, kSubtract, kNegate})) return true;
    if (operation == kMultiply) return !rises(a) || !rises(b);
    if (is_among({kDivide, kFloorDivide, kModulo, kGcd}) && !rises(b)) {
      // The dividend has to rise by a multiple of the divisor.
      Periodicity turns;
      for (std::size_t i = 0; i < a.size(); ++i) {
        if (b[i].first == 0) return false;
        include(turns, 0,
                static_cast<i128>(size_of(b[i].first)) / common_divisor(a[i].rise, b[i].first));
      }
      period_ *= static_cast<i128>(turns.period);
      return true;
    }
    if (is_among({kEqual, kUnequal, kLess, kAtMost, kGreater, kAtLeast, kMin, kMax})) {
      for (std::size_t i = 0; i < a.size(); ++i)
        a[i] = {.first = a[i].first - b[i].first, .rise = a[i].rise - b[i].rise};
    } else if (is_among({kAbs, kSign, kNot, kAnd, kOr, kIf})) {
      a.insert(a.end(), b.begin(), b.end());
    } else {
      return false;
    }
    pass_zeros(a);
    return true;
  }

  const GeneralFamily& family_;
  i128 start_;
  i128 period_ = 1;
  cpu::Evaluator evaluator_;
};

// A preperiod and a period of the moves, though perhaps not the least.
std::optional<Periodicity> periodicity_by_form(const MoveSet& game) {
  if (game.dimensions != 1 || game.primes || game.unlisted) return std::nullopt;
  Periodicity known;
  if (!game.moves.empty()) include(known, i128{game.moves.back()[0]} + 1, 1);
  for (const Family& family : game.families) {
    const Polynomial& entry = family.entries[0];
    if (entry.size() != 2 || family.divisor != 1) return std::nullopt;
    include(known, i128{entry[0]} + 1, entry[1]);
  }
  for (const GeneralFamily& family : game.general) {
    if (const auto box = family.box_of_all_moves()) {
      include(known, box->front(), 1);
    } else if (!LinearParts(family).add_to(known)) {
      return std::nullopt;
    }
  }
  return known;
}

}  // namespace

bool is_recognised(const MoveSet& game) { return periodicity_by_form(game).has_value(); }

Table moves_of(const MoveSet& game, const Deadline& deadline) {
  const Periodicity known = periodicity_by_form(game).value();
  // The moves of a second period test the reasoning above.
  require_room(static_cast<double>(known.preperiod + 2 * known.period));
  const u64 length = low_word(known.preperiod + 2 * known.period);
  deadline.tick(length);
  const CellList moves = list_moves(game, {length}, false, {.deadline = deadline});
  Table set{{known}, std::vector<u32>(length)};
  for (const u64 move : *moves) set.values[move] = 1;
  if (members_below(set, length) != *moves)
    throw Mismatch("the moves do not have the period that follows from their rules");
  set.axes[0] = least_periodicity(set.values, known);
  set.values.resize(set.side());
  return set;
}

}  // namespace nimbit::periodic
