#include <fmt/ranges.h>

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
  const std::string at = name_of_cell(cell, sizes);
  const std::string text =
      fmt::format("position ({}) has {}, and its options give {}", at, found, expected);
  add({.at = at, .found = std::move(found), .expected = std::to_string(expected)}, line, text);
}

std::string name_of_cell(u64 cell, const std::vector<u64>& sizes) {
  const Point position = position_of(cell, sizes);
  return fmt::to_string(fmt::join(std::span(position).first(sizes.size()), ","));
}

void name_window_as_cause(Verdict& verdict, const Claim& claim) {
  if (verdict.differences.empty() || verdict.checked >= kEarlyCells || claim.size) return;
  verdict.differences[0].text +=
      "; the file was read as the table from the origin, so it may be a window";
  verdict.text = verdict.differences[0].text;
}

}  // namespace nimbit
