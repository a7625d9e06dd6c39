#include "host/games/subtraction/blocks/tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace nimbit::blocks {
namespace {

// With no more bytes than this, every number fits an Id and an Index.
constexpr std::size_t kMostBytes = std::size_t{1} << 35;
constexpr u64 kStepsToLayOutAPlace = 16;

Entries clamped(const std::vector<mpz_class>& sides) {
  Entries short_sides{1, 1, 1};
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    short_sides.at(axis) = sides[axis].fits_ulong_p() ? sides[axis].get_ui() : kMaxU64;
  return short_sides;
}

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

}  // namespace

// Each height doubles the shortest side that does not yet cover the box. So blocks stay near to
// cubes, and a thin box gets long blocks.
Tree::Tree(FiniteRules rules, const std::vector<mpz_class>& sides, u64 stretch)
    : leaf_(std::move(rules), clamped(sides), stretch), levels_(1) {
  for (std::vector<mpz_class> covered(leaf_.sides().begin(), leaf_.sides().end());;) {
    std::optional<std::size_t> shortest;
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
      if (covered[axis] < sides[axis] && (!shortest || covered[axis] < covered[*shortest]))
        shortest = axis;
    }
    if (!shortest) return;
    covered[*shortest] *= 2;
    Level level{*shortest, levels_.back().doublings};
    ++level.doublings[*shortest];
    levels_.push_back(level);
  }
}

void Tree::grow(const Deadline& deadline, double most_bytes) {
  deadline_ = &deadline;
  most_bytes_ = most_bytes;
  try {
    check_limits(kStepsToLayOutAPlace * leaf_.place_count());
    leaf_.lay_out();
    for (; heights_grown_ <= height(); ++heights_grown_) {
      Faces off_board{};
      for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
        if (heights_grown_ == 0) {
          face_.assign(leaf_.face_places(axis).size(), leaf_.off_board());
          off_board[axis] = intern_face(axis);
        } else {
          const Id half = block(root_).in[axis];
          off_board[axis] = axis == axis_at(heights_grown_) ? half : intern_pair({half, half});
        }
      }
      root_ = find_block(heights_grown_, off_board);
    }
  } catch (const Undecided& error) {
    throw Undecided(fmt::format("{} when {}", error.what(), describe_progress()));
  }
}

std::string Tree::describe_progress() const {
  if (heights_grown_ == 0) return "no block was complete";
  std::vector<std::string> sides;
  for (std::size_t axis = 0; axis < rules().dimensions; ++axis) {
    const mpz_class length = side(heights_grown_ - 1, axis);
    sides.push_back(length <= kMaxU32
                        ? length.get_str()
                        : fmt::format("2^{}", mpz_sizeinbase(length.get_mpz_t(), 2) - 1));
  }
  return fmt::format("{} different blocks had reached the size {}", parts_.blocks.size(),
                     fmt::join(sides, "x"));
}

void Tree::require_room(std::size_t bytes) const {
  if (static_cast<double>(bytes) > most_bytes_)
    throw Undecided(fmt::format("the {} allowed ran out", describe_bytes(most_bytes_)));
}

void Tree::check_limits(u64 steps) {
  std::size_t bytes = bytes_of(parts_.blocks) + bytes_of(parts_.cells) + bytes_of(parts_.pairs) +
                      block_index_.bytes() + pair_index_.bytes();
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis)
    bytes += bytes_of(parts_.faces[axis]) + face_indexes_[axis].bytes();
  deadline_->spend(steps);
  require_room(bytes);
  if (bytes > kMostBytes) throw Undecided("the numbers for blocks ran out");
}

Id Tree::find_block(u32 height, const Faces& in) {
  const u64 hash = mix(mix(0, u64{height} << 32 | in[0]), u64{in[1]} << 32 | in[2]);
  const auto known = block_index_.find(
      hash, [&](Id id) { return block(id).height == height && block(id).in == in; });
  if (known) return *known;
  check_limits(2 * kStepsForALookUp + (height == 0 ? leaf_.work() : 0));
  Block made{height, in, {}, {}};
  if (height == 0) {
    fill_leaf(made);
  } else {
    join_halves(made);
  }
  parts_.blocks.push_back(made);
  return block_index_.add(hash);
}

void Tree::fill_leaf(Block& block) {
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    leaf_.take_face(axis,
                    parts_.faces[axis].data() + block.in[axis] * leaf_.face_places(axis).size());
  }
  const std::size_t first = parts_.cells.size();
  parts_.cells.resize(first + leaf_.cell_count());
  leaf_.fill(&parts_.cells[first]);
  block.halves.fill(static_cast<Id>(first / leaf_.cell_count()));
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    face_.resize(leaf_.face_places(axis).size());
    leaf_.give_face(axis, face_.data());
    block.out[axis] = intern_face(axis);
  }
}

// The upper half takes the face that the lower half gives.
void Tree::join_halves(Block& block) {
  const std::size_t along = axis_at(block.height);
  Id between = block.in[along];
  for (const std::size_t half : {0U, 1U}) {
    Faces in{};
    for (std::size_t axis = 0; axis < kMostHeaps; ++axis)
      in[axis] = axis == along ? between : parts_.pairs[block.in[axis]][half];
    block.halves[half] = find_block(block.height - 1, in);
    between = parts_.blocks[block.halves[half]].out[along];
  }
  const Faces& lower = parts_.blocks[block.halves[0]].out;
  const Faces& upper = parts_.blocks[block.halves[1]].out;
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis)
    block.out[axis] = axis == along ? between : intern_pair({lower[axis], upper[axis]});
}

Id Tree::intern_face(std::size_t axis) {
  std::vector<Value>& faces = parts_.faces[axis];
  const u64 hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(face_.data()), face_.size() * sizeof(Value)});
  const auto known = face_indexes_[axis].find(hash, [&](Id id) {
    return std::equal(face_.begin(), face_.end(), faces.data() + id * face_.size());
  });
  if (known) return *known;
  faces.insert(faces.end(), face_.begin(), face_.end());
  return face_indexes_[axis].add(hash);
}

Id Tree::intern_pair(Pair pair) {
  const u64 hash = mix(0, u64{pair[0]} << 32 | pair[1]);
  const auto known = pair_index_.find(hash, [&](Id id) { return parts_.pairs[id] == pair; });
  if (known) return *known;
  parts_.pairs.push_back(pair);
  return pair_index_.add(hash);
}

}  // namespace nimbit::blocks
