#include "host/io/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace nimbit {

std::string npy_header(std::string_view type, std::span<const u64> shape) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t kPrefix = kMagic.size() + 2;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The data begins at a multiple of 64 bytes.
  text.resize(round_up(kPrefix + text.size() + 1, 64) - kPrefix - 1, ' ');
  text += '\n';
  return std::string(kMagic) + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace nimbit
