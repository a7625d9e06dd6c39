#include "host/orbit/reference_rows.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_plan.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {
namespace {

// Thrown if the sums of a row cannot be had.
class Unknown : public std::exception {};

// What the reference knows of one row. The last two are found when they are first needed.
struct Facts {
  u64 key;
  u64 argument;
  u64 modulus;
  std::optional<reference::Orbit> orbit{};
  std::optional<reference::Sums> sums{};
};

reference::Ratio ratio_of(Base base) { return {base.numerator, base.denominator}; }

i128 reference_value(Stat stat, Base base, const Facts& facts) {
  const reference::Orbit orbit = facts.orbit.value_or(reference::Orbit{});
  switch (stat.kind) {
    case StatKind::kModulus:
      return facts.modulus;
    case StatKind::kPhi:
      return orbit.phi;
    case StatKind::kLambda:
      return reference::carmichael(facts.modulus);
    case StatKind::kOmega:
      return std::ssize(reference::prime_factors(facts.modulus));
    case StatKind::kRoot:
      return reference::least_root(facts.modulus);
    case StatKind::kFull:
      return reference::is_full(facts.argument) ? 1 : 0;
    case StatKind::kPrime:
      return reference::is_prime(facts.modulus) ? 1 : 0;
    case StatKind::kOrder:
      return orbit.order;
    case StatKind::kPeriod:
      return orbit.period;
    case StatKind::kSign:
      return orbit.sign;
    case StatKind::kIndex:
      return orbit.order == 0 ? 0 : orbit.phi / orbit.order;
    case StatKind::kCycle:
      return orbit.cycle;
    case StatKind::kCosets:
      return reference::count_cosets(ratio_of(base), facts.modulus);
    case StatKind::kArgument:
      return facts.argument;
    case StatKind::kSteps:
      return orbit.steps;
    case StatKind::kCoaches:
      return orbit.coaches;
    case StatKind::kSum:
      return static_cast<i128>(facts.sums.value().sum);
    case StatKind::kGo:
      return static_cast<i128>(facts.sums.value().go);
    case StatKind::kTerm:
    case StatKind::kFormula:
      break;
  }
  return reference::term(facts.argument, stat.index);
}

bool reference_selects(Moduli moduli, const Facts& facts) {
  if (moduli.selection == Subset::kAll) return true;
  if (moduli.selection == Subset::kFull) return reference::is_full(facts.argument);
  return reference::is_prime(facts.modulus) &&
         (moduli.selection == Subset::kPrimes ||
          reference::describe_powers(ratio_of(moduli.base), facts.modulus).order ==
              facts.modulus - 1);
}

class RowBuilder {
 public:
  RowBuilder(const SweepJob& job, const FindSums& find_sums)
      : job_(job), find_sums_(find_sums), asked_(job.moduli) {
    for (const Formula& formula : job.query.formulas) formulas_.emplace_back(formula.text, "");
    if (job.query.asked_filter.empty()) return;
    filter_.emplace(job.query.asked_filter, "");
    asked_.selection = job.query.asked_selection;
  }

  // Throws BadExpression, with the expression in its message, or Unknown.
  void add(u64 key, Rows& out) {
    const u64 argument = job_.argument(key);
    Facts facts{key, argument, asked_.of_orbits ? argument + (argument - 1) : argument};
    if (!reference_selects(asked_, facts) || !passes(facts)) return;
    values_.clear();
    for (const Stat stat : job_.stats)
      values_.push_back(stat.kind == StatKind::kFormula ? value_of(formulas_[stat.index], facts)
                                                        : value_of(stat, facts));
    out.keys.push_back(key);
    job_.fit_columns(out);
    for (std::size_t s = 0; s < values_.size(); ++s)
      out.columns[s].set(out.keys.size() - 1, values_[s]);
  }

 private:
  // The conditions that narrow the selection count as the first, so no other can fail outside it.
  bool passes(Facts& facts) const {
    try {
      return !filter_ || value_of(*filter_, facts) != 0;
    } catch (const BadExpression&) {
      if (reference_selects(job_.moduli, facts)) throw;
      return false;
    }
  }

  i128 value_of(Stat stat, Facts& facts) const {
    if (!facts.orbit && (stat.needs_order() || stat.kind == StatKind::kPhi)) {
      facts.orbit =
          asked_.of_orbits
              ? reference::describe(facts.argument)
              : reference::Orbit{reference::describe_powers(ratio_of(asked_.base), facts.modulus),
                                 0, 0};
    }
    if (!facts.sums && stat.needs_sum()) {
      facts.sums =
          find_sums_ ? find_sums_(facts.key, facts.orbit.value()) : reference::sums(facts.argument);
      if (!facts.sums) throw Unknown();
    }
    return reference_value(stat, asked_.base, facts);
  }

  i128 value_of(const RowExpression& expression, Facts& facts) const {
    try {
      return to_wide(evaluate(expression.nodes(), row_arithmetic([&](const std::string& name) {
                                return to_long(value_of(parse_stat(name, true), facts));
                              })));
    } catch (const BadExpression& error) {
      throw BadExpression(in_quotes(expression.text()) + ' ' + error.what());
    }
  }

  const SweepJob& job_;
  const FindSums& find_sums_;
  Moduli asked_;
  std::vector<RowExpression> formulas_;
  std::optional<RowExpression> filter_;
  std::vector<i128> values_;
};

}  // namespace

RowFailure reference_rows(const SweepJob& job, Window window, Rows& out, const FindSums& find_sums,
                          u64 plain_keys) {
  RowBuilder builder(job, find_sums);
  out = {};
  job.fit_columns(out);
  const auto after = [&](u64 key) {
    return key - window.first + 1 < plain_keys ? key + 1 : job.plan.next(key);
  };
  for (u64 key = window.first; window.holds(key); key = after(key)) {
    try {
      builder.add(key, out);
    } catch (const BadExpression& error) {
      return {key, fmt::format("at {}, {}", name_row(job, key), error.what())};
    } catch (const Unknown&) {
      continue;
    }
  }
  return {};
}

std::string name_row(const SweepJob& job, u64 key) {
  return fmt::format("{} = {}", argument_name(job.moduli), job.argument(key));
}

}  // namespace nimbit
