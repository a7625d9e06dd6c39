#include "host/games/rules/move_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <primesieve.hpp>

#include "host/base/machine.hpp"
#include "host/games/rules/linear_family.hpp"
#include "host/io/checksum.hpp"
#include "host/store/job_spelling.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/table/cpu/ray_outcomes.hpp"
#include "kernels/table/cpu/ray_wavefront.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

// The polynomial's value at k, over `divisor`. It is capped at kMostCells, which fits no box.
u64 evaluate(const Polynomial& polynomial, u64 k, u64 divisor) {
  u128 value = 0;
  for (std::size_t power = polynomial.size(); power-- > 0;) {
    value = value * k + polynomial[power];
    if (value / divisor >= kMostCells) return kMostCells;
  }
  return low_word(value / divisor);
}

Point member(const Family& family, u64 k) {
  Point move{};
  for (std::size_t axis = 0; axis < kMaxDimensions; ++axis) {
    move[axis] = evaluate(family.entries[axis], k, family.divisor);
  }
  return move;
}

// No entry falls as k grows, so the members that fit are the first ones.
u64 members_in(const Family& family, const std::vector<u64>& sizes) {
  u64 count = 0;
  for (u64 step = kMostCells; step > 0; step /= 2) {
    if (fits_box(member(family, count + step), sizes)) count += step;
  }
  return count;
}

std::optional<Ray> as_ray(const Family& family) {
  Ray ray{};
  for (std::size_t axis = 0; axis < kMaxDimensions; ++axis) {
    const Polynomial& entry = family.entries[axis];
    if (entry.size() > 2 || family.divisor != 1) return std::nullopt;
    if (!entry.empty()) ray.offset[axis] = entry[0];
    if (entry.size() == 2) ray.step[axis] = entry[1];
  }
  return ray;
}

// Rosser and Schoenfeld's upper bound on the number of primes.
double most_primes_below(u64 size) {
  const auto x = static_cast<double>(size);
  return size < 3 ? 0 : 1.26 * x / std::log(x);
}

std::vector<Point> as_points(const std::vector<u64>& cells, const std::vector<u64>& sizes) {
  require_memory(3.0 * sizeof(Point) * static_cast<double>(cells.size()), "the list of moves",
                 "make the box smaller");
  std::vector<Point> points;
  points.reserve(cells.size());
  for (const u64 cell : cells) points.push_back(position_of(cell, sizes));
  return points;
}

bool suits_sieve(const TableJob& job) {
  const std::vector<u64>& moves = *job.move_cells;
  if (moves.size() <= tuning::kFewMoves) return false;
  const Geometry geometry(job);
  const auto is_short = [&](u64 cell) {
    return level_of(position_of(cell, job.sizes)) <= tuning::kShortLevels;
  };
  if (geometry.row_axes() > 0 && moves.size() <= tuning::kFewShortMoves &&
      std::ranges::all_of(moves, is_short)) {
    return false;
  }
  // The sieve holds the whole table, and the other methods only what a move reaches.
  if (moves.back() > geometry.cells() / 8) return true;
  return cpu::Sieve::bytes(geometry) <
         (moves.size() <= tuning::kFewShortMoves ? tuning::kSmallSieveBytes : usable_memory() / 2);
}

// Takes out of `rest`, as rays, the linear families with over `longest_listed` moves in the box.
std::vector<Ray> take_rays(MoveSet& rest, const std::vector<u64>& sizes, u64 longest_listed) {
  std::vector<Ray> rays;
  std::erase_if(rest.families, [&](const Family& family) {
    const auto ray = as_ray(family);
    if (!ray || members_in(family, sizes) <= longest_listed) return false;
    if (std::ranges::count(rays, *ray) > 0) return true;
    if (rays.size() == kMostRays) return false;
    rays.push_back(*ray);
    return true;
  });
  return rays;
}

void require_room_for_moves(double count, const std::vector<u64>& sizes, bool grundy) {
  // So long a list goes to the sieve, whose table is counted now so that a refusal comes early.
  const double table = count > 1e6 ? static_cast<double>(count_cells(sizes)) : 0;
  require_memory(grundy ? 24 * count + table : 16 * count + table / 4,
                 fmt::format("a table with about {:.2g} moves", count), "make the box smaller");
}

MovesInBox find_moves(const MoveSet& game, const std::vector<u64>& sizes, bool grundy,
                      const Watch& watch) {
  count_cells(sizes);
  if (game.last_term) require_terms_up_to(game, sizes[0] - 1);
  double count =
      static_cast<double>(game.moves.size()) + (game.primes ? most_primes_below(sizes[0]) : 0);
  for (const Family& family : game.families)
    count += static_cast<double>(members_in(family, sizes));
  require_room_for_moves(count, sizes, grundy);
  MovesInBox found;
  std::vector<u64>& cells = found.singles;
  cells.reserve(static_cast<std::size_t>(count));
  if (game.primes) primesieve::generate_primes(sizes[0] - 1, &cells);
  for (const Point& move : game.moves) {
    if (fits_box(move, sizes)) cells.push_back(cell_of(move, sizes));
  }
  for (const Family& family : game.families) {
    const u64 members = members_in(family, sizes);
    for (u64 k = 1; k <= members; ++k) cells.push_back(cell_of(member(family, k), sizes));
  }
  for (const GeneralFamily& family : game.general) {
    const MovesInBox more = family.moves_in(sizes, watch);
    cells.insert(cells.end(), more.singles.begin(), more.singles.end());
    found.runs.insert(found.runs.end(), more.runs.begin(), more.runs.end());
  }
  if (!std::ranges::is_sorted(cells)) std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return found;
}

