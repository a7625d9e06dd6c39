// The options of the commands for games.
#include "host/base/errors.hpp"
#include "host/jobs/options/commands.hpp"

namespace nimbit::options {
namespace {

constexpr std::string_view kGameTables = "Tables of games";
constexpr std::string_view kProofs = "Proofs for games";

Row game_row(SharedArguments& given) {
  return required(
      {"GAME", kMoves, &given.rules,
       "Moves such as 1,3,4 or \"(2,1) (k,0)\" or \"(1,0) (-1,1)\"; a name such as squares, "
       "wythoff, mark:3, kayles or octal:0.16; @FILE or terms:FILE"});
}

Row size_row(Option& size) {
  return required({"--size SIZE", kSize, &size,
                   "The sides of the box, such as `1000`, `4096x2048` or `256x256x256`"});
}

Row misere_row(bool& misere) {
  return {"--misere", kFlag, &misere, "The player who cannot move wins", "Normal play"};
}

}  // namespace

Synopsis synopsis_of(Arguments<GameTable>& given) {
  GameTable& job = given.job;
  Synopsis command{
      .name = "table",
      .subject = kGameTables,
      .purpose = "Compute a game's table: 1 for a P-position, or Grundy values",
      .formats =
          "bfile, grid, positions, rows, csv, npy, png, pdf, svg; for rows also data and gp; "
          "or with --summary, json",
      .examples = {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
                   "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e18 --summary",
                   "table \"(1,5) (5,1) (6,6)\" --size 1e18 -o sectors.png",
                   "table squares --size 1e6 --grundy --first",
                   "table wythoff --size 100 --where 'outcome==1 && x<=y' --stat y --offset 0",
                   "table wythoff --size 1e4 --grundy --line 0,0:1,1",
                   "table nim:3 --size 64 --grundy --slice z=5 -o nim.png",
                   "table fink --size 768x768x2 --slice z=1 --every 6 -o fink.png"}};
  command.rows = {
      game_row(given),
      size_row(job.size),
      {"--grundy", kFlag, &job.grundy, "Each cell holds its Grundy value", "Outcomes"},
      {"--genus", kFlag, &job.genus,
       "For a game of one heap, writes each heap and its "
       "[genus](glossary.md#games), as `rows` or `csv`. It goes only "
       "with `--window` and `--budget`"},
      {"--value V", kNumber, &job.value,
       "With `--grundy`, a cell holds 1 if its Grundy value is V, and else 0. So `positions` lists "
       "those cells"},
      {"--summary", kFlag, &job.summary,
       "Prints `cells` and `p_positions`, and with `--grundy` also the `sum` and `max` of "
       "`grundy`. With `--value`, it prints `cells` and `with_value`. For rows, it prints `count`, "
       "and the `sum`, `max` and `argmax` of each statistic"},
      in_python_as(
          "stats",
          {"--stat E,...", kList, &job.statistics,
           "Prints [rows](games.md#rows-from-a-table) of a cell's coordinates and these "
           "expressions "
           "in them, `outcome` and `grundy`. `--where`, `--limit`, `--histogram`, `--by` and "
           "`--offset` make rows too. Without any of these, `--records` and `--first` follow the "
           "cells of one dimension",
           "What the cell holds; nothing if `--where` fixes that"}),
      {"--packed", kFlag, &job.packed,
       "With `npy`, stores outcomes as `numpy.packbits(table, axis=-1)` does"},
      {"--slice AXIS=N,...", kAssignments, &job.slice,
       "Keeps the cells with these coordinates, such as `z=5` or `x1=0,x4=2`, and drops those "
       "axes"},
      {"--window X0..X1,Y0..Y1", kWindow, &job.window,
       "Keeps this smaller box. Arrays, grids and antidiagonals start at its corner, and printed "
       "coordinates are the true ones",
       "The whole table"},
      {"--every N", kNumber, &job.every,
       "Keeps each N-th cell along each axis. Without `--window`, it numbers them from 0", "1"},
      {"--line X,Y:DX,DY", kLine, &job.line,
       "Keeps the cells (X,Y) + k (DX,DY) in the box or window, numbered by k from 0. Steps may be "
       "negative. Not with `--every`"},
      {"--method NAME", kText, &job.method,
       "`blocks` computes [equal blocks](games.md#tables-of-any-size) only once, `fill` computes "
       "every cell, and `auto` tries blocks first, or a [period](games.md#periods). "
       "`--backend cuda` and `reference` mean a fill",
       "`auto`"},
      {"--budget SECONDS", kSeconds, &job.budget,
       "Gives up after this long with exit code 4, and says how far it came",
       "30 for blocks; no limit for a fill"}};
  add_questions(command, job.question, job.keep.records, job.keep.first);
  command.share(given,
                {kGame, kOutput, kJson, kFigure, kHeader, kCheckpoint, kEstimate, kComputing});
  command.apply_rules = [&] { job.game = given.game(); };
  return command;
}

Synopsis synopsis_of(StarArguments& given) {
  Star& job = given.job;
  Synopsis command{
      .name = "star",
      .subject = kGameTables,
      .purpose = "Iterate the star operator: a game's P-positions become the next game's moves",
      .formats =
          "a report (default); in a box, the last set as bfile, grid, positions, rows, csv, npy, "
          "png, pdf or "
          "svg; or json",
      .examples = {"star 2,5,7 --misere", "star \"(4,0) (0,3)\" --misere --limit -o limit.json",
                   "star 4,9 --size 72 --misere",
                   "star wythoff --size 100 --steps 1 --format positions",
                   "star \"(4,0) (0,3)\" --size 200 --misere --all-steps -o iterates.png"}};
  command.rows = {
      required({"GAME", kMoves, &job.rules, "The moves, as for `table`"}),
      {"--size SIZE", kSize, &job.size,
       "The sides of a box, in which the iterates of any game are found",
       "All heaps, with a proof"},
      {"--window X0..X1,Y0..Y1", kWindow, &job.window,
       "Keeps this smaller box, as `table` does, and counts its moves. The box then ends at its "
       "far "
       "corner. Without `--size`, it shows a part of the proved sets"},
      misere_row(job.misere),
      {"--steps K", kNumber, &job.steps, "Stops at the K-th iterate", "Until the iterates settle"},
      {"--limit", kFlag, &job.limit,
       "With `--misere`, finds the limit without the steps to it. `steps` is then left out, "
       "or `null` in JSON. Not with `--steps` or `--all-steps`"},
      {"--all-steps", kFlag, &job.all_steps,
       "Writes every iterate, with the step as the first axis. A picture shows them in reading "
       "order, as stripes or panels. Not as `bfile`, nor in 8 dimensions. Without a box, it prints "
       "the moves of every iterate, however long"},
      {"--packed", kFlag, &job.packed, "With `npy`, stores eight cells in a byte"},
      {"--budget SECONDS", kSeconds, &job.budget,
       "Gives up after this long with exit code 4, and prints the iterates that are proved",
       "30 for a proof; no limit for a box"}};
  command.share(given, {kOutput, kJson, kFigure, kHeader, kCheckpoint, kEstimate, kComputing});
  command.apply_rules = [&] {
    if (given.is_search() && (given.to.asks_for_figure() || given.to.header ||
                              given.to.checkpoint_every || given.to.dry_run))
      throw Refusal("figures, headers, dry runs and checkpoints are for a box",
                    "give one with `size` or `window`");
  };
  return command;
}

Synopsis synopsis_of(Arguments<Census>& given) {
  Census& job = given.job;
  Synopsis command{
      .name = "census",
      .subject = kGameTables,
      .purpose = "Print periods or other statistics of every game in a family",
      .formats =
          "rows (default), csv, bfile, data, gp, npy, png, pdf, svg, or with --summary, json",
      .examples = {
          "census --largest 26 --summary", "census --largest 1..22 --grundy --records",
          "census --moves 3 --largest 3..100 --misere -o three.csv",
          "census a,b,a+b --for a=1..30,b=a+1..30 --grundy",
          "census --octal 2 --grundy --where period==0",
          "census --heaps 2 --moves 3 --largest 1..2 --size 50 --stat star_steps --histogram"}};
  command.rows = {
      {"FAMILY", kText, &job.games,
       "A game with parameters, or games:FILE; or else give `--largest` or `--octal`"},
      {"--largest RANGE", kRange, &job.largest,
       "All sets with this largest entry: `3..20`, or `20` for exactly that"},
      {"--moves K", kNumber, &job.moves, "Takes only the sets of K moves", "Any number"},
      {"--heaps D", kNumber, &job.heaps, "The moves are vectors for D heaps", "1"},
      {"--symmetric", kFlag, &job.symmetric,
       "Takes only the one-heap sets that have n - a with each move a below the largest, n"},
      {"--octal D", kNumber, &job.octal, "All octal games 0.d1...dD, in rising order"},
      in_python_as("parameters", {"--for RANGES", kAssignments, &job.parameters,
                                  "The parameters of the game, such as `a=1..30,b=a+1..30`"}),
      in_python_as(
          "stats",
          {"--stat E,...", kList, &job.statistics,
           "The [statistics](#census) to print: `period`, `preperiod`, "
           "`saltus`, `move_count`, `largest`, `p_positions`, `grundy_sum`, `grundy_max`, "
           "`star_steps`, `star_proved`, `star_moves`, `sectors`, `blocks`, parameters, or "
           "expressions in them",
           "For one heap `period,preperiod`, with `saltus` for the Grundy values of infinitely "
           "many "
           "moves, or `period` with `--histogram` or `--offset`; for "
           "several heaps `p_positions`"}),
      {"--size SIZE", kSize, &job.size,
       "The box, for the statistics of a table or of `star`. Without it, `star_steps` holds for "
       "all heaps. For a heap game, `period` is 0 unless so many heaps prove one",
       "10000 heaps for such a period"},
      {"--grundy", kFlag, &job.grundy, "Periods, sectors and blocks are those of the Grundy values",
       "Outcomes"},
      misere_row(job.misere),
      {"--summary", kFlag, &job.summary,
       "Prints `count`, and the `sum`, `max` and `argmax` of each statistic. `argmax` is the first "
       "game that has the maximum. Not with `--records`"}};
  add_questions(command, job.question, job.records, job.first);
  command.share(given,
                {kOutput, kJson, kFigure, kHeader, kCheckpoint, kEstimate, kShard, kComputing});
  return command;
}

Synopsis synopsis_of(PeriodArguments& given) {
  Synopsis command{.name = "period",
                   .subject = kProofs,
                   .purpose = "Prove the least period and preperiod of a one-heap game",
                   .examples = {"period 2,5,7 --grundy", "period 100,400,1201,1601 --json",
                                "period octal:0.16 --grundy"}};
  command.rows = {
      game_row(given),
      {"--grundy", kFlag, &given.grundy, "Finds the period of the Grundy values", "Outcomes"}};
  command.share(given, {kGame, kBudget, kOutput, kJson, kCheckpoint, kComputing});
  return command;
}

Synopsis synopsis_of(SolveArguments& given) {
  Synopsis command{
      .name = "solve",
      .subject = kProofs,
      .purpose = "Say who wins a position or a sum of them, and how",
      .examples = {"solve 2,5,7 10^100", "solve wythoff \"(10^30,10^31)\"",
                   "solve kayles 7 11 10^50 --json", "solve mark:3 10^1000000 -o answer.txt",
                   "solve kayles 3 4 10^20 --misere"}};
  command.rows = {
      game_row(given),
      in_python_as("positions", required({"POSITION...", kPosition, &given.positions,
                                          "17, 10^100, \"(3,5)\" or @FILE; several are a sum"}))};
  command.share(given, {kGame, kBudget, kOutput, kJson, kComputing});
  return command;
}

Synopsis synopsis_of(StrategyArguments& given) {
  Synopsis command{
      .name = "strategy",
      .subject = kProofs,
      .purpose = "Find and prove a closed form for all P-positions; -o saves its certificate",
      .examples = {"strategy \"(1,0) (0,1) (-1,1)\" --misere",
                   "strategy kayles --max-heap 5 --misere",
                   "strategy \"(1,6) (3,3) (4,1)\" --summary",
                   "strategy \"(1,3) (2,-1)\" -o certificate.json"}};
  command.rows = {
      game_row(given),
      {"--summary", kFlag, &given.summary,
       "Stops at the sectors, with the keys `proved`, `method` and `sectors`. For a game without "
       "sectors, it prints the method and the quotient"},
      {"--grundy", kFlag, &given.grundy,
       "Finds the sectors of the Grundy values, and prints them as `--summary` does", "Outcomes"}};
  command.share(given, {kGame, kBudget, kOutput, kJson, kComputing});
  return command;
}

Synopsis synopsis_of(QuotientArguments& given) {
  Synopsis command{
      .name = "quotient",
      .subject = kProofs,
      .purpose = "Find and prove the misere quotient of a heap game; -o saves its certificate",
      .examples = {"quotient kayles", "quotient dawson-kayles --max-heap 33 --json",
                   "quotient octal:0.123 -o certificate.json"}};
  command.rows = {
      required({"GAME", kMoves, &given.rules,
                "kayles, octal:0.123, grundy, mark:2, or moves on one heap such as 1,3,4"}),
      {"--max-heap D", kNumber, &given.max_heap,
       "Stops at heaps of D beans. A partial quotient that gets so far has exit code 0",
       "All heaps"},
      not_in_python({"--misere", kFlag, &given.misere,
                     "Changes nothing: a quotient is always of misere play"})};
  command.add(kBudget, {{"--budget SECONDS", kSeconds, &given.budget,
                         "Gives the last partial quotient after this long, with exit code 4",
                         kUsualBudget}});
  command.share(given, {kOutput, kJson, kComputing});
  return command;
}

Synopsis synopsis_of(CongruentArguments& given) {
  Synopsis command{
      .name = "congruent",
      .subject = kProofs,
      .purpose = "Prove that two positions stay alike whatever is added, or tell them apart",
      .examples = {"congruent \"(1,0) (0,1) (-1,1)\" 0,1 0,3 --misere",
                   "congruent kayles 1,8 4,4 --misere"}};
  command.rows = {game_row(given),
                  required({"P", kPosition, &given.p, "A position, such as \"(2,0)\""}),
                  required({"Q", kPosition, &given.q, "Another"})};
  command.share(given, {kGame, kBudget, kOutput, kJson, kComputing});
  return command;
}

}  // namespace nimbit::options
