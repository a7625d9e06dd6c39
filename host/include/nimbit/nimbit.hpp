// nimbit's public interface. Games, statistics and positions are written as on the command line,
// and results are verified as they are there. Several threads may call these at once.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "error.hpp"

namespace nimbit {

// No result depends on these.
struct Settings {
  enum class Backend : std::uint8_t { kAuto, kCuda, kCpu, kReference };
  enum class Verify : std::uint8_t { kOff, kSample, kCross, kFull };

  Backend backend = Backend::kAuto;
  Verify verify = Verify::kSample;
  unsigned threads = 0;  // 0 for all cores
};

// The statistics sum and go pass 64 bits.
__extension__ using Wide = unsigned __int128;

struct Sweep {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
  std::string statistics = "period";  // such as "period,term:5"; may be empty
  bool full_only = false;
};

// Calls `take` for each m in order, on the calling thread, with a value for each statistic. What it
// throws ends the sweep, and is passed on.
void sweep(const Sweep& job,
           const std::function<void(std::uint64_t m, std::span<const Wide> values)>& take,
           const Settings& settings = {});

struct Game {
  std::string rules;  // "2,5,7", "(2,1) (1,3)", "wythoff", "mark:3", "@FILE", ...
  bool misere = false;
  std::string defeated{};  // such as "(0,0) (1,0)"
  unsigned max_heap = 0;   // 0 for no bound
};

struct Table {
  enum class Values : std::uint8_t { kOutcomes, kGrundy };  // an outcome is 1 for a P-position

  std::vector<std::uint64_t> sizes;
  std::vector<std::uint32_t> cells;  // in C order

  // Throws std::out_of_range for a position outside the box.
  [[nodiscard]] std::uint32_t at(const std::vector<std::uint64_t>& position) const;
};

// There is a size for each heap. The table has to fit in memory.
Table fill_table(const Game& game, const std::vector<std::uint64_t>& sizes,
                 Table::Values values = Table::Values::kOutcomes, const Settings& settings = {});

// Numbers are decimal, and of any length.
struct Solution {
  bool is_p_position = false;
  std::optional<std::string> grundy{};  // none in misere play, or if only the outcome was in reach

  // All positions after a winning move, written so that solve() takes them. Empty if no move wins.
  std::vector<std::string> after{};
};

// Several positions, such as "17" or "(3,5)", are a sum.
Solution solve(const Game& game, const std::vector<std::string>& positions,
               double budget_seconds = 30, const Settings& settings = {});

}  // namespace nimbit
