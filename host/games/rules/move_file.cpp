// Move sets in files. Both readers skip the zero move with a note, and throw a Refusal that names
// any line that they cannot read.
#include "host/games/rules/notation.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "host/games/rules/families.hpp"
#include "host/io/bfile_reader.hpp"
#include "host/io/fields.hpp"

namespace nimbit {
namespace {

void add_row(WrittenRules& rules, std::span<const i128> move, const RowReader& rows) {
  std::vector<std::string>& notes = rules.subtractions.notes;
  try {
    rules.set_dimensions(move.size());
    if (std::ranges::any_of(move, [](i128 entry) { return entry != 0; })) return rules.add(move);
  } catch (const BadExpression& error) {
    rows.refuse(fmt::format("{} {}", in_quotes(rows.content()), error.what()));
  }
  if (notes.empty()) notes.push_back(rows.lines().place() + ": skipped the zero move");
}

WrittenRules with_headings(WrittenRules rules, const RowReader& rows) {
  if (rules.subtractions.moves.empty() && rules.signed_rules.empty())
    throw Refusal(rows.lines().name() + " has no moves", "list them, one a line");
  for (const RowReader::Heading& heading : rows.headings()) {
    const std::vector<std::string>& names = heading.names;
    const std::string word = lower_case(split(names[0], ":")[0]);
    const bool repeats_variable = is_variable(word) && names.size() > 1 && names[0] == names[1];
    if (repeats_variable || (names.size() == 1 && is_listed(word, kSubtractionGameNames))) {
      throw Refusal(fmt::format("{}: {} may be a heading or more moves", heading.place,
                                in_quotes(heading.text)),
                    "put # before a heading; a file of moves holds only numbers");
    }
  }
  std::ranges::copy(rows.notes(), std::back_inserter(rules.subtractions.notes));
  return rules;
}

}  // namespace

WrittenRules read_move_file(const std::string& path) {
  // Two columns of which the first counts up are a b-file from this many rows on.
  constexpr u64 kRowsOfBfile = 8;
  RowReader rows(path, path);
  WrittenRules rules;
  std::vector<i128> move;
  std::vector<std::string> header;
  bool counts_up = true;
  bool is_named = !a_number_in_name(path).empty();
  const auto refuse_bfile = [&] {
    if (!counts_up || move.size() != 2 || !(is_named || rows.count() >= kRowsOfBfile)) return;
    throw Refusal(rows.lines().name() + " looks like a b-file",
                  "write terms:FILE to subtract its terms, or if its rows are vectors, put them in "
                  "parentheses or under a header x,y");
  };
  bool is_bare = true;  // nothing says that a row is a vector
  while (rows.next()) {
    if (rows.count() == 1) {
      if (rows.names_columns()) header = rows.headings().back().names;
      if (!header.empty() && is_among(header.back(), "outcome grundy"))
        rows.refuse("this is a whole table; write its P-positions with `format` positions");
      is_named = is_named || !rows.a_numbers().empty() || std::ranges::count(header, "a(n)") > 0;
      counts_up = is_named || header.empty() || is_among(header[0], "n index");
    }
    if (rows.content().starts_with('{'))
      rows.refuse("braces mean a set, and a line holds one move; put each on a line of its own");
    const i128 before = move.empty() ? 0 : move[0];
    move.resize(rows.fields().size());
    for (std::size_t axis = 0; axis < move.size(); ++axis) {
      // The terms of a b-file may be too large for moves, and then this is the better message.
      if (axis == 1 && rows.fields()[1].size() > 19) refuse_bfile();
      move[axis] = rows.number(rows.fields()[axis], -i128{kMaxU64}, kMaxU64);
      counts_up = counts_up && !rows.bracketed() && (rows.count() == 1 || move[0] == before + 1);
    }
    is_bare = header.empty() && rows.content().find('(') == std::string_view::npos;
    add_row(rules, move, rows);
  }
  refuse_bfile();
  if (rows.count() == 1 && is_bare && move.size() > 1 && std::ranges::min(move) >= 0) {
    throw Refusal(
        fmt::format("{} has one row, which may be one move or {}", rows.lines().name(),
                    move.size()),
        fmt::format("write ({}) for one, or put each on a line of its own", fmt::join(move, ",")));
  }
  return with_headings(std::move(rules), rows);
}

WrittenRules read_terms_file(const std::string& path) {
  WrittenRules rules;
  BfileReader reader(path, path);
  const RowReader& rows = reader.rows();
  try {
    while (const auto term = reader.next()) {
      if (term->value.starts_with('-')) {
        rows.refuse(
            fmt::format("the term {} is negative; moves only subtract", in_quotes(term->value)));
      }
      const std::optional<u64> move = plain_number<u64>(term->value);
      if (move) add_row(rules, std::array{rows.number(rows.fields()[1], 0, kMaxU64)}, rows);
      rules.subtractions.last_term = move.value_or(kMaxU64);
    }
  } catch (const BrokenBfile& error) {
    throw Refusal(error.what());
  }
  rules.subtractions.unlisted = true;
  return with_headings(std::move(rules), rows);
}

}  // namespace nimbit
