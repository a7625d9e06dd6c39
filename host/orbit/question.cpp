#include "host/orbit/question.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/numbers.hpp"
#include "host/orbit/planner.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_plan.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostStats = 32;

Formula compile(SweepJob& job, const RowExpression& expression,
                std::span<const ExpressionView> parts) {
  std::vector<Stat>& inputs = job.query.inputs;
  return expression.compile(parts, [&](const std::string& name) {
    const Stat stat = parse_stat(name, job.moduli.of_orbits);
    if (std::ranges::count(inputs, stat) == 0) inputs.push_back(stat);
    if (inputs.size() > kMostStats)
      expression.refuse(fmt::format("passes the limit of {} statistics", kMostStats));
    return static_cast<u32>(std::ranges::find(inputs, stat) - inputs.begin());
  });
}

void add_column(SweepJob& job, std::string_view text) {
  const RowExpression expression(text, "`stat`");
  Stat column{StatKind::kFormula, job.query.formulas.size()};
  if (const std::string* name = expression.name()) {
    column = parse_stat(*name, job.moduli.of_orbits);
  } else {
    job.query.formulas.push_back(compile(job, expression, std::array{expression.nodes()}));
  }
  const std::string name = column_name(job, column);
  if (std::ranges::any_of(job.stats, [&](Stat old) { return column_name(job, old) == name; }))
    throw Refusal(fmt::format("`stat` names {} twice", name), "give it once");
  if (job.stats.size() == kMostStats)
    throw Refusal(fmt::format("`stat` takes at most {} statistics", kMostStats), "split the sweep");
  job.stats.push_back(column);
}

}  // namespace

void ask(SweepJob& job, std::string_view statistics, const std::optional<std::string>& where) {
  if (!statistics.empty()) {
    for (const std::string_view text : split_expressions(statistics)) add_column(job, text);
  }
  if (!where) return;
  const RowExpression filter(*where, "`where`");
  job.query.asked_filter = filter.text();
  job.query.asked_selection = job.moduli.selection;
  std::vector<ExpressionView> conditions = filter.conditions();
  plan_filter(job, conditions);
  if (!conditions.empty()) job.query.filter = compile(job, filter, conditions);
}

Base parse_base(std::string_view text) {
  try {
    const mpq_class base = parse_fraction(text);
    if (abs(base.get_num()) >> 63 == 0 && base.get_den() >> 63 == 0)
      return {base.get_num().get_si(), base.get_den().get_ui()};
  } catch (const BadExpression& error) {
    throw Refusal(fmt::format("the base {} {}", in_quotes(text), error.what()));
  }
  throw Refusal(fmt::format("the base {} is too large", in_quotes(text)),
                "choose an integer below 2^63 in size, or a fraction of two");
}

std::string text_of(Base base) {
  if (base.denominator == 1) return std::to_string(base.numerator);
  return fmt::format("{}/{}", base.numerator, base.denominator);
}

std::string column_name(const SweepJob& job, Stat column) {
  return column.kind == StatKind::kFormula ? job.query.formulas.at(column.index).text
                                           : name_of(column);
}

std::vector<std::string> column_names(const SweepJob& job) {
  std::vector<std::string> names{argument_name(job.moduli)};
  for (const Stat column : job.stats) names.push_back(column_name(job, column));
  return names;
}

}  // namespace nimbit
