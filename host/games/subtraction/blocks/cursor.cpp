#include "host/games/subtraction/blocks/cursor.hpp"

namespace nimbit::blocks {

Cursor::Cursor(const Tree& tree)
    : tree_(tree), path_(tree.height() + 1, tree.root()), known_(tree.height()) {
  NIMBIT_ASSERT(tree.block(tree.root()).height == tree.height());
  for (u32 height = 1; height <= tree.height(); ++height)
    heights_[tree.axis_at(height)].push_back(height);
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis)
    leaves_[axis].resize(heights_[axis].size() / 64 + 1);
}

Coordinate Cursor::split(std::size_t axis, const mpz_class& coordinate) const {
  Coordinate parts;
  mpz_class leaf;
  parts.offset =
      mpz_fdiv_q_ui(leaf.get_mpz_t(), coordinate.get_mpz_t(), tree_.leaf().sides()[axis]);
  // Sums wrap around in the cursor's words, so a negative number is its complement there.
  mpz_fdiv_r_2exp(leaf.get_mpz_t(), leaf.get_mpz_t(), 64 * leaves_[axis].size());
  const mp_limb_t* const words = mpz_limbs_read(leaf.get_mpz_t());
  parts.leaf.assign(words, words + mpz_size(leaf.get_mpz_t()));
  return parts;
}

void Cursor::set_word(std::size_t axis, std::size_t place, u64 word) {
  const u64 changed = std::exchange(leaves_[axis][place], word) ^ word;
  if (changed != 0) known_ = greater(known_, heights_[axis].at(64 * place + highest_bit(changed)));
}

void Cursor::seek(std::size_t axis, const Coordinate& coordinate) {
  for (std::size_t place = 0; place < leaves_[axis].size(); ++place)
    set_word(axis, place, place < coordinate.leaf.size() ? coordinate.leaf[place] : 0);
  offsets_[axis] = coordinate.offset;
}

void Cursor::seek(std::size_t axis, u64 coordinate) {
  const u64 side = tree_.leaf().sides()[axis];
  for (std::size_t place = 0; place < leaves_[axis].size(); ++place)
    set_word(axis, place, place == 0 ? coordinate / side : 0);
  offsets_[axis] = coordinate % side;
}

void Cursor::advance_leaf(std::size_t axis, const Coordinate& step, bool carry) {
  const std::vector<u64>& words = leaves_[axis];
  for (std::size_t place = 0; place < words.size() && (carry || place < step.leaf.size());
       ++place) {
    const u128 sum =
        u128{words[place]} + (place < step.leaf.size() ? step.leaf[place] : 0) + (carry ? 1 : 0);
    set_word(axis, place, low_word(sum));
    carry = high_word(sum) != 0;
  }
}

std::vector<Value> read_values(const Tree& tree, const Selection& cells, u64 first, u64 count) {
  Cursor cursor(tree);
  const Selection::Run& row = cells.runs.back();
  const u64 length = row.count.get_ui();
  std::vector<std::pair<std::size_t, Coordinate>> steps;
  for (std::size_t axis = 0; axis < row.step.size(); ++axis) {
    if (row.step[axis] != 0) steps.emplace_back(axis, cursor.split(axis, row.step[axis]));
  }
  std::vector<Value> values(count);
  for (u64 place = 0; place < count;) {
    cursor.seek(cells.position(first + place));
    const u64 row_end = lesser(count, place + length - (first + place) % length);
    for (values[place++] = cursor.value(); place < row_end; values[place++] = cursor.value()) {
      for (const auto& [axis, step] : steps) cursor.advance(axis, step);
    }
  }
  return values;
}

}  // namespace nimbit::blocks
