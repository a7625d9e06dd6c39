#include "host/cells/stream.hpp"

#include "kernels/table/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace nimbit {

std::vector<std::string> axis_names(std::size_t dimensions) {
  std::vector<std::string> names;
  names.reserve(dimensions);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    names.push_back(dimensions <= 3 ? std::string(1, "xyz"[axis]) : fmt::format("x{}", axis + 1));
  }
  return names;
}

Report for_each_one(const CellStream& cells, const OnesSink& sink) {
  constexpr std::size_t kMostInABatch = 1 << 20;
  NIMBIT_ASSERT(!cells.shape.grundy);
  if (cells.list_ones) return cells.list_ones(sink);
  std::vector<u64> batch;
  return cells.run([&](const CellBlock& block) {
    block.for_each_odd([&](u64 cell) {
      batch.push_back(cell);
      if (batch.size() < kMostInABatch) return;
      sink(batch, cell + 1);
      batch.clear();
    });
    sink(batch, block.end());
    batch.clear();
  });
}

BlockBuilder::BlockBuilder(const TableShape& shape, const BlockSink& sink, Journal* journal)
    : shape_(shape), sink_(sink), kept_(journal, "view", [this](Archive& archive) {
        u64 first = block_ ? block_->first() : cell_;
        archive(first, cell_);
        if (first == cell_) return;
        if (archive.restoring()) {
          Archive::require(first < cell_ && cell_ < shape_.cells());
          const u64 end = std::exchange(cell_, first);
          open_block();
          Archive::require((cell_ = end) < block_->end());
        }
        archive.words(block_->words());
      }) {}

void BlockBuilder::open_block() {
  const u64 row = shape_.sizes.back();
  const u64 size = row <= tuning::kBlockCells
                       ? std::min(tuning::kBlockCells / row * row, shape_.cells() - cell_)
                       : std::min(tuning::kBlockCells, row - cell_ % row);
  block_.emplace(cell_, size, shape_.digits());
}

void BlockBuilder::append(const CellBlock& source, u64 first, u64 count) {
  while (count > 0) {
    if (!block_) open_block();
    const u64 taken = std::min(count, block_->end() - cell_);
    block_->copy(source, first, cell_, taken);
    first += taken;
    count -= taken;
    cell_ += taken;
    if (cell_ < block_->end()) return;
    sink_(*block_);
    block_.reset();
  }
}

void BlockBuilder::append_ones(std::span<const u64> ones, u64 end) {
  while (cell_ < end) {
    if (!block_) open_block();
    cell_ = std::min(end, block_->end());
    for (; !ones.empty() && ones[0] < cell_; ones = ones.subspan(1)) block_->set(ones[0], 1);
    if (cell_ < block_->end()) return;
    sink_(*block_);
    block_.reset();
  }
}

}  // namespace nimbit
