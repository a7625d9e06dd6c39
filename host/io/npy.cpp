#include "host/io/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace nimbit {

namespace {

// `type` is a Python literal. `spare` more spaces follow the text.
std::string header_of(std::string_view type, std::span<const u64> shape, std::size_t spare) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t kPrefix = kMagic.size() + 2;
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", type,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The data begins at a multiple of 64 bytes.
  text.resize(round_up(kPrefix + text.size() + spare + 1, 64) - kPrefix - 1, ' ');
  text += '\n';
  return std::string(kMagic) + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace

std::string npy_header(std::string_view type, std::span<const u64> shape) {
  return header_of(fmt::format("'{}'", type), shape, 0);
}

std::string npy_records_header(std::string_view fields, u64 rows) {
  return header_of(fields, {&rows, 1},
                   fmt::formatted_size("{}", kMaxU64) - fmt::formatted_size("{}", rows));
}

}  // namespace nimbit
