#include "host/games/subtraction/fill/cell_sample.hpp"

#include <algorithm>
#include <numeric>

#include "host/games/rules/vectors.hpp"
#include "host/games/subtraction/fill/verify.hpp"

namespace nimbit {
namespace {

constexpr u64 kProbeCells = 16;
constexpr u64 kMostEntries = 1 << 19;

// A probe lies along one level where it can, so that a back end has to pause only once for it.
void add_probe(const Geometry& geometry, u64 anchor, std::vector<u64>& cells) {
  const bool slanted = geometry.rows >= kProbeCells && geometry.columns >= kProbeCells;
  if (!slanted) {
    const u64 first = std::min(anchor, minus_or_zero(geometry.cells(), kProbeCells));
    for (u64 i = first; i < std::min(first + kProbeCells, geometry.cells()); ++i)
      cells.push_back(i);
    return;
  }
  const u64 row = std::min(anchor / geometry.columns, geometry.rows - kProbeCells);
  const u64 column = std::max(anchor % geometry.columns, kProbeCells - 1);
  for (u64 i = 0; i < kProbeCells; ++i) cells.push_back((row + i) * geometry.columns + column - i);
}

std::vector<u64> choose_cells(const Geometry& geometry, u64 probes,
                              const std::function<u64(u64)>& edge, u64 seed) {
  std::mt19937_64 random(seed);
  std::vector<u64> cells{geometry.first_cell, geometry.cells() - 1};
  for (u64 probe = 0; probe < probes; ++probe) {
    const u64 row_start = random() % geometry.rows * geometry.columns;
    const u64 column = random() % geometry.columns;
    const u64 along_edge = geometry.rows > 1 ? column : 0;
    const std::array anchors{edge(random()) + along_edge,
                             row_start + column,
                             row_start,
                             edge(random()) + along_edge,
                             column,
                             row_start + column,
                             row_start + geometry.columns - 1,
                             row_start + column};
    add_probe(geometry, std::min(anchors[probe % anchors.size()], geometry.cells() - 1), cells);
  }
  std::erase_if(cells, [&](u64 cell) { return cell < geometry.first_cell; });
  sort_unique(cells);
  return cells;
}

}  // namespace

CellSample::CellSample(const reference::SubtractionGame& game, const Geometry& geometry, u64 probes,
                       const std::function<u64(u64)>& edge, u64 seed)
    : game_(game) {
  const u64 each = geometry.moves.size() + 1;
  const auto cells =
      choose_cells(geometry, std::min(probes, kMostEntries / kProbeCells / each + 2), edge, seed);
  values_.resize(cells.size() * each);
  std::vector<u64> options;
  for (const u64 cell : cells) {
    const auto position = game.position(cell);
    const u64 level = std::accumulate(position.begin(), position.end(), u64{0});
    game.list_options(cell, position, options);
    chosen_.push_back({cell, entries_.size(), options.size()});
    options.insert(options.begin(), cell);
    for (const u64 needed : options) entries_.push_back({needed, level, &values_[entries_.size()]});
  }
  std::ranges::sort(entries_, {}, &Entry::cell);
  if (geometry.before != nullptr)
    geometry.before->cells.for_each_block([&](const CellBlock& block) { collect(block); });
}

std::span<const CellSample::Entry> CellSample::wanted(u64 first_cell, u64 end_cell) const {
  return {std::ranges::lower_bound(entries_, first_cell, {}, &Entry::cell),
          std::ranges::lower_bound(entries_, end_cell, {}, &Entry::cell)};
}

void CellSample::collect(const CellBlock& block) const {
  for (const Entry& entry : wanted(block.first(), block.end()))
    *entry.value = block.value(entry.cell);
}

u64 CellSample::check_up_to(u64 end_cell) {
  const std::size_t before = checked_;
  for (; checked_ < chosen_.size() && chosen_[checked_].cell < end_cell; ++checked_) {
    const Chosen& chosen = chosen_[checked_];
    const u32 found = values_[chosen.first_value];
    const u32 expected =
        game_.value(std::span(values_).subspan(chosen.first_value + 1, chosen.options));
    if (found != expected) {
      report_cell(game_, chosen.cell, "the back end", found, "the reference, from its options,",
                  expected);
    }
  }
  return checked_ - before;
}

}  // namespace nimbit
