// nimbit smith
#include <fmt/ranges.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/identities/sweeps.hpp"

namespace nimbit::cli {
namespace {

using namespace identities;

struct Arguments {
  std::array<Value, 3> sides;
  Value box, symmetry, degree;
  CommonArguments common;
};

std::vector<std::string> as_strings(const std::vector<mpz_class>& numbers, std::string_view quote) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const mpz_class& number : numbers)
    texts.push_back(fmt::format("{0}{1}{0}", quote, number.get_str()));
  return texts;
}

std::string as_text(const SmithCase& found, bool all_degrees) {
  std::string text = fmt::format("# exponents {}\n", fmt::join(found.exponents, " "));
  i64 degree = found.first_degree;
  for (const SmithForm& form : found.forms) {
    std::vector<std::string> entries = as_strings(form.others, "");
    if (form.ones > 0) entries.insert(entries.begin(), fmt::format("1^{}", form.ones));
    text += fmt::format("U_{} {}\n", degree++, fmt::join(entries, " "));
  }
  return text +
         fmt::format("{} in {} {}\n", all_degrees ? "weak Lefschetz property fails" : "rank falls",
                     found.failing_primes.empty() ? "no" : "characteristic",
                     found.failing_primes.empty()
                         ? "characteristic"
                         : fmt::to_string(fmt::join(as_strings(found.failing_primes, ""), " ")));
}

std::string as_members(const SmithCase& found, bool one_degree) {
  std::vector<std::string> lists;
  for (const SmithForm& form : found.forms) {
    std::vector<std::string> entries = as_strings(form.others, "\"");
    entries.insert(entries.begin(), form.ones, "\"1\"");
    lists.push_back(fmt::format("[{}]", fmt::join(entries, ",")));
  }
  return fmt::format(R"("exponents":["{}"],"smith":{},"failing_characteristics":[{}])",
                     fmt::join(found.exponents, R"(",")"),
                     one_degree ? lists.at(0) : fmt::format("[{}]", fmt::join(lists, ",")),
                     fmt::join(as_strings(found.failing_primes, "\""), ","));
}

std::string as_members(const BoxCase& found) {
  return fmt::format(R"("box":["{}"],"determinant":"{}","plane_partitions":"{}")",
                     fmt::join(found.box, R"(",")"), found.determinant.get_str(),
                     found.plane_partitions.get_str());
}

Symmetry symmetry_of(const Value& text) {
  if (!text) return Symmetry::kNone;
  if (text != "3" && text != "6" && text != "8")
    throw Refusal(fmt::format("--class {} is not known", in_quotes(*text)),
                  "choose from 3, 6 and 8");
  return static_cast<Symmetry>(std::stoi(*text));
}

ExitCode run(const Arguments& arguments) {
  if (arguments.box ? arguments.degree : arguments.symmetry)
    throw Refusal("--class is for --box, and --degree is for exponents", "drop one");
  Ranges ranges{};
  bool swept = false;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const std::string& text = *arguments.sides[i];
    ranges[i] = parse_exact_range(
        text, arguments.box ? "the side" : "the exponent",
        {1, static_cast<u64>(arguments.box ? kLargestBoxSide : kLargestExponent)});
    swept = swept || is_range(text);
  }
  std::optional<Range> degrees;
  if (arguments.degree)
    degrees = parse_exact_range(*arguments.degree, "--degree", {0, 3 * kLargestExponent});
  const Symmetry symmetry = symmetry_of(arguments.symmetry);
  const bool json = arguments.common.wants_json("this result");
  Invocation invocation(arguments.common, arguments.box ? "boxes" : "maps");
  Output& output = invocation.output();
  // With ranges, each case is an object in the list `cases`.
  u64 cases = 0;
  const auto write_members = [&](const std::string& members) {
    output.write(swept ? fmt::format("{}{{{}}}", cases++ == 0 ? R"({"cases":[)" : ",", members)
                       : fmt::format("{{{}", members));
  };
  bool holds = true;
  const auto take_box = [&](const BoxCase& found) {
    holds = holds && found.determinant == found.plane_partitions;
    if (json) return write_members(as_members(found));
    output.write(fmt::format("box {} determinant {} plane_partitions {}{}\n",
                             fmt::join(found.box, " "), found.determinant.get_str(),
                             found.plane_partitions.get_str(),
                             found.determinant == found.plane_partitions ? "" : " DIFFER"));
  };
  const auto take_forms = [&](const SmithCase& found) {
    json ? write_members(as_members(found, degrees && !is_range(*arguments.degree)))
         : output.write(as_text(found, !degrees));
  };
  const RunReport report = arguments.box
                               ? sweep_boxes(ranges, symmetry, invocation.options(), take_box)
                               : sweep_smith(ranges, degrees, invocation.options(), take_forms);
  if (json)
    output.write(
        fmt::format(R"({},"holds":{}{})", swept ? "]" : "", holds, invocation.json_tail(report)));
  invocation.finish(report);
  return holds ? kDone : kWrongValue;
}

}  // namespace

Command smith_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "smith",
      "Smith forms of multiplication by x + y + z, and plane partitions beside a determinant",
      arguments->common.after(
          {{"A", "", "An exponent, or with --box a side; or a range of them", &arguments->sides[0],
            true},
           {"B", "", "Likewise", &arguments->sides[1], true},
           {"C", "", "Likewise", &arguments->sides[2], true},
           {"--degree", "R", "Only U_R, or those of a range", &arguments->degree},
           {"--box", "", "Count the plane partitions in this box, in two ways", &arguments->box},
           {"--class", "N", "3: cyclically symmetric; 6: transpose-complementary; 8: both",
            &arguments->symmetry}},
          "Text by default, or json"),
      {"smith 8 8 8", "smith 2..9 2..9 2..9 --degree 7 --json", "smith --box 3 4 5",
       "smith --box 2..20 2..20 2..20 --class 8"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
