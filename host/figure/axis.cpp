#include "host/figure/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nimbit::figure {
namespace {

constexpr double kMargin = 0.025;
constexpr std::size_t kLongestPlain = 5;     // digits
constexpr std::size_t kLongestMantissa = 4;  // of a tick's label
constexpr const char* kMinus = "\u2212";

mpz_class power_of_ten(u64 exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

std::string digits_of(const mpz_class& number) { return mpz_class(abs(number)).get_str(); }

std::string mantissa_of(const mpz_class& number) {
  const std::string digits = digits_of(number);
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

Label plain(const mpz_class& number, u32 decimals = 0) {
  std::string digits = digits_of(number);
  if (decimals > 0) {
    digits.insert(0, minus_or_zero(decimals + 1, digits.size()), '0');
    digits.insert(digits.size() - decimals, 1, '.');
  }
  return {(number < 0 ? kMinus : "") + digits};
}

Label scientific(const mpz_class& number) {
  constexpr std::size_t kLongest = 30;
  if (number == 0) return {"0"};
  std::string mantissa = mantissa_of(number);
  if (mantissa.size() > kLongest)
    mantissa.replace(kLongest / 2, mantissa.size() - kLongest, "\u2026");
  if (mantissa.size() > 1) mantissa.insert(1, 1, '.');
  return {
      fmt::format("{}{}10", number < 0 ? kMinus : "", mantissa == "1" ? "" : mantissa + "\u00D7"),
      std::to_string(digits_of(number).size() - 1)};
}

std::vector<mpz_class> round_numbers(const Axis& axis, u32 most) {
  const mpz_class step = round_step(axis.last - axis.first, most);
  // A table of side 10^n ends one cell short of that number, which still deserves its tick.
  const mpz_class end = axis.last + (axis.last - axis.first) / 500;
  std::vector<mpz_class> numbers;
  for (mpz_class number = -rounded_down(-axis.first, step); number <= end; number += step)
    numbers.push_back(number);
  if (numbers.size() < 2 && axis.last > axis.first) return round_numbers(axis, most + 1);
  return numbers;
}

// The roundest number that is not far below the axis.
mpz_class offset_of(const Axis& axis) {
  const std::size_t digits = digits_of(std::max<mpz_class>(axis.last - axis.first, 1)).size();
  return rounded_down(axis.first, power_of_ten(digits + 1));
}

Ruler linear_ruler(const Axis& axis, u32 most_labels) {
  const std::vector<mpz_class> numbers = round_numbers(axis, most_labels);
  const auto has_longer = [&](std::size_t most, const auto& text_of) {
    return std::ranges::any_of(
        numbers, [&](const mpz_class& number) { return text_of(number).size() > most; });
  };
  Ruler ruler{{axis.name}, {}};
  mpz_class offset = 0;
  if (axis.decimals == 0 && has_longer(kLongestPlain + 2, digits_of) &&
      has_longer(kLongestMantissa, mantissa_of)) {
    offset = offset_of(axis);
    ruler.title = digits_of(offset).size() > 2 * kLongestPlain || mantissa_of(offset).size() < 3
                      ? scientific(abs(offset))
                      : plain(abs(offset));
    ruler.title.text.insert(0, fmt::format("{} {} ", axis.name, offset < 0 ? "+" : kMinus));
  }
  const auto shown = [&](const mpz_class& number) { return mpz_class(number - offset); };
  const bool is_plain =
      axis.decimals > 0 ||
      !has_longer(kLongestPlain,
                  [&](const mpz_class& number) { return digits_of(shown(number)); }) ||
      has_longer(kLongestMantissa,
                 [&](const mpz_class& number) { return mantissa_of(shown(number)); });
  // Decimals that are 0 in every label are left out.
  u32 dropped = 0;
  while (dropped < axis.decimals && std::ranges::all_of(numbers, [&](const mpz_class& number) {
           return number % power_of_ten(dropped + 1) == 0;
         }))
    ++dropped;
  for (const mpz_class& number : numbers) {
    ruler.ticks.push_back(
        {std::min(axis.place(number), 1.0),
         is_plain ? plain(shown(number) / power_of_ten(dropped), axis.decimals - dropped)
                  : scientific(shown(number))});
  }
  return ruler;
}

Ruler log_ruler(const Axis& axis, u32 most_labels) {
  const std::size_t low = digits_of(axis.first).size() - 1;
  const std::size_t high = digits_of(axis.last).size();
  const u64 stride = divide_up(u64{high - low}, u64{most_labels} + 2);
  const bool is_short = axis.last < 100 * axis.first;
  Ruler ruler{{axis.name}, {}};
  for (u64 exponent = low; exponent <= high; ++exponent) {
    for (int factor = 1; factor < (stride == 1 ? 10 : 2); ++factor) {
      const mpz_class number = factor * power_of_ten(exponent);
      const double place = axis.place(number);
      if (place < 0 || place > 1) continue;
      Label label;
      if (factor == 1 ? exponent % stride == 0 : is_short && (factor == 2 || factor == 5))
        label = high <= kLongestPlain ? plain(number) : scientific(number);
      ruler.ticks.push_back({place, label});
    }
  }
  return ruler;
}

}  // namespace

mpz_class rounded_down(const mpz_class& number, const mpz_class& step) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), number.get_mpz_t(), step.get_mpz_t());
  return quotient * step;
}

mpz_class round_step(const mpz_class& span, u32 parts) {
  for (mpz_class power = power_of_ten(minus_or_zero(digits_of(span).size(), 4));; power *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (factor * power * parts >= span) return factor * power;
    }
  }
}

double Axis::place_of_log(double decimal_log) const {
  const double low = std::log10(first.get_d());
  const double span = std::log10(last.get_d()) - low;
  const double margin = cell == 0 ? kMargin : 0;
  return span > 0 ? margin + (1 - 2 * margin) * (decimal_log - low) / span : 0.5;
}

double Axis::place(const mpz_class& number) const {
  if (log) return place_of_log(std::log10(number.get_d()));
  if (cell > 0) return mpq_class(2 * (number - first) + cell, 2 * (last - first + cell)).get_d();
  if (first == last) return 0.5;
  const double below = is_baseline ? 0 : kMargin;
  return below + (1 - below - kMargin) * mpq_class(number - first, last - first).get_d();
}

double aspect_of(const Axis& x, const Axis& y) {
  return std::clamp(mpq_class(y.last - y.first + y.cell, x.last - x.first + x.cell).get_d(), 0.3,
                    1.5);
}

Ruler ruler_of(const Axis& axis, u32 most_labels) {
  return axis.log && axis.last >= 10 * axis.first ? log_ruler(axis, most_labels)
                                                  : linear_ruler(axis, most_labels);
}

}  // namespace nimbit::figure
