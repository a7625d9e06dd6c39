// The part of a table that is asked for: a slice, a smaller box (the `window` option), or a line.
#pragma once

#include <string_view>

#include "host/cells/stream.hpp"

namespace nimbit {

// It starts as the whole box, and each call narrows what the one before left. Bad text, or a part
// outside the box, is a Refusal.
class TableView {
 public:
  explicit TableView(const std::vector<u64>& sizes);

  // "z=5" or "x1=0,x4=2" fixes these coordinates, and drops their axes.
  void slice(std::string_view text);

  // "X0..X1,Y0..Y1", a range for each axis that is left.
  void window(std::string_view text);

  // "N" keeps every N-th cell along each axis that is left.
  void every(std::string_view text);

  // "X,Y:DX,DY": the cells (X,Y) + k (DX,DY) for k = 0, 1, ... while they are in the box.
  void line(std::string_view text);

  // Narrows two axes to the shorter one's length: the square that holds every whole antidiagonal.
  void square();

  [[nodiscard]] std::size_t dimensions() const { return is_line_ ? 1 : kept_.size(); }

  // The smallest box at the origin that holds the part. No cell depends on one outside it.
  [[nodiscard]] std::vector<u64> box() const;

  // Cuts the part out of `table`, which has to cover exactly box().
  [[nodiscard]] CellStream apply(const CellStream& table) const;

 private:
  void copy_region(const CellBlock& block, const std::vector<u64>& box,
                   BlockBuilder& builder) const;
  [[nodiscard]] CellStream apply_line(const CellStream& table) const;

  std::vector<std::string> names_;
  Point first_{};
  std::vector<u64> counts_;
  std::vector<std::size_t> kept_;
  u64 stride_ = 1;
  bool is_line_ = false;
  Point last_{};  // of a line
  u64 length_ = 0;
};

}  // namespace nimbit
