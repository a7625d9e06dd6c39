// nimbit table
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command table_command() {
  const auto arguments = std::make_shared<JobArguments<GameTable>>();
  return {
      "table",
      "Compute a game's table: 1 for a P-position, or Grundy values",
      arguments->common.after(
          arguments->game.before(
              {{"--size", "SIZE", "1000, 4096x2048, 256x256x256 or 1e18", &arguments->job.size,
                true},
               {"--grundy", "", "Grundy values instead of outcomes", &arguments->job.grundy},
               {"--genus", "", "For one heap: rows of each heap and its genus",
                &arguments->job.genus},
               {"--value", "V", "With --grundy: 1 where the value is V, else 0",
                &arguments->job.value},
               {"--packed", "", "With npy: eight outcomes to a byte", &arguments->job.packed},
               {"--summary", "", "Print totals instead of cells", &arguments->job.summary},
               {"--slice", "AXIS=N", "Keep only the cells with z=5, say, and drop that axis",
                &arguments->job.slice},
               {"--window", "X0..X1,Y0..Y1", "Keep only the cells in this smaller box",
                &arguments->job.window},
               {"--every", "N", "Keep only each N-th cell along each axis", &arguments->job.every},
               {"--line", "X,Y:DX,DY", "Keep only the cells (X,Y) + k (DX,DY)",
                &arguments->job.line},
               records_argument(arguments->job.keep),
               first_argument(arguments->job.keep),
               {"--method", "NAME",
                "auto (default), blocks (equal blocks, once each) or fill (every cell)",
                &arguments->job.method},
               {"--budget", "SECONDS",
                "Give up after this long (default: 30 for blocks, never for a fill)",
                &arguments->job.budget},
               arguments->common.checkpoint_argument()}),
          "bfile, grid, positions, rows, csv, npy, png, pdf, svg, or with --summary, json"),
      {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
       "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e18 --summary",
       "table \"(1,5) (5,1) (6,6)\" --size 1e18 -o sectors.png",
       "table squares --size 1e6 --grundy --first",
       "table wythoff --size 1e4 --grundy --line 0,0:1,1",
       "table nim:3 --size 64 --grundy --slice z=5 -o nim.png",
       "table fink --size 768x768x2 --slice z=1 --every 6 -o fink.png"},
      [arguments] {
        arguments->job.game = arguments->game.game();
        return write_job(arguments->job, arguments->common);
      }};
}

}  // namespace nimbit::cli
