// nimbit star
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command star_command() {
  const auto arguments = std::make_shared<JobArguments<Star>>();
  return {"star",
          "Iterate the star operator: a game's P-positions become the next game's moves",
          arguments->common.after(
              {{"GAME", "", "The moves, as for table", &arguments->job.rules, true},
               {"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->job.size, true},
               {"--misere", "", "The player who cannot move wins", &arguments->job.misere},
               {"--limit", "", "With --misere: build the limit in one pass", &arguments->job.limit},
               {"--steps", "K", "Take K steps, instead of going on until it settles",
                &arguments->job.steps},
               {"--all-steps", "", "Write every iterate, with the step as first axis",
                &arguments->job.all_steps},
               {"--packed", "", "With npy: eight cells to a byte", &arguments->job.packed},
               arguments->common.checkpoint_argument()},
              "A report by default; the last set as bfile, grid, positions, rows, csv, npy, png, "
              "pdf or svg; "
              "or json"),
          {"star 4,9 --size 72 --misere", "star wythoff --size 100 --steps 1 --format positions",
           "star \"(4,0) (0,3)\" --size 200 --misere --all-steps -o iterates.png"},
          [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
