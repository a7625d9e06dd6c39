// Numbers of any length, in the notation of numbers.hpp.
#pragma once

#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

namespace nimbit {

struct Grammar;  // parser.hpp

// The most bits in a power or a product. It allows 10^(6*10^7), but stops a slip such as 10^1e12.
inline constexpr std::size_t kMostLongBits = 1 << 28;

// The result may be negative. Bad text is a Refusal that begins with `what`.
mpz_class parse_long_number(std::string_view text, std::string_view what);

mpz_class parse_value(std::string_view text, std::string_view what, const Grammar& grammar);

// Reads a list of vectors, such as "(1,0) (0,1)". A list without brackets, such as "3,5", is one
// vector if `bare_is_vector`, and otherwise has a vector of one entry for each number.
std::vector<std::vector<mpz_class>> parse_vectors(std::string_view text, std::string_view what,
                                                  const Grammar& grammar, bool bare_is_vector);

struct LongRange {
  mpz_class first;
  mpz_class last;
};

// Returns the value, which was written as `text`, or throws a Refusal if it is outside the limits.
mpz_class within(const LongRange& limits, const mpz_class& value, std::string_view what,
                 std::string_view text);

// These two are parse_number() and parse_range() for limits of up to some thousand digits.
mpz_class parse_long_number(std::string_view text, std::string_view what, const LongRange& limits);
LongRange parse_long_range(std::string_view text, std::string_view what, const LongRange& limits);

// Parses the sides of a box: "A", "AxB", and so on.
std::vector<mpz_class> parse_sizes(std::string_view text, std::string_view what,
                                   const mpz_class& longest);

std::string describe_limit(const mpz_class& limit);  // as a power of 2 where it is one

// For messages. A long number is written as a power if it is one, and is otherwise rounded to one.
std::string describe_long(const mpz_class& number);
std::string describe_long(const std::vector<mpz_class>& numbers, std::string_view separator);

}  // namespace nimbit
