// The output formats.
#pragma once

#include <array>
#include <string_view>

#include "kernels/base/integers.hpp"

namespace nimbit {

enum class Format : u8 {
  kRows,
  kCsv,
  kBfile,
  kGrid,
  kPositions,
  kNpy,
  kPng,
  kJson,
  kData,
  kGp,
  kPdf,
  kSvg
};

inline constexpr std::array<std::string_view, 12> kFormatNames{
    "rows", "csv", "bfile", "grid", "positions", "npy", "png", "json", "data", "gp", "pdf", "svg"};

inline bool is_picture(Format format) {
  return format == Format::kPng || format == Format::kPdf || format == Format::kSvg;
}

inline std::string_view name_of(Format format) {
  return kFormatNames.at(static_cast<std::size_t>(format));
}

}  // namespace nimbit
