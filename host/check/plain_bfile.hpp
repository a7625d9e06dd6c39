// Reads a b-file at any place. That needs *plain* rows: an index, one space, a term and a line
// feed.
#pragma once

#include <random>

#include "host/io/bfile_reader.hpp"
#include "host/io/file.hpp"

namespace nimbit {

class PlainBfile {
 public:
  // `first` is the file's first term. There is none unless the first and last rows are plain. The
  // rows between them are not looked at.
  static std::optional<PlainBfile> open(const File& file, const Term& first);

  // How many there are, if the indices rise by 1.
  [[nodiscard]] u64 terms() const { return terms_; }

  // Passes over the file's next rows if `lines` begins with them, and returns the rest of `lines`.
  // Once they differ, it passes over no more.
  std::string_view pass(std::string_view lines);
  [[nodiscard]] u64 passed() const { return passed_; }

  struct Stretch {
    std::vector<Term> terms;
    bool overlaps;  // its first term is the one before the rows that were drawn
  };

  // Draws about `bytes` bytes of rows from a random place, and no row twice. The terms are valid
  // until the next call, and there are none if the whole file has been drawn. Throws BrokenBfile
  // for indices that do not rise by 1, and a Refusal for a row that is not plain.
  Stretch draw(u64 bytes, std::mt19937_64& random);

 private:
  struct Span {
    u64 first;
    u64 end;
  };

  PlainBfile(const File& file, const Term& first) : file_(&file), first_(first) {}

  [[nodiscard]] u64 start_of_line(u64 byte) const;
  [[nodiscard]] std::optional<Term> parse(std::string_view line) const;

  const File* file_;
  Term first_;  // only its index and its line are valid
  u64 terms_ = 0;
  Span rows_{};
  Span unpassed_{};
  u64 passed_ = 0;
  std::vector<Span> undrawn_;
  std::string drawn_;
};

}  // namespace nimbit
