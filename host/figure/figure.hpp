// A figure is a picture fit for a paper: one or more panels with axes, a title and a colour bar.
// This file says what it shows, and figure.cpp where each part goes.
#pragma once

#include <optional>

#include "host/base/format.hpp"
#include "host/figure/axis.hpp"
#include "host/io/picture.hpp"

namespace nimbit::figure {

// What a job tells the code that draws its result.
struct Style {
  Format format;
  bool log = false;       // the vertical axis of a plot is logarithmic
  std::string title{};    // it may hold any bytes
  std::string caption{};  // a second, smaller line

  // On what the figure leaves out or only estimates. They end the caption, whatever the title is.
  std::vector<std::string> remarks{};

  // The user's texts. The first replaces both the title and the caption.
  std::optional<std::string> own_title{};
  std::optional<std::string> x_label{};
  std::optional<std::string> y_label{};

  // Says in the caption how many points a logarithmic axis could not show, if any.
  void note_left_out(u64 count, const std::string& what);
};

// More dots than this would make a large and slow file.
inline constexpr u64 kMostDots = 3000;

// A point or a rectangle, by its places along the two axes.
struct Spot {
  double x;
  double y;
};

struct Rectangle {
  Spot low{0, 0};
  Spot high{1, 1};
};

struct Panel {
  std::string heading{};
  std::optional<Picture> picture{};
  Rectangle picture_covers{};
  std::vector<Rectangle> bars{};
  std::vector<Spot> dots{};
  bool joins_dots = false;
};

// What the shades from `least_shade` up to 1 stand for: the numbers of an axis, or named classes.
struct ColourBar {
  Axis axis;
  double least_shade = 0;
  std::vector<std::string> classes{};
};

struct Figure {
  Axis x;
  std::optional<Axis> y;  // none for a strip
  std::vector<Panel> panels;
  std::optional<ColourBar> bar{};
  Palette palette = Palette::kInk;
  double aspect = 0.64;   // a panel's height over its width
  bool has_grid = false;  // lines part the cells, where they are large enough; each row is labelled
};

// Returns the bytes of the file.
std::string draw(const Figure& figure, const Style& style);

}  // namespace nimbit::figure
