#include "host/games/subtraction/fill/option_sample.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "host/base/errors.hpp"
#include "host/games/rules/vectors.hpp"
#include "host/games/subtraction/fill/verify.hpp"

namespace nimbit {
namespace {

// The table's first cells are always checked: they have few options, and cost next to nothing.
constexpr u64 kFirstCells = 64;

}  // namespace

OptionSample::OptionSample(const reference::SubtractionGame& game, const Geometry& geometry,
                           u64 count, const std::function<u64(u64)>& edge, u64 seed)
    : game_(game), geometry_(geometry) {
  std::mt19937_64 random(seed);
  const u64 first = geometry.first_cell;
  const u64 cells = geometry.cells();
  const auto anywhere = [&] { return first + random() % (cells - first); };
  std::vector<u64> chosen{cells - 1};
  for (u64 cell = first; cell < std::min(cells, kFirstCells); ++cell) chosen.push_back(cell);
  for (u64 i = 0; i < count; ++i) {
    const u64 at_edge =
        std::clamp(minus_or_zero(edge(random()) + random() % 16, 8), first, cells - 1);
    chosen.push_back(i % 4 == 1 ? at_edge : anywhere());
    anchors_.push_back(i % 4 == 1 ? at_edge : anywhere());
  }
  for (std::vector<u64>* list : {&chosen, &anchors_}) {
    sort_unique(*list);
    std::ranges::reverse(*list);
  }
  for (const u64 cell : chosen) chosen_.push_back({cell, game.position(cell)});
  if (geometry.before == nullptr || !geometry.rays.empty()) return;
  geometry.before->cells.for_each_block([&](const CellBlock& block) {
    for (Chosen& each : chosen_) gather(each, block);
  });
}

void OptionSample::list(Archive& archive) {
  const auto list_cells = [&](auto& items, const auto& make) {
    std::vector<u64> cells;
    cells.reserve(items.size());
    for (const auto& item : items) cells.push_back(item.cell);
    u64 count = cells.size();
    archive(count);
    Archive::require(!archive.restoring() || count <= archive.words_left());
    cells.resize(count);
    for (u64& cell : cells) archive(cell);
    if (!archive.restoring()) return;
    items.clear();
    for (const u64 cell : cells) {
      Archive::require(cell < geometry_.cells());
      items.push_back(make(cell));
    }
  };
  list_cells(chosen_, [&](u64 cell) { return Chosen{cell, game_.position(cell)}; });
  list_cells(picked_, [&](u64 cell) { return picked_at(cell); });
  archive.list(anchors_);
  const u64 words = geometry_.largest_value() / 64 + 1;
  for (Chosen& chosen : chosen_) {
    std::vector<u64> seen(words);
    for (const u32 value : chosen.values) seen.at(value / 64) |= u64{1} << value % 64;
    for (u64& word : seen) archive(word);
    for (u64 value = 0; archive.restoring() && value < 64 * words; ++value) {
      if ((seen[value / 64] >> value % 64 & 1) != 0) chosen.add(static_cast<u32>(value));
    }
  }
}

void OptionSample::Chosen::add(u32 value) {
  if (value >= seen.size()) seen.resize(u64{value} + 1);
  if (!seen[value]) values.push_back(value);
  seen[value] = true;
}

OptionSample::Picked OptionSample::picked_at(u64 cell) const {
  auto room = game_.position(cell);
  for (std::size_t axis = 0; axis < room.size(); ++axis)
    room[axis] = game_.sizes()[axis] - 1 - room[axis];
  return {cell, std::move(room)};
}

void OptionSample::gather(Chosen& chosen, const CellBlock& block) const {
  // One P-position among the options settles an outcome.
  const auto unsettled = [&] { return game_.grundy() || chosen.seen.size() < 2; };
  if (!unsettled()) return;
  game_.for_each_move(chosen.position, minus_or_zero(chosen.cell + 1, block.end()),
                      chosen.cell - block.first(), [&](u64 cells_back) {
                        chosen.add(block.value(chosen.cell - cells_back));
                        return unsettled();
                      });
}

void OptionSample::pick(const CellBlock& block) {
  while (!anchors_.empty() && anchors_.back() < block.end()) {
    u64 cell = std::max(anchors_.back(), block.first());
    for (; cell < block.end(); cell += 64) {
      u64 nonzero = 0;
      for (u32 digit = 0; digit < block.digits(); ++digit) nonzero |= block.bits(digit, cell);
      const u64 found = game_.grundy() ? ~nonzero : nonzero;
      if (found == 0) continue;
      cell += lowest_bit(found);
      break;
    }
    if (cell >= block.end()) return;
    while (!anchors_.empty() && anchors_.back() <= cell) anchors_.pop_back();
    picked_.push_back(picked_at(cell));
  }
}

void OptionSample::check_followers(const Picked& picked, const CellBlock& block) const {
  const u32 p_value = game_.grundy() ? 0 : 1;
  game_.for_each_move(picked.room, minus_or_zero(block.first(), picked.cell),
                      block.end() - 1 - picked.cell, [&](u64 cells_on) {
                        if (block.value(picked.cell + cells_on) != p_value) return true;
                        throw Mismatch(
                            fmt::format("position ({}): the back end has a P-position, and the "
                                        "reference has a move from it to the P-position ({})",
                                        fmt::join(game_.position(picked.cell + cells_on), ","),
                                        fmt::join(game_.position(picked.cell), ",")));
                      });
}

u64 OptionSample::check(const CellBlock& block) {
  for (Chosen& chosen : chosen_) gather(chosen, block);
  u64 checked = 0;
  for (; !chosen_.empty() && chosen_.back().cell < block.end(); chosen_.pop_back(), ++checked) {
    const u64 cell = chosen_.back().cell;
    const u32 expected = game_.value(chosen_.back().values);
    if (block.value(cell) != expected) {
      report_cell(game_, cell, "the back end", block.value(cell),
                  "the reference, from its options,", expected);
    }
  }
  pick(block);
  for (const Picked& picked : picked_) check_followers(picked, block);
  return checked;
}

}  // namespace nimbit
