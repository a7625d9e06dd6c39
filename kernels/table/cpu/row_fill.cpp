#include "kernels/table/cpu/row_fill.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/table/block_totals.hpp"

namespace nimbit::cpu {
namespace {

bool is_thin(const Geometry& geometry) {
  constexpr u64 kMostSliceCells = 1 << 16;
  return geometry.row_axes() > 0 && geometry.columns < 64 &&
         geometry.cells() / geometry.sizes[0] <= kMostSliceCells;
}

bool has_far_moves(const Geometry& geometry) {
  constexpr u64 kLeastReach = 4 * FarMoves::kChunkCells;
  return geometry.grundy && geometry.columns >= FarMoves::kChunkCells &&
         geometry.halo_cells >= kLeastReach;
}

u64 ring_words(const Geometry& geometry) {
  return std::bit_ceil(
      (has_far_moves(geometry) ? FarMoves::kChunkCells : geometry.halo_cells) / 64 + 4);
}

// The 64 cells from this one on.
u64 bits_in_ring(const u64* ring, u64 wrap, u64 cell) {
  const u128 words = u128{ring[(cell / 64 + 1) & wrap]} << 64 | ring[cell / 64 & wrap];
  return low_word(words >> cell % 64);
}

}  // namespace

double RowFill::bytes(const Geometry& geometry) {
  if (has_far_moves(geometry)) return FarMoves::bytes(geometry);
  // A plane is allocated when its value first appears, and with many moves few values do.
  return 8.0 * static_cast<double>(std::min(ring_words(geometry), geometry.cells() / 64 + 2)) *
         std::min(geometry.planes(), 64U);
}

double RowFill::cycles(const Geometry& geometry) {
  const auto moves = static_cast<double>(geometry.moves.size());
  const auto cells = static_cast<double>(geometry.cells());
  if (is_thin(geometry)) return cells * (2 + moves / 8);
  const auto words = static_cast<double>(divide_up(geometry.columns, 64));
  return static_cast<double>(geometry.rows) * (words * (30 + 4 * moves) + 20 + 5 * moves) + cells;
}

RowFill::RowFill(const Geometry& geometry)
    : geometry_(geometry),
      thin_(is_thin(geometry)),
      row_cells_(thin_ ? geometry.cells() / geometry.sizes[0] : geometry.columns),
      ring_words_(ring_words(geometry)),
      row_(geometry.row_start(geometry.first_row())),
      column_(geometry.first_cell % row_cells_),
      cell_(geometry.first_cell) {
  for (const auto& move : geometry.moves) {
    if (move.rows == 0 && move.columns < 64) near_ |= u64{1} << move.columns;
  }
  if (has_far_moves(geometry)) far_.emplace(geometry);
  if (thin_) {
    describe_slice();
  } else {
    begin_row();
  }
  if (geometry.before != nullptr)
    geometry.before->cells.for_each_block([&](const CellBlock& block) { assume(block); });
}

void RowFill::assume(const CellBlock& block) {
  const u64 largest = totals_of(block, block.first(), block.end(), geometry_.grundy).max;
  while (rings_.size() <= largest) rings_.emplace_back(ring_words_);
  if (far_) far_->keep(block, block.first(), block.end(), static_cast<u32>(rings_.size()));
  const u64 first = std::max(block.first(), far_ ? minus_or_zero(cell_, FarMoves::kChunkCells) : 0);
  for (u32 plane = 0; plane <= largest; ++plane) {
    for (u64 cell = first; cell < block.end(); cell += 64 - cell % 64) {
      rings_[plane][cell / 64 & (ring_words_ - 1)] |=
          block.cells_with(geometry_.grundy ? plane : 1, cell) << cell % 64;
    }
  }
}

Halo RowFill::halo() const {
  const u64 first = geometry_.first_needed(cell_);
  if (far_) return {far_->cells(first, cell_)};
  const auto read = [this](u32 digit, u64 from, u64 to, u64* bits) {
    for (u32 plane = 0; plane < rings_.size(); ++plane) {
      if (geometry_.grundy && (plane >> digit & 1) == 0) continue;
      for (u64 cell = from; cell < to; cell += 64 - cell % 64) {
        add_bits(bits, cell - from,
                 rings_[plane][cell / 64 & (ring_words_ - 1)] >> cell % 64 & low_bits(to - cell));
      }
    }
  };
  return {{first, cell_, geometry_.digits(), read}};
}

void RowFill::begin_row() {
  sources_.clear();
  far_sources_.clear();
  first_move_ = geometry_.columns;
  all_moves_ = 0;
  for (const auto& move : geometry_.moves) {
    if (!geometry_.serves_row(move, row_)) continue;
    first_move_ = std::min(first_move_, move.columns);
    const u64 distance = move.rows * geometry_.columns + move.columns;
    if (far_ && distance >= FarMoves::kChunkCells) {
      far_sources_.push_back({distance, move.columns});
      continue;
    }
    sources_.push_back({distance, move.columns});
    all_moves_ = std::max(all_moves_, move.columns);
  }
}

// Tabulates each cell's moves. The first axis needs no test: a move that leaves it reads zeros.
void RowFill::describe_slice() {
  const u64 cells = row_cells_ + 64;
  near_in_slice_.resize(cells);
  for (const auto& move : geometry_.moves) {
    sources_.push_back({move.rows * geometry_.columns + move.columns, move.columns,
                        std::vector<u64>(cells / 64 + 2)});
  }
  for (u64 cell = 0; cell < cells; ++cell) {
    const Point position = position_of(cell % row_cells_, geometry_.sizes);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Point& delta = geometry_.moves[i].delta;
      bool down = true;
      bool up = sources_[i].distance < 64;
      for (std::size_t axis = 1; axis < geometry_.sizes.size(); ++axis) {
        down = down && delta[axis] <= position[axis];
        up = up && position[axis] + delta[axis] < geometry_.sizes[axis];
      }
      if (down) sources_[i].fits[cell / 64] |= u64{1} << cell % 64;
      if (up) near_in_slice_[cell] |= u64{1} << sources_[i].distance;
    }
  }
}

