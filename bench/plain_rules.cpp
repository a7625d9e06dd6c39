// The baselines for everyday games, each written for its one game. All print one number.
// Usage: plain_rules JOB N
#include <algorithm>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

using Number = std::uint64_t;
using Values = std::vector<std::uint32_t>;

// Collects the values of a position's options, and returns the least number that is none of them.
class Mex {
 public:
  void add(Number value) { last_turn_[value] = turn_; }

  std::uint32_t take() {
    std::uint32_t mex = 0;
    while (last_turn_[mex] == turn_) ++mex;
    ++turn_;
    return mex;
  }

 private:
  std::vector<Number> last_turn_ = std::vector<Number>(1 << 17);
  Number turn_ = 1;
};

// Returns the sum of the Grundy values of a box. options(x, y, values, mex) offers those of (x,y).
template <class Options>
Number total_of_values(Number rows, Number columns, Options options) {
  Values values(rows * columns);
  Mex mex;
  Number total = 0;
  for (Number x = 0; x < rows; ++x) {
    for (Number y = 0; y < columns; ++y) {
      options(x, y, values, mex);
      total += values[x * columns + y] = mex.take();
    }
  }
  return total;
}

Number lasker(Number size) {
  return total_of_values(size, 1, [](Number n, Number, const Values& values, Mex& mex) {
    for (Number k = 1; k <= n; ++k) mex.add(values[n - k]);
    for (Number k = 1; k < n; ++k) mex.add(values[k] ^ values[n - k]);
  });
}

Number divisors(Number size) {
  return total_of_values(size, 1, [](Number n, Number, const Values& values, Mex& mex) {
    for (Number k = 1; k < n; ++k) {
      if (n % k == 0) mex.add(values[n - k]);
    }
  });
}

Number euclid(Number side) {
  return total_of_values(side, side, [side](Number x, Number y, const Values& values, Mex& mex) {
    for (Number left = x; y > 0 && left >= y;) mex.add(values[(left -= y) * side + y]);
    for (Number left = y; x > 0 && left >= x;) mex.add(values[x * side + (left -= x)]);
  });
}

Number powers_of_two(Number size) {
  return total_of_values(size, 1, [](Number n, Number, const Values& values, Mex& mex) {
    for (Number k = 1; k <= n; k *= 2) mex.add(values[n - k]);
  });
}

Number octal_007(Number size) {
  return total_of_values(size, 1, [](Number n, Number, const Values& values, Mex& mex) {
    for (Number k = 0; 2 * k + 3 <= n; ++k) mex.add(values[k] ^ values[n - 3 - k]);
  });
}

Number two_moves(Number side) {
  return total_of_values(side, side, [side](Number x, Number y, const Values& values, Mex& mex) {
    if (x >= 2 && y >= 1) mex.add(values[(x - 2) * side + y - 1]);
    if (x >= 1 && y >= 3) mex.add(values[(x - 1) * side + y - 3]);
  });
}

// The P-positions of Fibonacci Nim, whose second entry is the most that the next move may take.
Number fibonacci_nim(Number side) {
  std::vector<std::uint8_t> is_p(side * side);
  for (Number n = 0; n < side; ++n) {
    for (Number most = 0; most < side; ++most) {
      bool wins = false;
      for (Number k = 1; k <= std::min(most, n) && !wins; ++k)
        wins = is_p[(n - k) * side + std::min(2 * k, n - k)] == 1;
      is_p[n * side + most] = wins ? 0 : 1;
    }
  }
  return static_cast<Number>(std::ranges::count(is_p, 1));
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::map<std::string, std::function<Number(Number)>> jobs{{"lasker", lasker},
                                                                  {"divisors", divisors},
                                                                  {"euclid", euclid},
                                                                  {"powers", powers_of_two},
                                                                  {"0.007", octal_007},
                                                                  {"two-moves", two_moves},
                                                                  {"fibonacci-nim", fibonacci_nim}};
  std::cout << jobs.at(words.at(0))(std::stoull(words.at(1))) << '\n';
}
