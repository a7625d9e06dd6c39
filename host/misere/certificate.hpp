// A misere quotient as a file, which anyone can have proved again (docs/formats.md).
#pragma once

#include <string>

#include "host/misere/checker.hpp"

namespace nimbit::misere {

// `for_all_heaps` needs a quotient whose heaps prove a period.
std::string certificate_of(const CheckedQuotient& quotient, bool for_all_heaps);

struct Reproved {
  std::string scope;  // "all sums of heaps of octal:0.77, misere"
  u64 heaps;
};

// Returns none if the text is a certificate of another kind. Throws Mismatch if it is false.
std::optional<Reproved> check_certificate(std::string_view json, const Deadline& deadline);

}  // namespace nimbit::misere
