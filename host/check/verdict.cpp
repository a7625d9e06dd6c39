#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "host/base/machine.hpp"
#include "host/check/forms.hpp"

namespace nimbit {
namespace {

class Differs : public std::exception {};

}  // namespace

void run_comparison(Verdict& verdict, const std::function<Report()>& compute) {
  try {
    Report report = compute();
    report.notes = std::move(verdict.report.notes);
    verdict.report = std::move(report);
  } catch (const Differs&) {
    verdict.report = {.notes = verdict.report.notes};
  }
}

void add_difference(Verdict& verdict, const Claim& claim, Difference difference) {
  std::vector<Difference>& differences = verdict.differences;
  constexpr double kBytesEach = 2000;  // while the list doubles, and is then written out
  if (differences.size() >= 1 << 16 && std::has_single_bit(differences.size())) {
    require_memory(kBytesEach * static_cast<double>(differences.size()),
                   "a list of so many differences", "leave out `all`");
  }
  verdict.kind = Verdict::Kind::kWrong;
  differences.push_back(std::move(difference));
  verdict.text = differences.front().text;
  if (!claim.all) throw Differs();
}

void add_cell(Verdict& verdict, const Claim& claim, const std::string& place,
              const std::vector<u64>& sizes, u64 cell, Difference difference) {
  const Point position = position_of(cell, sizes);
  difference.at = fmt::to_string(fmt::join(std::span(position).first(sizes.size()), ","));
  difference.text = fmt::format("{}: position ({}) has {}, and its options give {}", place,
                                difference.at, difference.found, difference.expected);
  add_difference(verdict, claim, std::move(difference));
}

}  // namespace nimbit
