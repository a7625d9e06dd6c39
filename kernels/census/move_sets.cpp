#include "kernels/census/move_sets.hpp"

#include <algorithm>

namespace nimbit {
namespace {

// Turns C(n, 1), C(n, 2), ... into C(n + 1, 1), C(n + 1, 2), .... An entry that overflows saturates
// at kMaxU64, which, like its true value, is above every rank.
void next_pascal_row(std::vector<u64>& row) {
  for (std::size_t k = row.size(); k-- > 0;) {
    row[k] += std::min(k > 0 ? row[k - 1] : 1, kMaxU64 - row[k]);
  }
}

}  // namespace

MoveSets::MoveSets(u32 moves, u64 last) : moves_(moves) {
  if (moves == 0) {
    largest_ = highest_bit(last) + 1;
    return;
  }
  for (std::vector<u64> row(moves); row.back() <= last; next_pascal_row(row), ++largest_) {
    binomials_.insert(binomials_.end(), row.begin(), row.end());
  }
}

// An empty set follows the last, for mask_after().
MoveSets::MoveSets(std::span<const std::vector<u32>> lists) : moves_(0), listed_(lists.size()) {
  for (const std::vector<u32>& list : lists) {
    moves_ = std::max(moves_, static_cast<u32>(list.size()));
    largest_ = std::max(largest_, list.back());
  }
  binomials_.resize((listed_ + 1) * moves_);
  for (u64 rank = 0; rank < listed_; ++rank)
    std::ranges::reverse_copy(lists[rank], &binomials_[rank * moves_]);
}

u64 MoveSets::rank_past(u32 moves, u32 largest) {
  if (moves == 0) return largest < 64 ? u64{1} << largest : kMaxU64;
  std::vector<u64> row(moves);
  for (u32 n = 0; n < largest; ++n) next_pascal_row(row);
  return row.back();
}

std::vector<u32> MoveSets::set(u64 rank) const {
  std::vector<u32> moves;
  ranking().for_each_move(rank, [&](u32 move) { moves.push_back(move); });
  std::ranges::reverse(moves);
  return moves;
}

std::string MoveSets::name(u64 rank) const {
  std::string text;
  for (const u32 move : set(rank)) text += std::to_string(move) + ',';
  text.pop_back();
  return text;
}

}  // namespace nimbit
