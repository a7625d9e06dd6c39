#include "host/base/numbers.hpp"

#include <fmt/ranges.h>
#include <gmpxx.h>

#include <algorithm>
#include <cmath>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/parser.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse(std::string_view what, std::string_view text, std::string_view problem) {
  throw Refusal(fmt::format("{} {} {}", what, in_quotes(text), problem));
}

}  // namespace

mpz_class parse_value(std::string_view text, std::string_view what, const Grammar& grammar) {
  try {
    return evaluate(parse_expression(text, grammar), {grammar.most_bits});
  } catch (const MalformedExpression&) {
    refuse(what, text, "is not a number; write one as 1000000, 1_000_000, 1e6, 10^6 or 2^20-1");
  } catch (const BadExpression& error) {
    refuse(what, text, error.what());
  }
}

std::vector<std::vector<mpz_class>> parse_vectors(std::string_view text, std::string_view what,
                                                  const Grammar& grammar, bool bare_is_vector) {
  std::vector<std::vector<mpz_class>> vectors;
  try {
    const std::vector<Item> items = parse_list(text, grammar);
    const bool is_one = bare_is_vector && std::ranges::none_of(items, &Item::is_enclosed);
    for (const Item& item : items) {
      if (vectors.empty() || !is_one) vectors.emplace_back();
      for (const Entry& entry : item.entries) {
        if (!entry.last.empty()) throw BadExpression("has a range where a number is needed");
        vectors.back().push_back(evaluate(entry.first, {grammar.most_bits}));
      }
    }
  } catch (const MalformedExpression& error) {
    refuse(what, text, fmt::format("is not a number or a list of them: it {}", error.what()));
  } catch (const BadExpression& error) {
    refuse(what, text, error.what());
  }
  return vectors;
}

std::optional<std::string> digits_of_float(std::string_view text) {
  constexpr double kMostExact = 0x1p53;
  const double value = plain_number<double>(text).value_or(NAN);
  if (!std::isfinite(value) || value != std::floor(value)) return std::nullopt;
  const std::string digits = fmt::format("{:.0f}", std::abs(value));
  const auto printed = std::ranges::count_if(text.substr(0, text.find_first_of("eE")), is_digit);
  // R writes 100000 as 1e+05. A program that cuts digits off leaves a point, or writes 1E+05.
  const bool may_lack_digits =
      printed < std::ssize(digits) && text.find_first_of(".E") < text.size();
  if (std::abs(value) >= kMostExact || may_lack_digits)
    throw BadExpression(
        "has a float that may have been rounded; save all its digits as an integer");
  return value < 0 ? '-' + digits : digits;
}

std::string describe_limit(const mpz_class& limit) {
  if (limit == kMaxU64) return "2^64-1";
  if (limit > 1 << 20 && mpz_popcount(limit.get_mpz_t()) == 1)
    return fmt::format("2^{}", mpz_scan1(limit.get_mpz_t(), 0));
  return describe_long(limit);
}

mpz_class within(const LongRange& limits, const mpz_class& value, std::string_view what,
                 std::string_view text) {
  if (value < limits.first)
    refuse(what, text, "is too small; the least is " + describe_limit(limits.first));
  if (value > limits.last)
    refuse(what, text, "is too large; the limit is " + describe_limit(limits.last));
  return value;
}

mpz_class parse_long_number(std::string_view text, std::string_view what, const LongRange& limits) {
  return within(limits, parse_value(text, what, {}), what, text);
}

std::vector<u64> parse_numbers(std::string_view text, std::string_view what, Limits limits) {
  // A comma at the end makes a list of one number.
  if (text.ends_with(',')) text.remove_suffix(1);
  const LongRange range{limits.least, limits.most};
  std::vector<u64> numbers;
  for (const std::vector<mpz_class>& item : parse_vectors(text, what, {}, false)) {
    if (item.size() > 1) refuse(what, text, "has a vector where a number is needed");
    numbers.push_back(within(range, item[0], what, item[0].get_str()).get_ui());
  }
  return numbers;
}

u64 parse_number(std::string_view text, std::string_view what, Limits limits) {
  return parse_long_number(text, what, {limits.least, limits.most}).get_ui();
}

mpz_class parse_long_number(std::string_view text, std::string_view what) {
  return parse_value(text, what, {.most_bits = kMostLongBits});
}

