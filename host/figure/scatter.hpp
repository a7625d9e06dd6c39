// A scatter plot of any number of points, made in one pass. A few points are kept as they are, and
// drawn as dots. More are counted in a grid, whose bins double whenever a point falls outside it.
#pragma once

#include "host/figure/figure.hpp"
#include "host/run/journal.hpp"

namespace nimbit::figure {

class Scatter {
 public:
  // With `log`, the points whose y is not positive are left out, and the caption says how many.
  explicit Scatter(bool log) : y_{.log = log} {}

  void add(i128 x, i128 y);
  void list(Archive& archive);

  // `x` may come with the numbers that x = 0 and each next x stand for, as `first` and `cell`.
  // `what` names the points, in the plural.
  [[nodiscard]] std::string draw(Axis x, const std::string& y_name, const std::string& what,
                                 Style style) const;

 private:
  static constexpr u64 kBins = 1024;

  // A key is a coordinate, or its logarithm in fixed point. Key k lies in bin k >> shift, and bin b
  // is counted at b modulo kBins.
  struct Scale {
    bool log = false;
    i128 least = 0;
    i128 most = 0;
    u32 shift = 0;

    [[nodiscard]] i128 key(i128 value) const;
    [[nodiscard]] i128 first_bin() const { return key(least) >> shift; }
    [[nodiscard]] u64 bins() const {
      return static_cast<u64>((key(most) >> shift) - first_bin()) + 1;
    }
    [[nodiscard]] Scale with(i128 value) const;
  };

  static u64 index(i128 x_bin, i128 y_bin) {
    return static_cast<u64>(x_bin) % kBins * kBins + static_cast<u64>(y_bin) % kBins;
  }

  void rescale(const Scale& x, const Scale& y);
  [[nodiscard]] Picture shade(const Rectangle& covers, u64& fullest) const;

  Scale x_;
  Scale y_;
  u64 points_ = 0;
  u64 left_out_ = 0;
  std::vector<std::pair<i128, i128>> few_;
  std::vector<u64> counts_ = std::vector<u64>(kBins * kBins);
};

}  // namespace nimbit::figure
