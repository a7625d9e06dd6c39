// Lattice games as users write them.
#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/lattice/game.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit::lattice {
namespace {

using Fields = std::vector<std::string_view>;

// From Alex Fink, "Lattice games without rational strategies".
constexpr std::string_view kFinksRules =
    "(1,1,0) (5,-2,0) (-1,4,0) (3,-2,0) (-3,4,0) (1,2,0) (2,1,0) (0,2,0) (0,4,0) (1,4,0) (2,2,0) "
    "(2,4,0) (3,0,0) (3,1,0) (3,3,0) (3,5,0) (4,2,0) (4,4,0) (-2,1,1) (-1,-1,1) (-1,2,1) (0,3,1) "
    "(1,-1,1) (1,4,1) (2,0,1) (2,1,1) (3,2,1) (4,3,1)";

bool needs_lattice(const Fields& entries) {
  return entries.size() > kMaxDimensions ||
         std::ranges::any_of(entries, [](std::string_view entry) {
           return entry.size() > 1 && entry[0] == '-' && entry[1] != '-';
         });
}

Vec parse_vector(const Fields& entries, std::string_view where) {
  Vec x;
  for (const std::string_view entry : entries) {
    if (entry.find('k') != std::string_view::npos) {
      throw Refusal(
          fmt::format("{} {} depends on k, and a lattice game is finite", where, in_quotes(entry)),
          "list each vector");
    }
    // -2^3 is -8, and -2+3 is 1, as in any other expression.
    const bool negative = entry.starts_with('-') && entry.find_first_of("+-", 1) == entry.npos;
    const auto size = static_cast<i64>(
        parse_number(entry.substr(negative ? 1 : 0), where, {0, u64{kLargestEntry}}));
    x.push_back(negative ? -size : size);
  }
  return x;
}

// Splits "(1,0) (0,1)" or "1,3" into the entries of each vector. Returns none for other text.
std::optional<std::vector<Fields>> split_vectors(std::string_view text) {
  std::string_view rest = trim(text);
  if (rest.starts_with('{') && rest.ends_with('}')) rest = trim(rest.substr(1, rest.size() - 2));
  std::vector<Fields> vectors;
  if (rest.find_first_of("()") == std::string_view::npos) {
    const bool commas = rest.find(',') != std::string_view::npos;
    for (const std::string_view number : split(rest, commas ? "," : " \t\r\n")) {
      if (commas || !number.empty()) vectors.push_back({number});
    }
    return vectors;
  }
  while (!rest.empty()) {
    const std::size_t end = rest.find_first_of("()", 1);
    if (rest[0] != '(' || end == std::string_view::npos || rest[end] != ')') return std::nullopt;
    vectors.push_back(split(rest.substr(1, end - 1), ","));
    rest = trim(rest.substr(end + 1));
    if (rest.starts_with(',') && rest.size() > 1) rest = trim(rest.substr(1));
  }
  return vectors;
}

std::vector<Vec> parse_vectors(std::string_view text, std::string_view what) {
  const auto written = split_vectors(text);
  if (!written || written->empty()) {
    throw Refusal(fmt::format("{} {} is not a list of vectors", what, in_quotes(text)),
                  "write one as \"(1,0) (0,1)\"");
  }
  std::vector<Vec> vectors;
  for (const Fields& entries : *written) {
    vectors.push_back(parse_vector(entries, fmt::format("in {}, the entry", what)));
  }
  return vectors;
}

}  // namespace

std::optional<std::vector<Vec>> parse_rules(std::string_view text) {
  if (lower_case(trim(text)) == "fink") return parse_vectors(kFinksRules, "the game");
  const auto vectors = split_vectors(text);
  if (!vectors || std::ranges::none_of(*vectors, needs_lattice)) return std::nullopt;
  return parse_vectors(text, "the game");
}

std::vector<Vec> parse_defeated(std::string_view text, std::size_t dimensions) {
  const bool bare = dimensions > 1 && text.find_first_of("({") == std::string_view::npos;
  return parse_vectors(bare ? fmt::format("({})", text) : text, "`defeated`");
}

}  // namespace nimbit::lattice
