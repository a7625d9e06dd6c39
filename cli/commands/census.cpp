// nimbit census
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command census_command() {
  const auto arguments = std::make_shared<JobArguments<Census>>();
  Census& job = arguments->job;
  return {
      "census",
      "Print periods or other statistics of every game in a family",
      arguments->common.after(
          {{"FAMILY", "", "A game with parameters, or games:FILE; or else give --largest",
            &job.games},
           {"--for", "RANGES", "The parameters, such as a=1..30,b=a+1..30", &job.parameters},
           {"--largest", "RANGE", "All sets with this largest entry: 3..20, or 20 for exactly that",
            &job.largest},
           {"--moves", "K", "Only the sets of K moves", &job.moves},
           {"--heaps", "D", "Sets of vectors for D heaps", &job.heaps},
           {"--symmetric", "", "Only the sets that have n - a with each a below the largest, n",
            &job.symmetric},
           {"--stat", "E,...",
            "period, preperiod, move_count, largest, p_positions, grundy_sum, grundy_max, "
            "star_steps, star_moves, sectors, blocks, parameters, or expressions in them",
            &job.statistics},
           {"--size", "SIZE", "The box, for the statistics of a table", &job.size},
           {"--grundy", "", "Of the Grundy values, not the outcomes", &job.grundy},
           {"--misere", "", "The player who cannot move wins", &job.misere},
           {"--where", "E", "Keep the rows where this expression is not 0", &job.question.where},
           {"--limit", "K", "Stop after K rows", &job.question.limit},
           {"--records", "", "Keep only the rows whose first statistic is above all before",
            &job.records},
           {"--first", "", "Keep only the rows whose first statistic is new", &job.first},
           {"--summary", "", "Print totals instead of rows", &job.summary},
           {"--histogram", "", "Print each value of the statistic with its count",
            &job.question.histogram},
           {"--offset", "K", "Write the statistic as a b-file, with indices from K",
            &job.question.offset},
           arguments->common.checkpoint_argument(),
           arguments->common.shard_argument()},
          "rows (default), csv, bfile, data, gp, npy, png, pdf, svg, or with --summary, json"),
      {"census --largest 26 --summary", "census --largest 1..22 --grundy --records",
       "census --moves 3 --largest 3..100 --misere -o three.csv",
       "census a,b,a+b --for a=1..30,b=a+1..30 --grundy",
       "census --heaps 2 --moves 3 --largest 1..2 --size 50 --stat star_steps --histogram"},
      [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