CellBlock RowFill::next(u64 count) {
  CellBlock block(cell_, count, geometry_.digits());
  if (!far_) fill_chunk(block.end(), block);
  while (cell_ < block.end()) {
    const u64 first = cell_;
    far_->decode(far_sources_, first, column_);
    fill_chunk(std::min(block.end(),
                        first + std::min(FarMoves::kChunkCells - first % 64, row_cells_ - column_)),
               block);
    far_->keep(block, first, cell_, static_cast<u32>(rings_.size()));
  }
  return block;
}

void RowFill::fill_chunk(u64 end, CellBlock& block) {
  while (cell_ < end) {
    u64 length = std::min(64 - cell_ % 64, end - cell_);
    const u64 words = std::min(end - cell_, row_cells_ - column_) / 64;
    if (thin_) {
      fill_word<true>(length, block);
    } else if (!geometry_.grundy && !rings_.empty() && length == 64 && words > 0 &&
               column_ >= std::max(first_move_, all_moves_)) {
      fill_outcome_words(words, block);
      length = 64 * words;
    } else {
      fill_word<false>(length = std::min(length, row_cells_ - column_), block);
    }
    cell_ += length;
    if ((column_ += length) < row_cells_) continue;
    column_ = thin_ ? column_ % row_cells_ : 0;
    if (thin_) continue;
    geometry_.next_row(row_);
    begin_row();
  }
}

// For whole words of one row, in which every cell has all the row's moves.
void RowFill::fill_outcome_words(u64 count, CellBlock& block) {
  u64* const ring = rings_[0].data();
  u64* const plane = block.plane(0);
  const std::span<const Source> sources = sources_;
  const u64 wrap = ring_words_ - 1;
  const u64 near = near_;
  const u64 first = block.first();
  for (u64 cell = cell_, end = cell_ + 64 * count; cell < end; cell += 64) {
    ring[cell / 64 & wrap] = ring[(cell / 64 + 1) & wrap] = 0;
    u64 free = kMaxU64;
    for (const Source& source : sources) free &= ~bits_in_ring(ring, wrap, cell - source.distance);
    u64 taken = near != 0 ? 0 : std::exchange(free, 0);
    for (; free != 0; free &= ~((near | 1) * (free & (0 - free)))) taken |= free & (0 - free);
    add_bits(plane, cell - first, ring[cell / 64 & wrap] = taken);
  }
}

u64 RowFill::playable(u64 length) const {
  if (!geometry_.misere) return low_bits(length);
  if (!thin_) return low_bits(length) & ~low_bits(minus_or_zero(first_move_, column_));
  u64 cells = 0;
  for (const Source& source : sources_)
    cells |=
        bits_at(source.fits.data(), column_) & ~low_bits(minus_or_zero(source.distance, cell_));
  return low_bits(length) & cells;
}

template <bool kThin>
void RowFill::fill_word(u64 length, CellBlock& block) {
  const u64 wrap = ring_words_ - 1;
  const u64 cell = cell_;
  const u64 word = cell / 64 & wrap;
  const bool all_apply = column_ >= all_moves_;
  u64 open = low_bits(length);
  for (u32 value = 0; value < rings_.size() || (open != 0 && value < geometry_.planes()); ++value) {
    if (value == rings_.size()) rings_.emplace_back(ring_words_);
    u64* ring = rings_[value].data();
    // Short moves read into this word and the next, so cells to come have to read as zeros.
    if (cell % 64 == 0) ring[word] = ring[(word + 1) & wrap] = 0;
    u64 free = value == 0 ? playable(length) : open;
    if (!kThin && far_) free &= ~far_->offering(value, cell);
    if (free == 0) continue;
    for (const Source& source : sources_) {
      const u64 options = bits_in_ring(ring, wrap, cell - source.distance);
      if constexpr (kThin) {
        free &= ~(options & bits_at(source.fits.data(), column_));
      } else {
        free &=
            ~(all_apply ? options : options & ~low_bits(minus_or_zero(source.columns, column_)));
      }
    }
    u64 taken = kThin || near_ != 0 ? 0 : std::exchange(free, 0);
    while (free != 0) {
      const u64 lowest = free & (0 - free);
      taken |= lowest;
      free &= ~(((kThin ? near_in_slice_[column_ + lowest_bit(free)] : near_) | 1) * lowest);
    }
    open &= ~taken;
    ring[word] |= taken << cell % 64;
    block.set_each(cell, taken, geometry_.grundy ? value : 1);
  }
}

}  // namespace nimbit::cpu
