// The one reader of users' files: of moves, positions, numbers, games, terms and tables.
//
// It skips blank lines and comments, and cuts each other line into fields. Above the first *row* of
// data there may be two *headings*: a title, and then a header, which names the columns. Both begin
// with a letter. What the fields of a row mean is left to the caller.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "host/base/numbers.hpp"
#include "host/io/line_reader.hpp"

namespace nimbit {

class RowReader {
 public:
  struct Heading {
    std::string place;
    std::string text;
    std::vector<std::string> names;  // its fields
  };

  struct Skipped {
    u64 blank_lines = 0;
    bool late_comments = false;  // on a row of data, or after one
  };

  // `is_row` is for files whose rows may begin with a letter too. It tells rows from headings.
  RowReader(const std::string& path, const std::string& name,
            std::function<bool(std::string_view content)> is_row = {})
      : lines_(path, name), is_row_(std::move(is_row)) {}

  // Goes to the next row, and returns false if there is none. Throws a Refusal for a line above the
  // data that is no heading, and for a row that lacks the columns of the header.
  bool next();

  // These three describe the current row, and are valid until the next one. Empty fields at its end
  // are dropped, unless the header names their columns.
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::string_view content() const { return content_; }  // without its comment
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }

  // Whether the row is one vector in brackets, as in "(2,1)".
  [[nodiscard]] bool bracketed() const { return bracketed_; }

  [[nodiscard]] u64 count() const { return count_; }  // rows so far, this one included

  // These three are complete once the first row has been read.
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] const std::vector<std::string>& a_numbers() const { return a_numbers_; }
  [[nodiscard]] bool names_columns() const { return names_columns_; }  // two or more

  // Tells the user which lines were taken for headings.
  [[nodiscard]] std::vector<std::string> notes() const;

  [[nodiscard]] const Skipped& skipped() const { return skipped_; }
  [[nodiscard]] const LineReader& lines() const { return lines_; }

  // The value of a field, which is any expression without names. Both throw a Refusal that names
  // the line, and the second also for a value outside least..most.
  [[nodiscard]] mpz_class long_number(std::string_view field, std::size_t most_bits) const;
  [[nodiscard]] i128 number(std::string_view field, i128 least, i128 most) const;

  // Throws a Refusal that names the current line.
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  bool split_plain_line();
  void split_line();
  bool take_heading();
  void check_headings();

  LineReader lines_;
  std::function<bool(std::string_view)> is_row_;
  std::string_view line_;
  std::string_view content_;
  std::string joined_;
  std::vector<std::string_view> fields_;
  std::size_t cells_ = 0;  // the number of fields, with the empty ones at the end
  bool bracketed_ = false;
  u64 count_ = 0;
  std::vector<Heading> headings_;
  bool names_columns_ = false;
  std::size_t columns_ = 0;             // that every row has to have; 0 if no header says
  std::vector<std::string> a_numbers_;  // in the lines before the first row, each once
  Skipped skipped_;
};

}  // namespace nimbit
