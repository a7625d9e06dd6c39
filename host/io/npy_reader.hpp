// Reads an array of numbers that NumPy saved, in C order whichever order it was saved in.
#pragma once

#include <vector>

#include "host/io/file.hpp"

namespace nimbit {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyType {
  char kind = 'u';  // b, i, u or f
  std::size_t bytes = 1;
  bool big_endian = false;

  [[nodiscard]] long double value(const char* item) const;  // exact for every type
  [[nodiscard]] std::string text(const char* item) const;
};

struct NpyHeader {
  NpyType type;
  bool fortran_order = false;
  std::vector<u64> shape;
  u64 data_offset = 0;
  u64 items = 0;

  // Parses a file's first bytes. Throws a Refusal that begins with `name` if they are not the
  // header of an array of numbers, or if the file is too short for that array.
  static NpyHeader parse(std::string_view start, u64 file_size, std::string_view name);
};

class NpyReader {
 public:
  explicit NpyReader(const File& file);

  [[nodiscard]] const NpyHeader& header() const { return header_; }

  // The next `count` items. For Fortran order, the first call loads the whole array.
  std::string read(u64 count);

 private:
  const File& file_;
  NpyHeader header_;
  u64 next_ = 0;
  std::string whole_;
  std::vector<u64> index_;
};

}  // namespace nimbit
