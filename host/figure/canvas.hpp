// A sheet to draw on, which becomes a PDF, an SVG or a PNG just large enough for what was drawn.
// Lengths are in points, and y runs down. Cairo does the work. It is loaded when first needed,
// since loading it takes longer than a small job does.
#pragma once

#include <functional>
#include <memory>

#include "host/base/format.hpp"
#include "host/figure/axis.hpp"
#include "host/io/picture.hpp"

struct _cairo;  // NOLINT(*-reserved-identifier,cert-dcl*,readability-identifier-naming)

namespace nimbit::figure {

struct Area {
  double left;
  double top;
  double width;
  double height;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }

  // The places run from 0 to 1, to the right and up.
  [[nodiscard]] double x(double place) const { return left + place * width; }
  [[nodiscard]] double y(double place) const { return bottom() - place * height; }
};

struct TextStyle {
  double size;
  double anchor = 0.5;   // the share of the text's width that lies before its place
  bool upright = false;  // it runs up the page
};

// Throws a MachineFailure that names the package if Cairo is missing.
void require_cairo();

class Canvas {
 public:
  Canvas();

  void line(double x0, double y0, double x1, double y1);
  void frame(Area area);
  void fill(Area area, Colour colour);
  void dot(double x, double y, double radius, Colour colour);

  // The picture is stretched over `area`, and only its part inside `visible` is shown.
  void picture(const Picture& picture, Palette palette, Area area, Area visible);

  // `y` is the middle of a digit's height.
  void text(double x, double y, const Label& label, TextStyle style);
  [[nodiscard]] double width_of(const Label& label, double size) const;

  [[nodiscard]] std::string file(Format format) const;

 private:
  void add(Area covered, std::function<void(_cairo*)> step);

  std::shared_ptr<_cairo> measuring_;
  std::vector<std::function<void(_cairo*)>> steps_;
  double left_ = 0, top_ = 0, right_ = 0, bottom_ = 0;
};

}  // namespace nimbit::figure
