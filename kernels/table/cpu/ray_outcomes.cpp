#include "kernels/table/cpu/ray_outcomes.hpp"

#include <algorithm>

#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/ray_slab.hpp"

namespace nimbit::cpu {

double RayOutcomes::bytes(const Geometry& geometry) {
  auto rows = static_cast<double>(geometry.halo_rows + 2);
  for (const auto& ray : geometry.rays) rows += static_cast<double>(ray.step.rows + 1);
  return rows * (static_cast<double>(geometry.columns) / 8 + 24);
}

RayOutcomes::RayOutcomes(const Geometry& geometry)
    : geometry_(geometry),
      words_(divide_up(geometry.columns, 64)),
      found_(geometry.halo_rows + 1, words_),
      open_(words_),
      started_(geometry.rays.size()),
      row_(geometry.first_row()),
      start_(geometry.row_start(row_)),
      cell_(geometry.first_cell) {
  for (const auto& ray : geometry.rays)
    offering_.emplace_back(ray.step.rows + 1, ray.step.rows > 0 ? words_ : 0);
  for (const auto& move : geometry.moves) {
    if (move.rows == 0) near_.push_back(move.columns);
  }
  if (geometry.before == nullptr) return;
  for (u64 row = minus_or_zero(row_, geometry.halo_rows); row < row_; ++row) {
    const CellBlock cells =
        geometry.before->cells.block(row * geometry.columns, (row + 1) * geometry.columns);
    std::copy_n(cells.plane(0), words_, found_[row]);
  }
  for_each_saved_row(geometry, [&](std::size_t ray, u64 row, const Lazy<u64>& words) {
    words.read(0, {offering_[ray][row], words_});
  });
}

Halo RayOutcomes::halo() const {
  return {
      {},
      saved_lines(geometry_, row_, [this](std::size_t ray, u64 row, u64 word, std::span<u64> out) {
        std::copy_n(offering_[ray][row] + word, out.size(), out.begin());
        if (word + out.size() == words_)
          out.back() &= low_bits(geometry_.columns - 64 * (words_ - 1));
      })};
}

// For a ray whose step stays in the row: strikes the cells that reach the P-position in `column`.
void RayOutcomes::strike_along(std::size_t ray, u64 column) {
  const u64 step = geometry_.rays[ray].step.columns;
  u64 first = column + geometry_.rays[ray].offset.columns + step;
  if (first >= geometry_.columns || started_[ray][first % step]) return;
  started_[ray][first % step] = true;
  if (step == 1) {
    open_[first / 64] &= low_bits(first % 64);
    std::fill(open_.data() + first / 64 + 1, open_.data() + words_, 0);
    return;
  }
  u64 pattern = 0;
  for (u64 bit = 0; bit < 64; bit += step) pattern |= u64{1} << bit;
  while (first < geometry_.columns) {
    const u64 struck = pattern << first % 64;
    open_[first / 64] &= ~struck;
    first += highest_bit(struck) - first % 64 + step;
  }
}

void RayOutcomes::pick(u64* found) {
  std::fill_n(found, words_, 0);
  for (u64 word = 0; (word = next_nonzero(open_.data(), word, words_)) < words_;) {
    const u64 column = 64 * word + lowest_bit(open_[word]);
    found[word] |= u64{1} << column % 64;
    open_[word] &= open_[word] - 1;
    for (const u64 move : near_) {
      if (column + move < geometry_.columns)
        open_[(column + move) / 64] &= ~(u64{1} << (column + move) % 64);
    }
    for (std::size_t ray = 0; ray < geometry_.rays.size(); ++ray) {
      if (geometry_.rays[ray].step.rows + geometry_.rays[ray].offset.rows == 0)
        strike_along(ray, column);
    }
  }
}

void RayOutcomes::fill_row() {
  const auto serves = [&](const Geometry::Move& move) {
    return geometry_.serves_row(move, start_);
  };
  const u64 first_open = geometry_.misere ? geometry_.first_playable(start_) : 0;
  std::fill(std::fill_n(open_.begin(), first_open / 64, 0), open_.end(), kMaxU64);
  if (first_open / 64 < words_) open_[first_open / 64] &= ~low_bits(first_open % 64);
  open_.back() &= low_bits(geometry_.columns - 64 * (words_ - 1));
  for (const auto& move : geometry_.moves) {
    if (move.rows > 0 && serves(move)) clear_shifted(open_, found_[row_ - move.rows], move.columns);
  }
  for (std::size_t ray = 0; ray < geometry_.rays.size(); ++ray) {
    const auto& [offset, step] = geometry_.rays[ray];
    if (step.rows > 0) {
      const std::span offering(offering_[ray][row_], words_);
      std::ranges::fill(offering, 0);
      if (!serves(step)) continue;
      set_shifted(offering, offering_[ray][row_ - step.rows], step.columns);
      clear_shifted(open_, offering.data(), 0);
      continue;
    }
    started_[ray].assign(step.columns, false);
    if (offset.rows == 0 || !serves(offset)) continue;
    const u64* earlier = found_[row_ - offset.rows];
    for (u64 word = 0; (word = next_nonzero(earlier, word, words_)) < words_; ++word) {
      for (u64 bits = earlier[word]; bits != 0; bits &= bits - 1)
        strike_along(ray, 64 * word + lowest_bit(bits));
    }
  }
  pick(found_[row_]);
  for (std::size_t ray = 0; ray < geometry_.rays.size(); ++ray) {
    const auto& [offset, step] = geometry_.rays[ray];
    if (step.rows == 0 || !serves(offset)) continue;
    set_shifted({offering_[ray][row_], words_}, found_[row_ - offset.rows], offset.columns);
  }
  ++row_;
  geometry_.next_row(start_);
}

CellBlock RayOutcomes::next(u64 count) {
  CellBlock block(cell_, count, 1);
  while (cell_ < block.end()) {
    const u64 column = cell_ % geometry_.columns;
    if (column == 0) fill_row();
    const u64 end = std::min(geometry_.columns, column + (block.end() - cell_));
    const u64* found = found_[row_ - 1];
    const u64 end_word = divide_up(end, 64);
    for (u64 word = column / 64; (word = next_nonzero(found, word, end_word)) < end_word; ++word) {
      const u64 first = std::max(64 * word, column);
      add_bits(block.plane(0), cell_ - block.first() + (first - column),
               found[word] >> first % 64 & low_bits(end - first));
    }
    cell_ += end - column;
  }
  return block;
}

}  // namespace nimbit::cpu
