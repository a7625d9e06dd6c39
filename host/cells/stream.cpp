#include "host/cells/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {
namespace {

// Every position with a move is a P-position or has a move to one.
double least_p_positions(const Geometry& geometry) {
  double with_a_move = geometry.misere ? 0 : static_cast<double>(geometry.cells());
  for (const auto& move : geometry.moves) {
    double cells = 1;
    for (std::size_t axis = 0; axis < geometry.sizes.size(); ++axis) {
      cells *= static_cast<double>(geometry.sizes[axis] - move.delta[axis]);
    }
    with_a_move = std::max(with_a_move, cells);
  }
  return with_a_move / static_cast<double>(geometry.options + 1);
}

}  // namespace

u64 TableShape::cells() const { return count_cells(sizes); }

std::vector<std::string> axis_names(std::size_t dimensions) {
  std::vector<std::string> names;
  names.reserve(dimensions);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    names.push_back(dimensions <= 3 ? std::string(1, "xyz"[axis]) : fmt::format("x{}", axis + 1));
  }
  return names;
}

CellStream whole_table(const TableJob& job, const TableOptions& options) {
  check_limits(job);
  const Geometry geometry(job);
  return {{job.sizes, axis_names(job.sizes.size()), job.grundy, geometry.largest_value(),
           least_p_positions(geometry)},
          [job, options](const BlockSink& sink) { return fill_table(job, options, sink).report; },
          options.journal,
          [job, options] { return fill_table(job, options); }};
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
  constexpr u64 kBlockCells = 1 << 22;
  const u64 row = shape_.sizes.back();
  const u64 size = row <= kBlockCells ? std::min(kBlockCells / row * row, shape_.cells() - cell_)
                                      : std::min(kBlockCells, row - cell_ % row);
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

}  // namespace nimbit
