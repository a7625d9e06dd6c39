#include "host/subtraction/blocks/cursor.hpp"

namespace nimbit::blocks {

Cursor::Cursor(const Tree& tree)
    : tree_(tree), path_(tree.height() + 1, tree.root()), known_(tree.height()) {
  for (u32 height = 1; height <= tree.height(); ++height)
    heights_[tree.axis_at(height)].push_back(height);
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis)
    leaves_[axis].resize(heights_[axis].size() / 64 + 1);
}

Coordinate Cursor::split(std::size_t axis, const mpz_class& coordinate) const {
  Coordinate parts{std::vector<u64>(leaves_[axis].size())};
  mpz_class leaf;
  parts.offset =
      mpz_fdiv_q_ui(leaf.get_mpz_t(), coordinate.get_mpz_t(), tree_.leaf().sides()[axis]);
  for (std::size_t place = 0; place < mpz_size(leaf.get_mpz_t()); ++place)
    parts.leaf.at(place) = mpz_getlimbn(leaf.get_mpz_t(), static_cast<mp_size_t>(place));
  return parts;
}

void Cursor::set_word(std::size_t axis, std::size_t place, u64 word) {
  const u64 changed = std::exchange(leaves_[axis][place], word) ^ word;
  if (changed != 0) known_ = greater(known_, heights_[axis].at(64 * place + highest_bit(changed)));
}

void Cursor::seek(std::size_t axis, const Coordinate& coordinate) {
  for (std::size_t place = 0; place < coordinate.leaf.size(); ++place)
    set_word(axis, place, coordinate.leaf[place]);
  offsets_[axis] = coordinate.offset;
}

void Cursor::seek(std::size_t axis, u64 coordinate) {
  const u64 side = tree_.leaf().sides()[axis];
  for (std::size_t place = 0; place < leaves_[axis].size(); ++place)
    set_word(axis, place, place == 0 ? coordinate / side : 0);
  offsets_[axis] = coordinate % side;
}

}  // namespace nimbit::blocks