double parse_seconds(std::string_view text, std::string_view what) {
  const double seconds = plain_number<double>(text).value_or(0);
  if (std::isfinite(seconds) && seconds > 0) return seconds;
  throw Refusal(fmt::format("{} {} is not a time", what, in_quotes(text)),
                "give seconds above 0, such as 30 or 0.5");
}

LongRange parse_long_range(std::string_view text, std::string_view what, const LongRange& limits) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {limits.first, parse_long_number(text, what, limits)};
  const std::string_view first = trim(text.substr(0, dots));
  const std::string_view last = trim(text.substr(dots + 2));
  if (first.empty() || last.empty()) {
    throw Refusal(fmt::format("the range {} lacks an end", in_quotes(text)), "write it as 5..100");
  }
  LongRange range{parse_long_number(first, what, limits), parse_long_number(last, what, limits)};
  if (range.first > range.last) {
    throw Refusal(fmt::format("the range {} is reversed", in_quotes(text)),
                  "put the smaller end first");
  }
  return range;
}

Range parse_range(std::string_view text, std::string_view what, Limits limits) {
  const LongRange range = parse_long_range(text, what, {limits.least, limits.most});
  return {range.first.get_ui(), range.last.get_ui()};
}

std::vector<mpz_class> parse_sizes(std::string_view text, std::string_view what,
                                   const mpz_class& longest) {
  std::vector<mpz_class> sizes;
  for (const std::string_view side : split(text, "xX")) {
    if (side.empty()) {
      throw Refusal(fmt::format("{} {} lacks a side", what, in_quotes(text)),
                    "write it as 1000 or 4096x2048");
    }
    sizes.push_back(parse_long_number(side, what, {1, longest}));
  }
  return sizes;
}

std::string describe_long(const mpz_class& number) {
  constexpr std::size_t kMostDigits = 40;
  std::string digits = number.get_str();
  if (digits.size() <= kMostDigits) return digits;
  if (digits.find_first_not_of('9') == std::string::npos)
    return fmt::format("10^{}-1", digits.size());
  const bool exact = digits[0] == '1' && digits.find_first_not_of('0', 1) == std::string::npos;
  return fmt::format("{}10^{}", exact ? "" : "over ", digits.size() - 1);
}

std::string describe_long(const std::vector<mpz_class>& numbers, std::string_view separator) {
  std::vector<std::string> each;
  each.reserve(numbers.size());
  for (const mpz_class& number : numbers) each.push_back(describe_long(number));
  return fmt::to_string(fmt::join(each, separator));
}

std::size_t parse_choice(std::string_view text, std::string_view what,
                         std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw Refusal(fmt::format("{} {} is not known", what, in_quotes(text)),
                fmt::format("choose from {}", fmt::join(names, ", ")));
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& symbol : lower) {
    if (symbol >= 'A' && symbol <= 'Z') symbol = static_cast<char>(symbol - 'A' + 'a');
  }
  return lower;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") < text.size(); }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    parts.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

void split_outside(std::string_view text, char separator, std::vector<std::string_view>& parts) {
  parts.clear();
  // A parenthesis that the text never closes opens a list that goes on in the next line.
  const std::size_t last_closing = text.rfind(')') + 1;
  std::size_t start = 0;
  for (std::size_t i = 0, depth = 0; i < text.size(); ++i) {
    if (text[i] == '"' || (text[i] == '\'' && trim(text.substr(start, i - start)).empty())) {
      i = std::max(i + 1, text.find(text[i], i + 1) + 1) - 1;
    } else if (text[i] == '(' && i < last_closing) {
      ++depth;
    } else if (text[i] == ')' && depth > 0) {
      --depth;
    } else if (text[i] == separator && depth == 0) {
      parts.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  parts.push_back(trim(text.substr(start)));
}

std::vector<std::string_view> split_expressions(std::string_view list) {
  std::vector<std::string_view> items;
  split_outside(list, ',', items);
  return items;
}

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::string shown = abridged(text, kLongest);
  std::ranges::replace_if(
      shown, [](unsigned char symbol) { return symbol < ' '; }, ' ');
  return "'" + shown + "'";
}

std::string abridged(std::string_view text, std::size_t longest) {
  return std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

}  // namespace nimbit
