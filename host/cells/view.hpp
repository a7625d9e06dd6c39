// The part of a table that is asked for: a slice, a smaller box (the `window` option), or a line.
#pragma once

#include <string_view>

#include "host/cells/selection.hpp"
#include "host/cells/stream.hpp"

namespace nimbit {

// It starts as the whole box, and each call narrows what the one before left. Bad text, or a part
// outside the box, is a Refusal.
class TableView {
 public:
  explicit TableView(const LongPoint& sides);

  // "z=5" or "x1=0,x4=2" fixes these coordinates, and drops their axes.
  void slice(std::string_view text);

  // "X0..X1,Y0..Y1", a range for each axis that is left. Cells then keep their true coordinates.
  void window(std::string_view text);

  // "N" keeps every N-th cell along each axis that is left.
  void every(std::string_view text);

  // "X,Y:DX,DY": the cells (X,Y) + k (DX,DY) for k = 0, 1, ... while they are in what is left.
  void line(std::string_view text);

  // Narrows two axes to the shorter one's length: the square that holds every whole antidiagonal.
  void square();

  // Gives the axes other names, for the options and for rows and figures. Files of cells keep the
  // usual names. An empty list changes nothing.
  void rename_axes(const std::vector<std::string>& names) {
    if (!names.empty()) names_ = names;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // An axis is also known by its usual name, and as x1, x2, ... The only axis is also n.
  [[nodiscard]] std::optional<std::size_t> axis_named(std::string_view name) const;

  [[nodiscard]] bool is_line() const { return line_.has_value(); }
  [[nodiscard]] std::size_t dimensions() const { return line_ ? 1 : kept_.size(); }
  [[nodiscard]] const mpz_class& stride() const { return stride_; }
  [[nodiscard]] Selection selection() const;

  // A box at the origin that holds the part. No cell depends on one outside it.
  [[nodiscard]] LongPoint long_box() const;

  // These two throw a Refusal past kMostCells.
  [[nodiscard]] std::vector<u64> box() const { return short_sides(long_box()); }
  [[nodiscard]] TableShape shape(bool grundy, u64 largest_value) const;

 private:
  std::vector<std::string> names_;
  LongPoint first_;
  LongPoint counts_;
  std::vector<std::size_t> kept_;
  mpz_class stride_ = 1;
  bool has_window_ = false;
  std::optional<Selection> line_;
};

}  // namespace nimbit
