// Runs a job through the C++ library, takes all of its data, and prints their sum.
// Usage: library grundy|outcomes|columns GAME SIZE, or library orders STATISTIC RANGE
#include <iostream>
#include <nimbit/nimbit.hpp>
#include <numeric>

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string& kind = words.at(0);
  const nimbit::Settings settings{.backend = nimbit::Settings::Backend::kCpu, .threads = 1};
  std::uint64_t total = 0;
  const auto add = [&](const auto& values) {
    total = std::accumulate(values.begin(), values.end(), total);
  };
  const nimbit::TakeBatch add_rows = [&](const nimbit::Batch& rows) { add(rows.columns[1].low); };
  nimbit::GameTable table;
  table.game = {words.at(1)};
  table.size = words.at(2);
  table.grundy = kind == "grundy";
  if (kind == "orders") {
    stream(nimbit::Orders{.statistics = words[1], .range = words[2]}, add_rows, settings);
  } else if (kind == "columns") {
    table.statistics = "sum(grundy)";
    table.question.by = "y";
    stream(table, add_rows, settings);
  } else {
    const std::function<void(nimbit::Cells &&)> add_cells = [&](const nimbit::Cells& cells) {
      add(cells.values);
    };
    stream(table, add_cells, settings);
  }
  std::cout << total << '\n';
}