// Sorts the runs, and joins each two that overlap or meet within a row.
void join_runs(std::vector<MoveRun>& runs, u64 columns) {
  std::ranges::stable_sort(runs, {}, &MoveRun::first);
  std::vector<MoveRun> joined;
  for (const MoveRun& run : runs) {
    MoveRun* const last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && run.first <= last->first + last->count &&
        run.first / columns == last->first / columns) {
      last->count = std::max(last->count, run.first + run.count - last->first);
    } else {
      joined.push_back(run);
    }
  }
  runs = std::move(joined);
}

MoveSet with_families_as_rays(MoveSet game) {
  std::erase_if(game.general, [&](const GeneralFamily& family) {
    const std::optional<MoveSet> rays = as_rays(family);
    if (!rays) return false;
    check_rays(family, *rays);
    game.moves.insert(game.moves.end(), rays->moves.begin(), rays->moves.end());
    game.families.insert(game.families.end(), rays->families.begin(), rays->families.end());
    return true;
  });
  game.sort_moves();
  return game;
}

// Beside rays, each listed move is tried from every cell. So if the listed moves outnumber the
// moves on the rays, it is quicker to list those too, for the sieve.
std::optional<TableJob> with_rays_listed(const TableJob& job, const std::vector<u64>& listed) {
  u64 on_rays = 0;
  for (const Ray& ray : job.rays) on_rays += members_in(ray, job.sizes);
  if (listed.size() <= std::max(on_rays, tuning::kFewMoves)) return std::nullopt;
  auto all = std::make_shared<std::vector<u64>>(listed);
  for (const Ray& ray : job.rays) {
    for (u64 k = members_in(ray, job.sizes); k > 0; --k)
      all->push_back(cell_of(ray.offset, job.sizes) + k * cell_of(ray.step, job.sizes));
  }
  const auto middle = all->begin() + std::ssize(listed);
  std::sort(middle, all->end());
  std::inplace_merge(all->begin(), middle, all->end());
  all->erase(std::unique(all->begin(), all->end()), all->end());
  TableJob sieved{
      .sizes = job.sizes, .moves = {}, .play = job.play, .move_cells = all, .is_recast = true};
  const double list_bytes = sizeof(Point) * static_cast<double>(all->size());
  if (cpu::Sieve::bytes(Geometry(sieved)) > tuning::kMostRayBytes + list_bytes) return std::nullopt;
  return sieved;
}

TableJob job_with_rays(const MoveSet& game, const std::vector<u64>& sizes, Play play,
                       const Watch& watch) {
  TableJob job{sizes, {}, play};
  // A ray with a long step has few moves but needs much memory. If too much, such rays are listed.
  for (const u64 longest_listed : {tuning::kShortRay, tuning::kLongestListedRay}) {
    MoveSet rest = game;
    job.rays = take_rays(rest, sizes, longest_listed);
    const CellList listed = list_moves(rest, sizes, play.grundy, watch);
    if (job.rays.empty()) return job_with_moves(listed, sizes, play);
    if (auto sieved = with_rays_listed(job, *listed)) return *std::move(sieved);
    job.moves = as_points(*listed, sizes);
    const Geometry geometry(job);
    const double bytes =
        play.grundy ? cpu::plan_rays(geometry, {}, 1).bytes : cpu::RayOutcomes::bytes(geometry);
    if (bytes < tuning::kMostRayBytes) break;
  }
  return job;
}

}  // namespace

void require_terms_up_to(const MoveSet& game, const std::optional<mpz_class>& heap) {
  if (!game.last_term || (heap && *heap <= *game.last_term)) return;
  throw Refusal(
      fmt::format("the b-file gives the moves only up to its last term, {}, and this needs {}",
                  *game.last_term, heap ? "those up to " + describe_long(*heap) : "all of them"),
      "make the heaps smaller, or give a finite set as one column with @FILE");
}

bool is_bounded(const MoveSet& game) {
  return game.families.empty() && !game.primes && !game.unlisted &&
         std::ranges::all_of(game.general, [](const GeneralFamily& family) {
           return family.box_of_all_moves().has_value();
         });
}

