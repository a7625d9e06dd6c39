// The small types that the other headers are written in.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

// Marks what the shared library exports.
#define NIMBIT_API __attribute__((visibility("default")))

namespace nimbit {

// The statistics sum and go pass 64 bits.
__extension__ using Wide = unsigned __int128;
__extension__ using SignedWide = __int128;

// In decimal. The standard library cannot print a Wide.
NIMBIT_API std::string to_string(Wide number);

// The value of an option, if it is given: an integer, or text as on the command line, such as
// "1e9", "3..20" or "4096x2048".
class Option : public std::optional<std::string> {
 public:
  Option() = default;

  // NOLINTBEGIN(google-explicit-constructor): a job is written as {.largest = 7}.
  Option(std::string text) : optional(std::move(text)) {}
  Option(const char* text) : optional(text) {}

  template <std::integral Number>
  Option(Number number) : optional(std::to_string(number)) {}
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace nimbit
