// Expands a generating function's text as a power series in a box, as an algebra system would.
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "host/games/rules/vectors.hpp"

namespace nimbit::test {

class Series {
 public:
  using Terms = std::vector<i64>;

  Series(std::string_view text, Vec sizes) : rest_(text), sizes_(std::move(sizes)) {}

  Terms sum() {
    Terms total = fraction();
    while (take('+')) std::ranges::transform(total, fraction(), total.begin(), std::plus{});
    return total;
  }

 private:
  bool take(char symbol) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  i64 number() {
    i64 value = 0;
    for (; !rest_.empty() && std::isdigit(rest_[0]) != 0; rest_.remove_prefix(1))
      value = 10 * value + rest_[0] - '0';
    return value;
  }

  Vec monomial() {
    Vec powers(sizes_.size());
    while (!take('1') && take('x')) {
      const auto axis = static_cast<std::size_t>(number() - 1);
      powers.at(axis) += take('^') ? number() : 1;
      if (!take('*')) break;
    }
    return powers;
  }

  void divide(Terms& terms) {
    EXPECT_TRUE(take('1') && take('-'));
    const Vec step = monomial();
    EXPECT_TRUE(take(')'));
    Vec x(sizes_.size());
    for (std::size_t cell = 0; cell < terms.size(); ++cell, advance(x, sizes_)) {
      if (std::ranges::equal(x, step, std::greater_equal{}))
        terms[cell] += terms[cell - cell_at(step, sizes_)];
    }
  }

  Terms fraction() {
    Terms terms(static_cast<std::size_t>(volume(sizes_)));
    if (take('(')) {
      terms = sum();
      EXPECT_TRUE(take(')'));
    } else if (!take('0')) {
      if (const Vec x = monomial(); std::ranges::equal(x, sizes_, std::less{}))
        terms[cell_at(x, sizes_)] = 1;
    }
    if (!take('/') || !take('(')) return terms;
    const bool product = take('(');
    divide(terms);
    while (product && take('*') && take('(')) divide(terms);
    EXPECT_TRUE(!product || take(')'));
    return terms;
  }

  std::string_view rest_;
  Vec sizes_;
};

}  // namespace nimbit::test
