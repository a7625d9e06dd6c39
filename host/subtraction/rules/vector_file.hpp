// Reads files of moves and files of positions, in which each row is a vector of whole numbers.
// Whatever it skips or has to guess is reported in a note or a warning.
#pragma once

#include <string>
#include <vector>

#include "host/base/errors.hpp"
#include "host/io/row_reader.hpp"

namespace nimbit {

// Warns of each heading that holds a digit or a game, since it may have been meant as data. Returns
// a note on each of the others.
std::vector<std::string> name_headings(const RowReader& rows, const Warn& warn);

// A Refusal if the current row is plainly one number with separators of thousands, as in "1,000".
void refuse_thousands(const RowReader& rows);

class VectorFile {
 public:
  VectorFile(const std::string& path, const Warn& warn) : rows_(path, path), warn_(warn) {}

  // As RowReader::next(). A row that could be misread is a Refusal, or at the end gets a warning.
  bool next();

  [[nodiscard]] const RowReader& rows() const { return rows_; }

  // A field as parse_number() reads it: without a plus sign or the ".0" of a float. A Refusal if it
  // is empty, or if a spreadsheet may have rounded it.
  [[nodiscard]] std::string_view number_in(std::string_view field) const;

  // Whether a header has one name for each of this many columns.
  [[nodiscard]] bool names_columns(std::size_t count) const;

  // Notes on the headings that got no warning.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  RowReader rows_;
  const Warn& warn_;
  std::vector<std::string> notes_;
  std::string like_thousands_;  // the first row, while every row may be one number
};

}  // namespace nimbit
