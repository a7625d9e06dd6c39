#include "host/rows/parameters.hpp"

#include <fmt/ranges.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {

Parameters::Parameters(std::string_view ranges,
                       const std::function<bool(const std::string&)>& is_taken,
                       std::string_view noun) {
  constexpr std::size_t kMostParameters = 8;
  std::vector<u64> values;
  try {
    for (auto& [name, range] : parse_definitions(ranges)) {
      if (name != lower_case(name) || name.find('_') < name.size())
        throw BadExpression("has a name that is not letters in lower case and digits");
      // 2e+1 and 2e1 are numbers, and a summary has the keys count and run.
      const bool is_exponent = name[0] == 'e' && (name.size() == 1 || is_digit(name[1]));
      if (is_exponent || is_among(name, "count run") || is_function(name) || is_taken(name) ||
          std::ranges::count(names_, name) > 0) {
        throw Refusal(fmt::format("the parameter {} has a name that means something else", name),
                      "choose another");
      }
      if (names_.size() == kMostParameters) throw Refusal("`for` has at most 8 parameters");
      if (range.last.empty()) range.last = range.first;
      ranges_.push_back(std::move(range));
      names_.push_back(name);
      bounds_.push_back({.low = kMaxU64, .high = 0});
    }
    add_runs(values);
  } catch (const BadExpression& error) {
    throw Refusal(fmt::format("`for` {} {}{}{}", in_quotes(ranges), error.what(),
                              values.empty() ? "" : ", at ", describe(values)),
                  names_.empty() ? "write a=1..30,b=a+1..30" : "");
  }
  if (count_ == 0)
    throw Refusal(fmt::format("the ranges of `for` leave no {}", noun),
                  "put the smaller end of each first");
}

// NOLINTNEXTLINE(misc-no-recursion): a level for each parameter
void Parameters::add_runs(std::vector<u64>& values) {
  constexpr u64 kMostOuter = 1 << 22;
  const auto earlier = row_arithmetic([&](const std::string& name) {
    if (const auto value = value_of(name, values)) return mpz_class(*value);
    throw BadExpression(fmt::format("has {}, which is no earlier parameter", name));
  });
  const mpz_class first = evaluate(ranges_[values.size()].first, earlier);
  const mpz_class last = evaluate(ranges_[values.size()].last, earlier);
  if (first > last) return;
  if (first < 0 || last > kMaxU64 / 2)
    throw BadExpression("leaves the range of a parameter, 0..2^63-1");
  Interval& bound = bounds_[values.size()];
  bound = {.low = lesser<i128>(bound.low, first.get_ui()),
           .high = greater<i128>(bound.high, last.get_ui())};
  const u64 length = mpz_class(last - first + 1).get_ui();
  values.push_back(first.get_ui());
  if (values.size() == ranges_.size()) {
    if (length > kMaxU64 / 2 - count_) throw Refusal("`for` gives more than 2^63 combinations");
    starts_.push_back(std::exchange(count_, count_ + length));
    firsts_.insert(firsts_.end(), values.begin(), values.end());
  } else {
    if ((outer_ += std::min(length, kMostOuter + 1)) > kMostOuter)
      throw Refusal("the parameters before the last have more than 2^22 combinations",
                    "put the longest range last");
    for (u64 i = 0; i < length; ++i, ++values.back()) add_runs(values);
  }
  values.pop_back();
}

std::vector<u64> Parameters::values(u64 combination) const {
  if (names_.empty()) return {};
  NIMBIT_ASSERT(combination < count_);
  const auto run = static_cast<std::size_t>(std::ranges::upper_bound(starts_, combination) -
                                            starts_.begin() - 1);
  const auto first = std::span(firsts_).subspan(run * names_.size(), names_.size());
  std::vector<u64> values(first.begin(), first.end());
  values.back() += combination - starts_[run];
  return values;
}

std::optional<u64> Parameters::value_of(const std::string& name,
                                        std::span<const u64> values) const {
  const auto place = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
  return place < values.size() ? std::optional(values[place]) : std::nullopt;
}

// Parameter i gets i + 1 pairs of parentheses, so that two statistics still differ in their text
// where their parameters have one value.
std::string Parameters::substitute(std::string_view text, std::span<const u64> values) const {
  const auto is_in_name = [](char c) { return std::isalnum(static_cast<u8>(c)) != 0 || c == '_'; };
  std::string result;
  while (!text.empty()) {
    const std::string_view::const_iterator end = is_digit(text[0]) || !is_in_name(text[0])
                                                     ? text.begin() + 1
                                                     : std::ranges::find_if_not(text, is_in_name);
    const std::string word(text.begin(), end);
    const auto place = static_cast<std::size_t>(std::ranges::find(names_, word) - names_.begin());
    result += place < names_.size()
                  ? fmt::format("{0:(>{1}}{2}{0:)>{1}}", "", place + 1, values[place])
                  : word;
    text.remove_prefix(word.size());
  }
  return result;
}

std::string Parameters::describe(std::span<const u64> values) const {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{}{} = {}", i > 0 ? ", " : "", names_[i], values[i]);
  return text;
}

}  // namespace nimbit
