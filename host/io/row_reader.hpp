// The one reader of files that hold numbers in rows: moves, positions, terms and tables.
//
// It decides what is a comment, a heading (a title, or the names of the columns) or a row of data,
// and cuts each row into its fields. What the fields mean is left to the caller.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/io/line_reader.hpp"

namespace nimbit {

class RowReader {
 public:
  struct Heading {
    std::string place;
    std::string text;
    std::vector<std::string> names;
  };

  struct Skipped {
    u64 blank_lines = 0;
    bool late_comments = false;  // on a row of data, or after one
  };

  RowReader(const std::string& path, const std::string& name) : lines_(path, name) {}

  // Goes to the next row of data, and returns false if there is none. A heading that names the
  // columns in the wrong order is a Refusal.
  bool next();

  // These three describe the current row, and are valid until the next one.
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::string_view content() const { return content_; }  // without its comment
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }

  // Whether the row is one vector in brackets, as in "(2,1)".
  [[nodiscard]] bool bracketed() const { return bracketed_; }

  [[nodiscard]] u64 count() const { return count_; }  // rows of data so far, this one included

  // These two are complete once the first row has been read.
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] const std::vector<std::string>& a_numbers() const { return a_numbers_; }

  [[nodiscard]] const Skipped& skipped() const { return skipped_; }
  [[nodiscard]] const LineReader& lines() const { return lines_; }

  // Throws a Refusal that names the current line.
  [[noreturn]] void refuse(std::string_view problem) const;

  // The same, for a field such as 12/4, which a spreadsheet does not mean as arithmetic.
  void refuse_date(std::string_view field) const;

 private:
  bool split_plain_line();
  void split_line();
  bool take_heading();

  LineReader lines_;
  std::string_view line_;
  std::string_view content_;
  std::string joined_;
  std::vector<std::string_view> fields_;
  bool bracketed_ = false;
  u64 count_ = 0;
  std::vector<Heading> headings_;
  std::vector<std::string> a_numbers_;  // in the lines before the first row, each once
  Skipped skipped_;
};

}  // namespace nimbit
