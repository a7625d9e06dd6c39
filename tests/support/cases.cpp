#include "tests/support/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "host/base/numbers.hpp"
#include "host/orbit/question.hpp"

namespace nimbit::test {
namespace {

u64 setting(const char* name, u64 usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_number(text, name) : usual;
}

}  // namespace

u64 rounds(u64 usual) { return usual * setting("NIMBIT_TEST_EFFORT", 1); }

Random::Random() {
  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name() +
                           std::to_string(setting("NIMBIT_TEST_SEED", 1));
  std::seed_seq seeds(name.begin(), name.end());
  engine_.seed(seeds);
}

u64 Random::any_size(u64 most) {
  const u64 least = u64{1} << between(0, highest_bit(most));
  return between(least, least + std::min(least - 1, most - least));
}

Moduli random_moduli(Random& random) {
  const auto selection = static_cast<Subset>(random.between(0, 3));
  if (selection == Subset::kFull || random.between(0, 4) == 0) return {selection};
  if (random.between(0, 3) == 0) {
    const u64 above = random.any_size(low_bits(63));
    const u64 below = random.coin() ? 1 : random.any_size(low_bits(63));
    const u64 common = std::gcd(above, below);
    return {selection,
            false,
            {static_cast<i64>(above / common) * (random.coin() ? 1 : -1), below / common}};
  }
  u64 size = 1 + random.any_size(random.coin() ? 40 : 0x7FFF'FFFE);
  if (size < 1000 && random.between(0, 4) == 0) size *= random.coin() ? size : size * size;
  return {selection, false, static_cast<i32>(size) * (random.coin() ? 1 : -1)};
}

std::string random_plan(Random& random, Moduli moduli, u64 most_step) {
  const auto condition = [&]() -> std::string {
    const u64 step = random.any_size(most_step);
    const char* base =
        std::array{"3", "-6", "3/2", "6/4", "1", "1009", "9"}.at(random.between(0, 6));
    const char* name = moduli.of_orbits && random.coin() ? "m" : "N";
    switch (random.between(0, 9)) {
      case 0:
        return fmt::format("{}=={}", random.coin() ? "order" : "period", random.any_size(70));
      case 1:
        return fmt::format("{}=={}", moduli.of_orbits ? "coaches" : "cosets", random.any_size(30));
      case 2:
        return fmt::format("index=={}", random.any_size(30));
      case 3:
        return "order%2==1";
      case 4:
        return fmt::format("(5-{}*{})%{}==0", random.any_size(9), name, step);
      case 5:
        return fmt::format("index({})=={}", base, random.any_size(4));
      case 6:
        return fmt::format("order({})=={}", base, random.any_size(20));
      case 7:
        return fmt::format("N%{}==1", step);
      default:
        return fmt::format("{}%{}=={}", name, step, random.between(0, step - 1));
    }
  };
  return random.between(0, 2) > 0 ? condition() : condition() + "&&" + condition();
}

TableJob random_table(Random& random, std::size_t dimensions, u64 most_cells) {
  TableJob job{{}, {}, {random.coin(), random.coin()}};
  u64 room = most_cells;
  for (std::size_t left = dimensions; left > 0; --left) {
    const auto even = static_cast<u64>(std::pow(room, 1.0 / static_cast<double>(left)));
    const bool lopsided = random.between(0, 3) == 0;
    job.sizes.push_back(lopsided ? random.any_size(room) : random.between(even / 2 + 1, even));
    room /= job.sizes.back();
  }
  std::set<Point> moves;
  const u64 longest = random.between(0, 4) == 0 ? random.any_size(200) : random.between(1, 6);
  for (u64 count = random.any_size(20); moves.empty() || count > 0;
       count = minus_or_zero(count, 1)) {
    Point move{};
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      if (random.between(0, dimensions) < 2)
        move[axis] = random.between(0, std::min(longest, job.sizes[axis]));
    }
    if (move != Point{}) moves.insert(move);
  }
  job.moves.assign(moves.begin(), moves.end());
  return job;
}

TableJob random_rays(Random& random, std::size_t dimensions, u64 most_cells) {
  while (true) {
    TableJob job = random_table(random, dimensions, most_cells);
    job.moves.resize(std::min<u64>(job.moves.size(), random.between(0, 3)));
    for (u64 count = random.any_size(5); count > 0; --count) {
      Ray ray{};
      Point first{};
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        if (random.coin()) ray.step[axis] = random.any_size(3);
        if (random.between(0, 4) == 0) ray.offset[axis] = random.any_size(70);
        first[axis] = ray.offset[axis] + ray.step[axis];
      }
      if (ray.step != Point{} && fits_box(first, job.sizes)) job.rays.push_back(ray);
    }
    if (!job.rays.empty()) return job;
  }
}

