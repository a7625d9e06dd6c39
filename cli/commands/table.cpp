// nimbit table
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command table_command() {
  const auto arguments = std::make_shared<JobArguments<GameTable>>();
  return {
      "table",
      "Fill a game's table: 1 for a P-position, or Grundy values",
      arguments->common.after(
          arguments->game.before(
              {{"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->job.size, true},
               {"--grundy", "", "Grundy values instead of outcomes", &arguments->job.grundy},
               {"--packed", "", "With npy: eight outcomes to a byte", &arguments->job.packed},
               {"--summary", "", "Print totals instead of cells", &arguments->job.summary},
               {"--slice", "AXIS=N", "Keep only the cells with z=5, say, and drop that axis",
                &arguments->job.slice},
               {"--window", "X0..X1,Y0..Y1", "Draw only this part of the picture",
                &arguments->job.window},
               {"--every", "N", "Keep only each N-th cell along each axis", &arguments->job.every},
               {"--line", "X,Y:DX,DY", "Keep only the cells (X,Y) + k (DX,DY)",
                &arguments->job.line},
               records_argument(arguments->job.keep),
               first_argument(arguments->job.keep),
               arguments->common.checkpoint_argument()}),
          "bfile, grid, positions, rows, csv, npy, png, or with --summary, json"),
      {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
       "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e5 --summary",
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
