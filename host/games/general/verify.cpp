#include "host/games/general/verify.hpp"

#include <cmath>
#include <random>
#include <set>

#include "host/games/general/compiled_option.hpp"
#include "host/reference/lattice.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::general {
namespace {

using reference::RuleGame;

// The reference's *effort* is counted in its looks at a move of a lattice game.
constexpr double kEffortInASecond = 2e7;
constexpr double kEffortOfAMember = 25;
constexpr u64 kLeastSamples = 512;

RuleGame::Function function_of(const Expression& expression, const PositionRule::Option& option) {
  return [expression, option](const Vec& inputs) -> std::optional<i64> {
    const Arithmetic arithmetic{
        .value_of = [&](const std::string& name) { return inputs[option.input_of(name)]; }};
    const bool is_fraction = expression.back().operation == Operation::kDivide;
    try {
      mpz_class value = evaluate(is_fraction ? operands(expression).first : expression, arithmetic);
      if (is_fraction) {
        const mpz_class divisor = evaluate(operands(expression).second, arithmetic);
        if (divisor == 0 || value % divisor != 0) return std::nullopt;
        value /= divisor;
      }
      return value.fits_slong_p() ? value.get_si() : sgn(value) * FiniteRules::kCap;
    } catch (const BadExpression&) {
      // The evaluator has refused the rule, unless the member fails to exist for another reason.
      return std::nullopt;
    }
  };
}

// What the reference says of a position.
struct Judge {
  std::function<std::optional<u32>(const Vec&)> cell;     // as it follows from the options
  std::function<std::vector<Vec>(const Vec&)> followers;  // where a sample may go on
  std::function<double(const Vec&)> effort;
  double first_effort;  // for all positions from the first on, before any sample
  double sample_effort;
};

Judge judge_of(const FiniteRules& game, const Evaluator& evaluator, const RunOptions& /*options*/) {
  const auto rules = std::make_shared<const reference::LatticeGame>(
      game.moves, game.defeated, evaluator.play().misere, evaluator.play().grundy);
  const auto each = static_cast<double>(game.moves.size() + 1);
  const double whole = each * static_cast<double>(evaluator.count_known());
  return {.cell =
              [rules, &evaluator](const Vec& x) {
                return rules->from_options(x, std::bind_front(&Evaluator::known, &evaluator));
              },
          .followers = [rules](const Vec& x) { return rules->options(x); },
          .effort = [each](const Vec&) { return each; },
          .first_effort = whole <= tuning::kOptionsAlwaysChecked ? whole : 0,
          .sample_effort = std::max(kLeastSamples * each, whole / tuning::kSweptForEachSampled)};
}

Judge judge_of(const PositionRule& rule, const Evaluator& evaluator, const RunOptions& options) {
  const auto rules = std::make_shared<const RuleGame>(reference_game(rule, evaluator.play()));
  const auto effort = [rules](const Vec& x) {
    double all = 0;
    for (const RuleGame::Family& family : rules->families)
      all += kEffortOfAMember * volume(family.lasts(x));
    return all;
  };
  const auto seen =
      static_cast<double>(std::max(evaluator.options_seen(), evaluator.count_known()));
  return {.cell =
              [rules, &evaluator](const Vec& x) {
                return rules->from_options(x, std::bind_front(&Evaluator::known, &evaluator));
              },
          .followers = [](const Vec&) { return std::vector<Vec>(); },
          .effort = effort,
          .first_effort =
              tuning::kOptionsAlwaysChecked / 2.0 + kEffortInASecond * options.whole_check_seconds,
          .sample_effort =
              tuning::kOptionsAlwaysChecked / 2.0 + 4 * seen / tuning::kSweptForEachSampled};
}

}  // namespace

RuleGame reference_game(const PositionRule& rule, Play play, i64 least_last) {
  RuleGame game{.misere = play.misere, .grundy = play.grundy};
  for (const PositionRule::Option& option : rule.options) {
    RuleGame::Family& family = game.families.emplace_back();
    for (const OptionPart& part : option.parts) {
      family.parts.push_back({.is_nim_heap = part.is_nim_heap});
      for (const Expression& entry : part.entries)
        family.parts.back().entries.push_back(function_of(entry, option));
    }
    if (!option.condition.empty()) family.condition = function_of(option.condition, option);
    for (std::size_t i = 0; rule.dimensions + i < option.inputs.size(); ++i)
      family.firsts.push_back(static_cast<i64>(option.starts.at(i)));
    family.lasts = [compiled = CompiledOption(option, rule.dimensions), least_last](const Vec& x) {
      Region region = compiled.all_members(x, x);
      const double members = compiled.is_family() ? compiled.tighten(region) : 0;
      if (std::isinf(members)) compiled.refuse_unbounded(region);
      Vec lasts;
      for (const Interval range : std::span(region).subspan(x.size())) {
        const i128 last = members > 0 ? 2 * range.high : 0;
        lasts.push_back(static_cast<i64>(std::clamp<i128>(last, least_last, FiniteRules::kCap)));
      }
      return lasts;
    };
  }
  return game;
}

u64 verify_cells(const Rules& rules, const Evaluator& evaluator, const Vec& sizes,
                 const RunOptions& options) {
  if (options.verify == Verify::kOff && !options.checks_all()) return 0;
  const Judge judge =
      std::visit([&](const auto& game) { return judge_of(game, evaluator, options); }, rules);
  u64 verified = 0;
  double effort_left = options.checks_all() ? HUGE_VAL : judge.first_effort;
  // Returns false if the effort that is left does not cover the position.
  const auto check = [&](const Vec& x) {
    check_not_stopped(options.stop);
    const auto found = evaluator.known(x);
    if (!found) return true;
    const double effort = judge.effort(x);
    if (effort > effort_left) return false;
    effort_left -= effort;
    if (const auto expected = judge.cell(x); found != expected) {
      throw Mismatch(
          fmt::format("position {}: the table has {}, and by the reference its options give {}",
                      describe(x), *found, expected ? std::to_string(*expected) : "no value"));
    }
    ++verified;
    return true;
  };
  if (evaluator.store().for_each_known(check)) return verified;

  // Bugs are likeliest at and beyond the faces of the box, so each sample follows a few moves.
  std::mt19937_64 random(options.seed);
  std::set<Vec> sampled;
  effort_left = judge.sample_effort;
  for (u64 misses = 0; misses < kLeastSamples + verified;) {
    Vec x;
    for (const i64 size : sizes) {
      const u64 place = random() % 4;
      const auto anywhere = static_cast<i64>(random() % static_cast<u64>(size));
      x.push_back(place == 0 ? 0 : place == 1 ? size - 1 : anywhere);
    }
    const u64 before = verified;
    for (int move = 0; move < 4; ++move) {
      if (sampled.insert(x).second && !check(x) && verified > 0) return verified;
      const std::vector<Vec> next = judge.followers(x);
      if (next.empty()) break;
      x = next[random() % next.size()];
    }
    misses += verified == before ? 1 : 0;
  }
  return verified;
}

}  // namespace nimbit::general