TableJob random_sieve(Random& random, std::size_t dimensions, u64 most_cells) {
  TableJob job = random_table(random, dimensions, most_cells);
  const u64 cells = Geometry(job).cells();
  if (cells == 1) return random_sieve(random, dimensions, most_cells);
  const u64 stride = random.any_size(3);
  std::set<u64> moves;
  for (u64 count = random.any_size(150); count > 0; --count) {
    const u64 move = random.coin() ? random.any_size(cells - 1) : random.between(1, cells - 1);
    moves.insert(std::max<u64>(move / stride * stride, 1));
  }
  job.moves.clear();
  job.move_cells = std::make_shared<std::vector<u64>>(moves.begin(), moves.end());
  return job;
}

TableJob listed(const TableJob& job) {
  std::set<Point> moves(job.moves.begin(), job.moves.end());
  if (job.move_cells) {
    for (const u64 cell : *job.move_cells) moves.insert(position_of(cell, job.sizes));
  }
  for (const Ray& ray : job.rays) {
    for (Point move = ray.offset;;) {
      std::ranges::transform(move, ray.step, move.begin(), std::plus());
      if (!fits_box(move, job.sizes)) break;
      moves.insert(move);
    }
  }
  return {job.sizes, {moves.begin(), moves.end()}, job.play};
}

std::vector<Point> five_moves() { return {{2, 1}, {1, 3}, {5, 2}, {0, 3}, {4, 0}}; }

std::string describe(const SweepJob& job, SweepTiling tiling) {
  std::vector<std::string> names;
  names.reserve(job.stats.size());
  for (const Stat stat : job.stats) names.push_back(column_name(job, stat));
  if (!job.query.asked_filter.empty()) names.push_back(" --where " + job.query.asked_filter);
  return fmt::format(
      "{} {}..{} --base {} --stat {}; selection {}, chunk {}, segment {}, sieving bound {}, "
      "stretch "
      "{}, method {}, wheel {}, table limit {}{}",
      job.moduli.of_orbits ? "sweep" : "orders", job.window.first, job.window.last(),
      text_of(job.moduli.base), fmt::join(names, ","), static_cast<int>(job.moduli.selection),
      tiling.chunk, tiling.segment, tiling.sieving_bound, tiling.stretch,
      static_cast<int>(tiling.method), tiling.wheel, tiling.table_limit,
      tiling.integers_only ? ", integers only" : "");
}

std::string describe(const TableJob& job, TableTiling tiling) {
  const auto text = [&](const Point& move) {
    return fmt::format("({})", fmt::join(move.data(), move.data() + job.sizes.size(), ","));
  };
  std::string moves;
  for (const Point& move : job.move_cells ? listed(job).moves : job.moves) moves += text(move);
  for (const Ray& ray : job.rays) moves += fmt::format(" {}+k{}", text(ray.offset), text(ray.step));
  return fmt::format("table '{}' --size {}{}{}; band {}, slab {}, tile {}, modulus {}", moves,
                     fmt::join(job.sizes, "x"), job.play.grundy ? " --grundy" : "",
                     job.play.misere ? " --misere" : "", tiling.band_rows, tiling.slab_levels,
                     tiling.tile_threads, tiling.modulus);
}

}  // namespace nimbit::test
