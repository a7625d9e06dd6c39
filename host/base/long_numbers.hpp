// Numbers of any length, in the notation of numbers.hpp.
#pragma once

#include <gmpxx.h>

#include <string_view>

namespace nimbit {

// The most bits in a power or a product. It allows 10^(6*10^7), but stops a slip such as 10^1e12.
inline constexpr std::size_t kMostLongBits = 1 << 28;

// The result may be negative. Bad text is a Refusal that begins with `what`.
mpz_class parse_long_number(std::string_view text, std::string_view what);

}  // namespace nimbit
