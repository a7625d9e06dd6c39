// The header of NumPy's .npy format, version 1.0.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/base/integers.hpp"

namespace nimbit {

// The array is in C order. `type` is NumPy's code, such as "|b1" or "<u2".
std::string npy_header(std::string_view type, std::span<const u64> shape);

// For a structured array. `fields` is a list in Python's notation, such as "[('m', '<u8')]". The
// header has the same length for any number of rows.
std::string npy_records_header(std::string_view fields, u64 rows);

}  // namespace nimbit
