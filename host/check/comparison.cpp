#include <fmt/format.h>

#include <bit>

#include "host/base/machine.hpp"
#include "host/check/claim.hpp"
#include "host/io/bfile_reader.hpp"

namespace nimbit {
namespace {

// It is no std::exception, so that it passes through the job that computes the values.
struct Ended {};

std::string shortened(std::string_view term) {
  constexpr std::size_t kLongest = 100;
  if (term.size() <= kLongest) return std::string(term);
  return fmt::format("{}... ({} characters)", term.substr(0, kLongest), term.size());
}

}  // namespace

Verdict Comparison::run(const std::function<Report()>& compare) {
  Report report;
  try {
    report = compare();
  } catch (const Ended&) {
    report = {};
  } catch (const Stopped&) {
    if (!claim_.call.is_out_of_time()) throw;
    const u64 compared = verdict.checked + verdict.differences.size();
    verdict.share = static_cast<double>(compared) / static_cast<double>(std::max<u64>(values, 1));
    if (compared == 0) {
      verdict.kind = Verdict::Kind::kUndecided;
      verdict.text = fmt::format(
          "the time ran out before any value of {} was checked; raise `budget`", claim_.name());
    } else if (verdict.differences.empty()) {
      verdict.text = fmt::format(
          "{} of the {} values of {} agree, {}; that is {:.3g}% of the file, and the rest was not "
          "checked",
          compared, values, claim_.name(), places, 100 * *verdict.share);
    }
  } catch (const BrokenBfile& broken) {
    verdict.kind = Verdict::Kind::kWrong;
    verdict.text = broken.what();
    if (!verdict.sequence.empty()) verdict.text += fmt::format(" (read as {})", verdict.sequence);
  }
  report.notes = std::move(verdict.report.notes);
  verdict.report = std::move(report);
  return std::move(verdict);
}

void Comparison::end_early() { throw Ended(); }

std::string Comparison::place(u64 line) const {
  return line == 0 ? claim_.name() : fmt::format("{}, line {}", claim_.name(), line);
}

void Comparison::add(Difference difference, u64 line, const std::string& text) {
  std::vector<Difference>& differences = verdict.differences;
  constexpr double kBytesEach = 2000;  // while the list doubles, and is then written out
  if (differences.size() >= 1 << 16 && std::has_single_bit(differences.size())) {
    require_memory(kBytesEach * static_cast<double>(differences.size()),
                   "a list of so many differences", "leave out `all`");
  }
  if (line != 0) difference.line = line;
  difference.text = place(line) + ": " + text;
  differences.push_back(std::move(difference));
  verdict.kind = Verdict::Kind::kWrong;
  verdict.text = differences.front().text;
  if (!claim_.all) end_early();
}

void Comparison::add_term(std::string_view index, std::string_view found, std::string_view expected,
                          u64 line) {
  add({.at = std::string(index), .found = std::string(found), .expected = std::string(expected)},
      line,
      fmt::format("a({}) is {}, and should be {} in {}", index, shortened(found),
                  shortened(expected), subject));
}

void Comparison::add_cell(const std::vector<u64>& sizes, u64 cell, std::string found, u64 expected,
                          u64 line) {
  const std::string at = claim_.name_of_cell(cell, sizes);
  const std::string text =
      fmt::format("position ({}) has {}, and its options give {}", at, found, expected);
  add({.at = at, .found = std::move(found), .expected = std::to_string(expected)}, line, text);
}

std::string Claim::name_of_cell(u64 cell, const std::vector<u64>& box) const {
  LongPoint position = origin;
  position.resize(box.size());
  std::ranges::transform(position, position_of(cell, box), position.begin(),
                         std::plus<mpz_class>());
  return join_digits(position, ",");
}

void name_window_as_cause(Verdict& verdict, const Claim& claim) {
  if (verdict.differences.empty() || verdict.checked >= kEarlyCells || claim.size || claim.window)
    return;
  verdict.differences[0].text +=
      "; the file was read as the table from the origin, so it may be a window, which `window` "
      "names";
  verdict.text = verdict.differences[0].text;
}

}  // namespace nimbit
