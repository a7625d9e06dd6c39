// Reads the terms of a b-file as people save them, one at a time.
#pragma once

#include <set>
#include <vector>

#include "host/io/line_reader.hpp"
#include "host/run/errors.hpp"

namespace nimbit {

// A file breaks the b-file format. The message names the line.
class BrokenBfile : public Mismatch {
 public:
  using Mismatch::Mismatch;
};

class BfileReader {
 public:
  struct Term {
    i64 index;
    std::string_view value;  // without a plus sign or leading zeros; valid until the next call
  };

  explicit BfileReader(const std::string& path) : BfileReader(path, path) {}

  // `name` is the path as the user gave it.
  BfileReader(const std::string& path, const std::string& name);

  // Throws BrokenBfile for a gap, a repeated index, a line that is not two integers, or no terms.
  std::optional<Term> next();

  [[nodiscard]] std::string place() const { return lines_.place(); }
  [[nodiscard]] u64 line() const { return lines_.number(); }

  // From the file's name, else from the lines before the first term. Empty if neither has one.
  [[nodiscard]] const std::string& a_number() const { return a_number_; }

  // The ways in which the part read so far is not in the OEIS's strict form.
  [[nodiscard]] std::vector<std::string_view> liberties() const;

 private:
  std::optional<Term> read_loosely(std::string_view line);
  std::string_view canonical(std::string_view integer);
  [[noreturn]] void fail(std::string_view problem) const;

  std::string path_;
  LineReader lines_;
  std::string a_number_;
  std::optional<i64> last_index_;
  int headings_ = 0;
  std::set<std::string_view> liberties_;
  std::vector<std::string_view> fields_;
  std::string rewritten_;
};

}  // namespace nimbit
