// Finds the lattice of a patch by string matching on hashes of its columns. The width of the
// lattice is the least period of the columns. Its height is the least rise at which the lower half
// of the patch recurs, with its columns rotated; the rotation is the shift.
#include "host/games/rules/periodicity.hpp"
#include "host/games/sectors/guess.hpp"

namespace nimbit::sectors {
namespace {

// Hashes are polynomials in this number. Unlike 2^64, a prime modulus has no collisions that the
// self-similar rows of a game would meet.
constexpr u64 kBase = 0x0123'4567'89AB'CDEF;
constexpr u64 kPrime = (u64{1} << 61) - 1;

u64 multiply_add(u64 a, u64 b, u64 c) {
  const u128 result = u128{a} * b + c;
  const u64 folded = (low_word(result) & kPrime) + low_word(result >> 61);
  return folded >= kPrime ? folded - kPrime : folded;
}

void add_row(std::vector<u64>& hashes, const Value* row) {
  for (u64& hash : hashes) hash = multiply_add(hash, kBase, *row++);
}

std::vector<u64> hash_columns(const Patch& patch, i64 width, i64 height, const Deadline& deadline) {
  std::vector<u64> hashes(static_cast<std::size_t>(width));
  for (i64 y = 0; y < height; ++y) {
    deadline.tick(hashes.size());
    add_row(hashes, patch.row(y));
  }
  return hashes;
}

// The least r with moved[(i + r) mod n] = original[i] for all i, where both have n items.
std::optional<i64> rotation(const std::vector<u64>& original, const std::vector<u64>& moved) {
  const std::size_t count = original.size();
  Borders<u64> search(count);
  for (const u64 hash : original) search.add(hash);
  search.add(kPrime);  // no hash has this value
  for (std::size_t i = 0; i < 2 * count; ++i) {
    if (search.add(moved[i < count ? i : i - count]) == count)
      return static_cast<i64>(i + 1 - count);
  }
  return std::nullopt;
}

std::optional<Lattice> lattice_of_width(const Patch& patch, i64 width, const Deadline& deadline) {
  const i64 half = patch.height / 2;
  const std::vector<u64> lowest = hash_columns(patch, width, half, deadline);
  u64 weight = 1;  // of a row that has just left the half
  for (i64 y = 0; y < half; ++y) weight = multiply_add(weight, kBase, 0);
  std::vector<u64> risen = lowest;
  for (i64 rise = 1; rise <= half; ++rise) {
    deadline.tick(risen.size());
    add_row(risen, patch.row(half + rise - 1));
    const Value* left = patch.row(rise - 1);
    for (u64& hash : risen) hash = multiply_add(kPrime - weight, *left++, hash);
    if (const auto shift = rotation(lowest, risen)) return Lattice{width, *shift, rise};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Pattern> guess_pattern(Patch& patch, const Deadline& deadline) {
  const std::vector<u64> columns = hash_columns(patch, patch.width, patch.height, deadline);
  const i64 width = patch.width - borders(columns).back();
  if (2 * width > patch.width) {
    patch.width *= 2;
    return std::nullopt;
  }
  const auto found = lattice_of_width(patch, width, deadline);
  if (!found) {
    patch.height *= 2;
    return std::nullopt;
  }
  Pattern pattern{*found, std::vector<Value>(static_cast<std::size_t>(width * found->height))};
  for (Point p; p.y < found->height; ++p.y) {
    deadline.tick(static_cast<std::size_t>(width));
    for (p.x = 0; p.x < width; ++p.x)
      pattern.cells[found->cell(patch.corner + p)] = patch.row(p.y)[p.x];
  }
  return pattern;
}

}  // namespace nimbit::sectors