std::optional<MoveSet> as_finite_list(const MoveSet& game, const Watch& watch) {
  require_terms_up_to(game, std::nullopt);
  if (!is_bounded(game)) return std::nullopt;
  MoveSet list = game;
  list.general.clear();
  for (const GeneralFamily& family : game.general) {
    const std::vector<u64> box = family.box_of_all_moves().value();
    const MoveSet alone{.dimensions = game.dimensions, .moves = {}, .general = {family}};
    std::ranges::copy(as_points(*list_moves(alone, box, false, watch), box),
                      std::back_inserter(list.moves));
  }
  list.sort_moves();
  return list;
}

FiniteRules finite_rules(const MoveSet& game, Play play) {
  FiniteRules rules{.dimensions = game.dimensions, .play = play};
  for (const Point& move : game.moves) {
    Vec& entries = rules.moves.emplace_back();
    for (const u64 entry : std::span(move).first(game.dimensions))
      entries.push_back(static_cast<i64>(lesser<u64>(entry, FiniteRules::kCap)));
  }
  return rules;
}

CellList list_moves(const MoveSet& game, const std::vector<u64>& sizes, bool grundy,
                    const Watch& watch) {
  auto [cells, runs] = find_moves(game, sizes, grundy, watch);
  join_runs(runs, sizes.back());
  u64 count = cells.size();
  for (const MoveRun& run : runs) count += run.count;
  if (!runs.empty()) require_room_for_moves(static_cast<double>(count), sizes, grundy);
  cells.reserve(count);
  const auto singles = std::ssize(cells);
  for (const MoveRun& run : runs) {
    for (u64 i = 0; i < run.count; ++i) cells.push_back(run.first + i);
  }
  std::inplace_merge(cells.begin(), cells.begin() + singles, cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return std::make_shared<std::vector<u64>>(std::move(cells));
}

std::optional<RaysAndRuns> as_rays_and_runs(const MoveSet& game, const std::vector<u64>& sizes,
                                            const Watch& watch) {
  if (game.dimensions != 2) return std::nullopt;
  MoveSet rest = with_families_as_rays(game);
  const u64 columns = sizes[1];
  RaysAndRuns found;
  bool has_gaps_in_a_row = false;
  std::erase_if(rest.families, [&](const Family& family) {
    const auto ray = as_ray(family);
    if (!ray) return false;
    const u64 members = members_in(family, sizes);
    // A ray with a long step has few moves, but would need much memory.
    const bool is_steep = level_of(ray->step) > tuning::kShortLevels;
    if (members <= (is_steep ? tuning::kLongestListedRay : tuning::kShortRay)) return false;
    if (ray->step[0] > 0) {
      found.rays.push_back(*ray);
    } else if (ray->step[1] == 1) {
      found.runs.push_back({.first = cell_of(member(family, 1), sizes), .count = members});
    } else if (ray->offset[0] > 0) {
      has_gaps_in_a_row = true;
    }
    return true;
  });
  if (has_gaps_in_a_row) return std::nullopt;
  const auto runs_in = [&](const std::vector<u64>& box) {
    auto [singles, runs] = find_moves(rest, box, false, watch);
    for (const u64 cell : singles) runs.push_back({.first = cell, .count = 1});
    runs.insert(runs.end(), found.runs.begin(), found.runs.end());
    join_runs(runs, columns);
    return runs;
  };
  const std::vector<MoveRun> first_row = runs_in({1, columns});
  if (first_row.empty() || first_row[0].first != 1 || first_row[0].count != columns - 1)
    return std::nullopt;
  found.runs = runs_in(sizes);
  found.runs.erase(found.runs.begin());
  return found;
}

std::string stored_name(const MoveSet& game) {
  constexpr std::size_t kLongestShown = 200;
  // Without these words, a stored condition such as k>=0 has k start at 1.
  std::string name = game.text;
  if (!name.empty() && game.has_variable_from_zero) name += " from 0";
  for (std::size_t i = 0; game.text.empty() && i < game.moves.size(); ++i) {
    name += fmt::format("{}({})", i == 0 ? "" : " ",
                        fmt::join(std::span(game.moves[i]).first(game.dimensions), ","));
  }
  const std::string stored = stored_spelling(name);
  if (stored.size() <= kLongestShown) return name;
  return fmt::format("{}... [{}]", typed_spelling(stored.substr(0, kLongestShown)),
                     Checksum::of(stored));
}

TableJob job_with_moves(const CellList& moves, const std::vector<u64>& sizes, Play play) {
  TableJob job{sizes, {}, play, {}, moves};
  if (suits_sieve(job)) return job;
  return {sizes, as_points(*moves, sizes), play};
}

TableJob cut_to_box(const MoveSet& game, const std::vector<u64>& sizes, Play play,
                    const Watch& watch) {
  count_cells(sizes);
  if (game.families.empty() && game.general.empty())
    return job_with_moves(list_moves(game, sizes, play.grundy, watch), sizes, play);
  const MoveSet recast = with_families_as_rays(game);
  TableJob job = job_with_rays(recast, sizes, play, watch);
  job.is_recast = job.is_recast || recast.general.size() < game.general.size();
  return job;
}

}  // namespace nimbit
