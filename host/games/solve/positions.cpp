// Positions as users write them: 17, 10^100, "(3,5)", 3,5, or @FILE with one on each line.
#include "host/games/solve/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/parser.hpp"
#include "host/io/row_reader.hpp"

namespace nimbit::solver {
namespace {

constexpr std::string_view kWhat = "the position";

Position position_of_text(std::string_view text, std::string_view what, Grammar::Source source) {
  Sum vectors = parse_vectors(text, what, {.source = source, .most_bits = kMostLongBits}, true);
  if (vectors.size() > 1)
    throw Refusal(fmt::format("{} {} has several vectors", what, in_quotes(text)),
                  "give them one by one");
  return std::move(vectors[0]);
}

// `what` and `text` begin the message.
void require_position(const Position& position, std::size_t dimensions, std::string_view what,
                      std::string_view text) {
  if (position.size() != dimensions) {
    throw Refusal(
        fmt::format("{} {} has {} entr{}, and the game has {} heap{}", what, in_quotes(text),
                    position.size(), position.size() == 1 ? "y" : "ies", dimensions,
                    dimensions == 1 ? "" : "s"),
        dimensions == 1
            ? "write a number without commas or spaces, and give the heaps of a sum one by one"
            : "give an entry for each, separated by commas");
  }
  if (std::ranges::any_of(position, [](const mpz_class& entry) { return entry < 0; }))
    throw Refusal(fmt::format("{} {} is negative", what, in_quotes(text)),
                  "a heap has 0 beans or more");
}

void add_file(const std::string& path, std::size_t dimensions, Sum& positions) {
  RowReader rows(path, path);
  while (rows.next()) {
    const std::string place = rows.lines().place() + ":";
    Position& position = positions.emplace_back();
    // A spreadsheet keeps a whole vector in one quoted field.
    if (rows.fields().size() == 1 && dimensions > 1) {
      position = position_of_text(rows.fields()[0], place, Grammar::Source::kFile);
    } else {
      for (const std::string_view field : rows.fields())
        position.push_back(rows.long_number(field, kMostLongBits));
    }
    require_position(position, dimensions, place, rows.content());
  }
  if (rows.count() == 0)
    throw Refusal(rows.lines().name() + " holds no position", "write one on each line");
}

}  // namespace

bool are_single_heaps(const std::vector<std::string>& words) {
  return std::ranges::all_of(words, [](const std::string& word) {
    return !word.starts_with('@') &&
           position_of_text(word, kWhat, Grammar::Source::kPosition).size() == 1;
  });
}

Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions) {
  Sum positions;
  for (const std::string& word : words) {
    if (word.starts_with('@')) {
      add_file(word.substr(1), dimensions, positions);
    } else {
      positions.push_back(position_of_text(word, kWhat, Grammar::Source::kPosition));
      require_position(positions.back(), dimensions, kWhat, word);
    }
  }
  return positions;
}

}  // namespace nimbit::solver
