// Reads the terms of a sequence as people save them, one at a time: a b-file, whose rows are an
// index and a term, or a plain list of terms.
#pragma once

#include <vector>

#include "host/base/errors.hpp"
#include "host/io/row_reader.hpp"

namespace nimbit {

// A file breaks the b-file format. The message names the line.
class BrokenBfile : public Mismatch {
 public:
  using Mismatch::Mismatch;
};

struct Term {
  i64 index;
  std::string_view value;  // without a plus sign or leading zeros; valid until the next term
  u64 line;
};

bool is_strict_integer(std::string_view text);  // no plus sign, and no leading zero

// Turns the fields of a file into integers, each written in the one way that the OEIS allows.
class IntegerReader {
 public:
  // The result is valid until the next call. `what` names the field in a BrokenBfile. Floats with
  // a point are taken only if the first row has one, as in a file from numpy.savetxt.
  std::string_view read(const RowReader& rows, std::string_view field, std::string_view what);

  [[nodiscard]] bool saw_floats() const { return floats_; }
  [[nodiscard]] bool saw_padding() const { return padding_; }  // plus signs or leading zeros

 private:
  std::string rewritten_;
  bool floats_ = false;
  bool padding_ = false;
};

class BfileReader {
 public:
  BfileReader(const std::string& path, const std::string& name) : rows_(path, name) {}

  // Throws BrokenBfile for a gap, a repeated index, a line that is not two integers, or no terms.
  std::optional<Term> next();

  [[nodiscard]] const RowReader& rows() const { return rows_; }
  [[nodiscard]] bool saw_floats() const { return integers_.saw_floats(); }

  // The ways in which the part read so far is not in the OEIS's strict form.
  [[nodiscard]] std::vector<std::string_view> liberties() const;

 private:
  [[noreturn]] void fail(std::string_view problem) const;

  RowReader rows_;
  IntegerReader integers_;
  i64 last_index_ = 0;
  bool other_separators_ = false;
};

// Reads terms that have no indices, and numbers them from 0: one on each line, or a DATA line,
// which has commas between its terms and may stand in brackets or go on over several lines.
class ListReader {
 public:
  ListReader(const std::string& path, const std::string& name) : rows_(path, name) {}

  // Throws BrokenBfile for a term that is no integer.
  std::optional<Term> next();

  [[nodiscard]] const RowReader& rows() const { return rows_; }

 private:
  RowReader rows_;
  IntegerReader integers_;
  std::size_t column_ = 0;
  bool one_a_line_ = false;
  i64 count_ = 0;
};

}  // namespace nimbit
