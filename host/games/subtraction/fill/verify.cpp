#include "host/games/subtraction/fill/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit {

reference::SubtractionGame reference_game(const TableJob& job) {
  if (job.move_cells) return {job.sizes, job.move_cells, job.play.grundy, job.play.misere};
  const auto position = [&](const Point& point) {
    return reference::Position(point.data(), point.data() + job.sizes.size());
  };
  std::vector<reference::Position> moves;
  moves.reserve(job.moves.size());
  for (const Point& move : job.moves) moves.push_back(position(move));
  std::vector<reference::SubtractionGame::Ray> rays;
  rays.reserve(job.rays.size());
  for (const Ray& ray : job.rays) rays.push_back({position(ray.offset), position(ray.step)});
  return {job.sizes, moves, job.play.grundy, job.play.misere, std::move(rays)};
}

reference::Table reference_table(const reference::SubtractionGame& game, const Geometry& geometry) {
  reference::Table table(game);
  if (geometry.before == nullptr) return table;
  geometry.before->cells.for_each_block([&](const CellBlock& block) {
    for (u64 cell = block.first(); cell < block.end(); ++cell)
      table.assume(cell, block.value(cell));
  });
  table.go_to(geometry.first_cell);
  return table;
}

TableTotals totals_from(const reference::Tally& tally) {
  return {tally.p_positions, tally.sum, tally.max};
}

void report_cell(const reference::SubtractionGame& game, u64 cell, std::string_view finder,
                 u32 found, std::string_view authority, u32 expected) {
  throw Mismatch(fmt::format("position ({}): {} has {}, and {} has {}",
                             fmt::join(game.position(cell), ","), finder, found, authority,
                             expected));
}

void compare_totals(std::string_view place, TableTotals found, TableTotals expected) {
  if (found == expected) return;
  const auto describe = [](TableTotals totals) {
    return fmt::format("{} P-positions, sum {}, max {}", totals.p_positions, totals.sum,
                       totals.max);
  };
  throw Mismatch(fmt::format("totals of {}: found {}; expected {}", place, describe(found),
                             describe(expected)));
}

void recount(const reference::SubtractionGame& game, const CellBlock& block, u64 first,
             TableTotals found) {
  reference::Tally tally;
  for (u64 cell = first; cell < block.end(); ++cell) tally.add(game, block.value(cell));
  compare_totals(fmt::format("cells {}..{}", first, block.end() - 1), found, totals_from(tally));
}

StartCheck::StartCheck(const reference::SubtractionGame& game, const Geometry& geometry,
                       double seconds)
    : game_(game), seconds_(seconds), verified_(geometry.first_cell) {
  constexpr double kMostBytes = 128 << 20;
  if (seconds <= 0) return;
  const auto use = [this](auto table) {
    next_ = [own = std::move(table)]() mutable { return own.next(); };
  };
  if (std::isinf(seconds)) {
    use(reference_table(game, geometry));
  } else if (game.sizes().size() == 1 && !game.grundy()) {
    if (reference::OneHeapOutcomes::bytes(game) <= kMostBytes)
      use(reference::OneHeapOutcomes(game));
  } else if (reference::Table::bytes(game) <= kMostBytes) {
    use(reference::Table(game));
  }
}

void StartCheck::check(const CellBlock& block) {
  constexpr u64 kCellsBetweenLooks = 64;
  if (!next_ || verified_ < block.first()) return;
  const Stopwatch stopwatch;
  for (; verified_ < block.end(); ++verified_) {
    if (verified_ % kCellsBetweenLooks == 0 && stopwatch.seconds() > seconds_) break;
    const u32 expected = next_();
    if (block.value(verified_) == expected) continue;
    report_cell(game_, verified_, "the back end", block.value(verified_), "the reference",
                expected);
  }
  seconds_ -= stopwatch.seconds();
}

void compare_blocks(const reference::SubtractionGame& game, const CellBlock& block,
                    std::string_view name, const CellBlock& other, std::string_view other_name) {
  const u64 end = std::min(block.end(), other.end());
  for (u32 digit = 0; digit < block.digits(); ++digit) {
    for (u64 cell = std::max(block.first(), other.first()); cell < end; cell += 64) {
      const u64 differences =
          (block.bits(digit, cell) ^ other.bits(digit, cell)) & low_bits(end - cell);
      if (differences == 0) continue;
      const u64 place = cell + lowest_bit(differences);
      report_cell(game, place, name, block.value(place), other_name, other.value(place));
    }
  }
}

}  // namespace nimbit
