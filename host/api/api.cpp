// The public interface, in terms of the rest of the library.
#include <fmt/format.h>

#include <random>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/any_game.hpp"
#include "host/include/nimbit/nimbit.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "host/solve/solve.hpp"

namespace nimbit {
namespace {

// Carries what a caller's own function threw past translated().
struct Thrown {
  std::exception_ptr error;
};

template <class Work>
auto translated(Work work) {
  try {
    return work();
  } catch (const Thrown& thrown) {
    std::rethrow_exception(thrown.error);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw MachineFailure(error.what());
  }
}

RunOptions options_of(const Settings& settings) {
  if (settings.threads > kMostThreads)
    throw Refusal(fmt::format("the limit is {} threads", kMostThreads));
  return {std::array{Backend::kAuto, Backend::kCuda, Backend::kCpu, Backend::kReference}.at(
              static_cast<u8>(settings.backend)),
          settings.threads != 0 ? settings.threads : usable_cores(),
          std::array{Verify::kOff, Verify::kSample, Verify::kCross, Verify::kFull}.at(
              static_cast<u8>(settings.verify)),
          std::random_device()()};
}

AnyGame parse(const Game& game) {
  GameText text{game.rules, game.misere};
  if (!game.defeated.empty()) text.defeated = game.defeated;
  if (game.max_heap != 0) text.max_heap = std::to_string(game.max_heap);
  return parse_any_game(text);
}

// A row is m and its values, each as a Wide.
void pack_rows(const Rows& rows, u64 /*rows_before*/, Text& text) {
  char* out = text.room(rows.m.size() * (rows.columns.size() + 1) * sizeof(Wide));
  const auto append = [&out](Wide value) {
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
  };
  for (std::size_t row = 0; row < rows.m.size(); ++row) {
    append(rows.m[row]);
    for (const Column& column : rows.columns) append(column[row]);
  }
  text.commit(out);
}

}  // namespace

void sweep(const Sweep& job, const std::function<void(std::uint64_t, std::span<const Wide>)>& take,
           const Settings& settings) {
  translated([&] {
    if (job.last < job.first) throw Refusal("the range is reversed");
    const SweepJob whole{{job.first, job.last - job.first + 1},
                         job.statistics.empty() ? std::vector<Stat>() : parse_stats(job.statistics),
                         job.full_only};
    std::vector<Wide> row(whole.stats.size() + 1);
    const std::size_t bytes = row.size() * sizeof(Wide);
    Consumer unpacker([&](std::string_view rows) {
      try {
        for (; !rows.empty(); rows.remove_prefix(bytes)) {
          std::memcpy(row.data(), rows.data(), bytes);
          take(low_word(row[0]), std::span(row).subspan(1));
        }
      } catch (...) {
        throw Thrown{std::current_exception()};
      }
    });
    stream_sweep(whole, {options_of(settings)}, {pack_rows, unpacker});
  });
}

std::uint32_t Table::at(const std::vector<std::uint64_t>& position) const {
  if (!std::ranges::equal(position, sizes, std::less{}))
    throw std::out_of_range("the position is outside the table");
  u64 cell = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    cell = cell * sizes[axis] + position[axis];
  return cells.at(cell);
}

Table fill_table(const Game& game, const std::vector<std::uint64_t>& sizes, Table::Values values,
                 const Settings& settings) {
  return translated([&] {
    const AnyGame parsed = parse(game);
    if (sizes.size() != parsed.dimensions() || std::ranges::count(sizes, 0) > 0)
      throw Refusal(fmt::format("the game needs {} sizes, none of them 0", parsed.dimensions()));
    const u64 cells = count_cells(sizes);
    require_memory(sizeof(u32) * static_cast<double>(cells), "this table", "make the box smaller");
    Table table{sizes, {}};
    table.cells.reserve(cells);
    parsed.table(sizes, values == Table::Values::kGrundy, {options_of(settings)})
        .run([&](const CellBlock& block) {
          for (u64 cell = block.first(); cell < block.end(); ++cell)
            table.cells.push_back(block.value(cell));
        });
    return table;
  });
}

Solution solve(const Game& game, const std::vector<std::string>& positions, double budget_seconds,
               const Settings& settings) {
  return translated([&] {
    if (positions.empty() || !(budget_seconds > 0))
      throw Refusal("solve needs a position, and a positive budget");
    solver::Problem problem{{}, game.misere, options_of(settings), Deadline(budget_seconds)};
    const solver::Answer answer =
        solver::solve(solver::solver_for(parse(game), positions, problem), problem);
    Solution solution{answer.is_p};
    if (answer.grundy) solution.grundy = answer.grundy->get_str();
    for (const solver::Position& position : answer.after.value_or(solver::Sum()))
      solution.after.push_back(solver::describe({position}));
    return solution;
  });
}

}  // namespace nimbit
