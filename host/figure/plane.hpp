// A plane whose points are coloured by a value, made in one pass. Along an axis of more than 1024
// cells, a pixel shows the mean of the values of several.
#pragma once

#include "host/figure/figure.hpp"
#include "host/run/journal.hpp"

namespace nimbit::figure {

class Plane {
 public:
  // Both axes have cells. With `log`, the values that are not positive are left out, and the
  // caption says how many.
  Plane(const std::array<Axis, 2>& axes, bool log);

  void add(std::array<u64, 2> point, i128 value);
  void list(Archive& archive);
  [[nodiscard]] std::string draw(const std::string& name, Style style) const;

 private:
  struct Side {
    explicit Side(const Axis& axis);

    u64 first;
    u64 step;  // from the first number of one pixel to that of the next
    u64 pixels;
    double reach;  // of the pixels, as a share of the axis; the last pixel may stick out
  };

  std::array<Axis, 2> axes_;
  Side x_{axes_[0]};
  Side y_{axes_[1]};
  bool log_;
  u64 left_out_ = 0;
  std::vector<u64> counts_ = std::vector<u64>(x_.pixels * y_.pixels);
  std::vector<u64> sums_ = counts_;  // the bits of doubles, which a checkpoint can hold
};

}  // namespace nimbit::figure
