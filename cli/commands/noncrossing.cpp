// nimbit noncrossing
#include <fmt/ranges.h>

#include "cli/invocation.hpp"
#include "host/base/machine.hpp"
#include "host/identities/sweeps.hpp"

namespace nimbit::cli {
namespace {

using namespace identities;

struct Arguments {
  Value points, polynomial;
  CommonArguments common;
};

std::string shown(const std::optional<mpz_class>& number, bool json) {
  if (!number) return json ? "null" : "none";
  return json ? fmt::format("\"{}\"", number->get_str()) : number->get_str();
}

ExitCode run(const Arguments& arguments) {
  const Range range = parse_exact_range(*arguments.points, "N", {2, kMostPoints});
  const bool json = arguments.common.wants_json("this result");
  if (arguments.polynomial) {
    // About n polynomials of n^2 terms with n digits, for each n.
    const auto n = static_cast<double>(range.last);
    require_memory(3 * n * n * n * n * static_cast<double>(range.last - range.first + 1),
                   "the text of these polynomials", "take a smaller N");
  }
  Invocation invocation(arguments.common, "counts");
  Output& output = invocation.output();
  bool holds = true;
  bool begun = false;
  std::vector<std::string> polynomials;
  const auto take = [&](i64 n, const Sieving& sieving) {
    std::string text;
    for (const auto& [edges, order, value, fixed] : sieving.rows) {
      const bool agrees = value && (!fixed || fixed == value);
      holds = holds && agrees;
      const bool first = !std::exchange(begun, true);
      text += json ? fmt::format(
                         R"({}{{"n":"{}","edges":"{}","order":"{}","fixed":{},"polynomial":{}}})",
                         first ? R"({"rows":[)" : ",", n, edges, order, shown(fixed, true),
                         shown(value, true))
                   : fmt::format("{}{} {} {} {} {}{}\n",
                                 first ? "# n edges order fixed polynomial\n" : "", n, edges, order,
                                 shown(fixed, false), shown(value, false), agrees ? "" : " DIFFER");
    }
    for (i64 edges = n - 1; const std::string& polynomial : sieving.polynomials) {
      if (json)
        polynomials.push_back(
            fmt::format(R"({{"n":"{}","edges":"{}","polynomial":"{}"}})", n, edges, polynomial));
      if (!json) text += fmt::format("# c({},{};q) = {}\n", n, edges, polynomial);
      ++edges;
    }
    output.write(text);
  };
  const RunReport report =
      sweep_sieving(range, arguments.polynomial.has_value(), invocation.options(), take);
  const bool counted = range.last <= kMostCountedPoints;
  const std::string uncounted =
      fmt::format("graphs are counted up to n = {}; past that, this is the polynomial's side alone",
                  kMostCountedPoints);
  if (json) {
    output.write(fmt::format(
        R"(],{}"holds":{}{})",
        arguments.polynomial ? fmt::format(R"("polynomials":[{}],)", fmt::join(polynomials, ","))
                             : "",
        holds && !counted ? "null" : fmt::to_string(holds), invocation.json_tail(report)));
    if (!counted) invocation.note(uncounted);
  } else {
    output.write(fmt::format("# {}\n", !holds    ? "the two sides differ"
                                       : counted ? "the two sides agree"
                                                 : uncounted));
  }
  invocation.finish(report);
  return holds ? kDone : kWrongValue;
}

}  // namespace

Command noncrossing_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"noncrossing",
          "Count the non-crossing connected graphs that each rotation fixes, beside a q-polynomial",
          arguments->common.after(
              {{"N", "", "The points on the circle, or a range of them", &arguments->points, true},
               {"--polynomial", "", "Print the polynomials too", &arguments->polynomial}},
              "Text by default, or json"),
          {"noncrossing 6", "noncrossing 4 --polynomial", "noncrossing 2..60 --json"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
