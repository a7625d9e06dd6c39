// The options of the commands for orbits, identities and files.
#include "host/base/errors.hpp"
#include "host/jobs/options/commands.hpp"

namespace nimbit::options {
namespace {

constexpr std::string_view kOrbits = "Orbits and orders";
constexpr std::string_view kIdentities = "Counting identities";
constexpr std::string_view kFiles = "Files and this machine";

// Adds all that `sweep` and `orders` have in common.
template <class Job>
void add_sweep(Synopsis& command, SweepArguments<Job>& given) {
  Job& job = given.job;
  command.formats =
      "rows (default), csv, bfile, data, gp, npy, png, pdf, svg, or with --summary, json";
  add_questions(command, job.question, job.keep.records, job.keep.first);
  command.add(
      kRows, {{"--summary", kFlag, &job.summary,
               "Prints `count`, and for each statistic its `sum`, `max` and `argmax` (the first m "
               "with that maximum). With no rows, the last two are `none`, or `null` in JSON"},
              {"--count-at MARKS", kList, &job.question.count_at,
               "Prints rows `mark count`: the kept rows up to each mark, or the aggregates of "
               "those rows that `--stat` lists. MARKS is a list of numbers in the range, or a "
               "rising expression in n = 0, 1, ..., such as `10^n`. Not with `--limit` or a list"},
              in_python_as("parameters",
                           {"--for RANGES", kAssignments, &job.parameters,
                            "Runs the job for each value of these "
                            "[parameters](sequences.md#parameters), such as `b=2..201`. Rows start "
                            "with them, and `--limit` counts within each. Not with `--summary`"})});
  command.share(given,
                {kOutput, kJson, kFigure, kHeader, kCheckpoint, kEstimate, kShard, kComputing});
  command.apply_rules = [&] {
    if (given.statistics && given.statistics->empty())
      throw Refusal("`stat` is empty", "name a statistic");
    // The job could not tell the usual statistic from none, so it is tested here.
    if (given.statistics == job.statistics && (job.question.by || job.question.count_at)) {
      throw Refusal("with `by` or `count-at`, `stat` lists aggregates",
                    "write count, sum(E), min(E) or max(E)");
    }
    if constexpr (std::is_same_v<Job, Sweep>) {
      if (job.full_only) job.statistics.clear();
    }
    job.statistics = given.statistics.value_or(job.statistics);
  };
}

}  // namespace

Synopsis synopsis_of(Arguments<Orbit>& given) {
  Synopsis command{.name = "orbit",
                   .subject = kOrbits,
                   .purpose = "Print the orbit b(0), b(1), ... of m, up to its first 1",
                   .formats = "rows (default), csv, bfile, data, gp or json",
                   .examples = {"orbit 361", "orbit 2^62 --json", "orbit 1..500 -o orbits.csv",
                                "orbit 16 --cycles"}};
  command.rows = {
      required({"M", kRange, &given.job.m, "From 1 to 2^63, or a range such as 1..500"}),
      {"--cycles", kFlag, &given.job.cycles,
       "Prints every cycle of the step on 1..m-1. Each starts at its least member, and they are "
       "sorted by that member"},
      {"--limit K", kNumber, &given.job.limit, "Stops after K terms"},
      {"--offset K", kNumber, &given.job.offset,
       "Writes each term after an index, counted from K. The format is `bfile`, or `gp`"}};
  command.share(given, {kOutput, kJson, kHeader, kComputing});
  return command;
}

Synopsis synopsis_of(SweepArguments<Sweep>& given) {
  Sweep& job = given.job;
  Synopsis command{
      .name = "sweep",
      .subject = kOrbits,
      .purpose = "Print statistics of the orbit of each m in a range",
      .examples = {"sweep 1e9 --full --summary", "sweep 20 --stat steps,sum,go",
                   "sweep 10^12..10^12+10^6 --stat order -o orders.csv", "sweep 1e5 -o periods.png",
                   "sweep 2..1000 --stat coaches --histogram",
                   "sweep 1e13 --full --shard 3/8 -o part{shard}"}};
  command.rows = {
      required({"RANGE", kRange, &job.range,
                "5..100, 100 for 1..100, 5,9,11 or @FILE; m goes up to 2^63"}),
      in_python_as("stats",
                   {"--stat E,...", kList, &given.statistics,
                    "The statistics to print: `m`, `steps`, `period`, `coaches`, `full`, `sum`, "
                    "`go`, `term:K`, "
                    "those of `orders`, or [expressions](notation.md#expressions) in them",
                    "`period`; with `--full`, none, so that only m is printed"}),
      {"--full", kFlag, &job.full_only,
       "Keeps only the m whose orbit, continued past its first 1, visits all of 1..m"},
      {"--primes", kFlag, &job.primes_only,
       "Keeps only the m with a prime 2m - 1. Not with `--full`"}};
  add_sweep(command, given);
  return command;
}

Synopsis synopsis_of(SweepArguments<Orders>& given) {
  Orders& job = given.job;
  Synopsis command{.name = "orders",
                   .subject = kOrbits,
                   .purpose = "Print the multiplicative order of a base modulo each N in a range",
                   .examples = {"orders 30 --base 10 --stat order,cycle",
                                "orders 1e9 --primes --base 10 --where index==1 --count-at 10^n",
                                "orders 1e6 --primes --where index==2 --stat N --offset 1",
                                "orders 1093^2,1093^3"}};
  command.rows = {
      required({"RANGE", kRange, &job.range,
                "5..100, 100 for 1..100, 5,9,11 or @FILE; N goes up to 2^64-1"}),
      {"--base B", kNumber, &job.base, "An integer below 2^63 in size, or a fraction such as 3/2",
       "2"},
      in_python_as("stats", {"--stat E,...", kList, &given.statistics,
                             "The statistics to print: `N`, `phi`, `lambda`, `omega`, `root`, "
                             "`prime`, `order`, `period`, "
                             "`sign`, `index`, `cycle`, `cosets`, or expressions in them",
                             "`order`"}),
      {"--primes", kFlag, &job.primes_only,
       "Keeps only the prime N, and is far faster than a sweep of all N"}};
  add_sweep(command, given);
  return command;
}

Synopsis synopsis_of(Arguments<Go>& given) {
  Synopsis command{.name = "go",
                   .subject = kOrbits,
                   .purpose = "Play Go on a 1 x N board until a position recurs",
                   .examples = {"go 4", "go 12 --json"}};
  command.rows = {required({"N", kNumber, &given.job.n, "From 2 to 300"})};
  command.share(given, {kOutput, kJson, kComputing});
  return command;
}

Synopsis synopsis_of(Arguments<SmithOrBox>& given) {
  SmithOrBox& job = given.job;
  Synopsis command{
      .name = "smith",
      .subject = kIdentities,
      .purpose =
          "Smith forms of multiplication by x + y + z, and plane partitions beside a determinant",
      .examples = {"smith 8 8 8", "smith 2..9 2..9 2..9 --degree 7 --json", "smith --box 3 4 5",
                   "smith --box 2..20 2..20 2..20 --class 8"}};
  command.rows = {
      required({"A", kRange, &job.exponents[0],
                "An exponent, or with `--box` a side; or a range of them"}),
      required({"B", kRange, &job.exponents[1], "Likewise"}),
      required({"C", kRange, &job.exponents[2], "Likewise"}),
      {"--degree R", kRange, &job.degree,
       "Takes only the map from degree R, which may be a range. Not with `--box`", "All degrees"},
      {"--box", kFlag, &job.box,
       "Takes A, B and C as the sides of a box, and counts its plane partitions in two ways"},
      in_python_as("symmetry", {"--class N", kNumber, &job.symmetry,
                                "With `--box`, counts those that are cyclically symmetric (3), "
                                "transpose-complementary (6), or both (8)",
                                "All plane partitions"})};
  command.share(given, {kOutput, kJson, kComputing});
  command.apply_rules = [&] {
    if (job.box ? job.degree : job.symmetry)
      throw Refusal("`class` is for `box`, and `degree` is for exponents", "drop one");
  };
  return command;
}

Synopsis synopsis_of(Arguments<Noncrossing>& given) {
  Synopsis command{
      .name = "noncrossing",
      .subject = kIdentities,
      .purpose =
          "Count the non-crossing connected graphs that each rotation fixes, beside a q-polynomial",
      .examples = {"noncrossing 6", "noncrossing 4 --polynomial", "noncrossing 2..60 --json"}};
  command.rows = {
      required({"N", kRange, &given.job.points, "The points on the circle, or a range of them"}),
      {"--polynomial", kFlag, &given.job.polynomial, "Prints the polynomials too"}};
  command.share(given, {kOutput, kJson, kComputing});
  return command;
}

Synopsis synopsis_of(BfileArguments& given) {
  Bfile& job = given.job;
  Synopsis command{.name = "bfile",
                   .subject = kFiles,
                   .purpose = "Write an OEIS sequence as a b-file",
                   .formats = "bfile (default), data or gp",
                   .examples = {"bfile A137605 --terms 10000 -o b137605.txt",
                                "bfile A001122 --upto 1e6", "bfile --list"}};
  command.rows = {
      in_python_as("sequence",
                   {"ANUMBER", kNumber, &job.sequence, "The sequence, such as A137605"}),
      {"--terms N", kNumber, &job.terms,
       "Writes the first N terms. Either this or `--upto` is required"},
      {"--upto M", kNumber, &job.upto,
       "For a sequence that lists numbers, writes all of them up to M"},
      {"--header", kFlag, &job.header,
       "Begins the b-file with [comments](long-runs.md#4-check-it) that name the sequence, and say "
       "how the file was made"},
      not_in_python({"--list", kFlag, &given.list,
                     "Prints each sequence's A-number, description and offset, and a command that "
                     "prints its first terms"})};
  command.share(given, {kOutput, kCheckpoint, kEstimate, kShard, kComputing});
  return command;
}

Synopsis synopsis_of(Arguments<Check>& given) {
  Check& job = given.job;
  Synopsis command{
      .name = "check",
      .subject = kFiles,
      .purpose = "Check every value of a b-file, a table or a certificate, nimbit's or anyone's",
      .examples = {"check b137605.txt", "check terms.csv --as A001122 --json",
                   "check table.npy --game \"(2,1) (1,3)\" --grundy"}};
  command.rows = {
      required({"FILE", kPath, &job.file,
                "Terms, a table or a certificate, gzipped or not; - for standard input"}),
      in_python_as("sequence", {"--as ANUMBER", kNumber, &job.as, "Names the sequence",
                                "From the file's name, or else its comments"}),
      {"--form-only", kFlag, &job.form_only,
       "Checks only that the file has the form of a b-file. Not with `--all`"},
      {"--all", kFlag, &job.all, "Lists every difference", "The first difference"},
      {"--partial", kFlag, &job.partial,
       "Accepts a file that starts after the first term or cell. The file needs indices or "
       "positions"},
      {"--game GAME", kMoves, &given.rules,
       "Compares the file with this game's table. Not with `--as` or `--form-only`"},
      {"--grundy", kFlag, &job.grundy, "With `--game`: the file holds Grundy values", "Outcomes"},
      {"--size SIZE", kSize, &job.size,
       "With `--game`: the table's size, for a packed array, a grid of four dimensions or more, or "
       "a list of P-positions",
       "From the file"},
      {"--window X0..X1,Y0..Y1", kWindow, &job.window,
       "With `--game`: the file holds this part of the table", "From the origin"},
      {"--value V", kNumber, &job.value,
       "With `--game`: the file marks the cells that have this Grundy value"},
      {"--budget SECONDS", kSeconds, &job.budget,
       "Checks [stretches at random "
       "places](long-runs.md#4-check-it) for this long, and says "
       "which share of the file that was",
       "The whole file"},
      {"--packed", kFlag, &job.packed,
       "The array is packed. This is needed only if its last side is 1", "From the file"}};
  command.share(given, {kGame, kOutput, kJson, kComputing});
  command.apply_rules = [&] {
    if (given.rules) job.game = given.game();
    if (!given.rules && (job.grundy || given.misere || given.defeated || given.max_heap))
      throw Refusal("`grundy`, `misere`, `defeated` and `max-heap` describe a game",
                    "give it with `game`");
  };
  return command;
}

Synopsis synopsis_of(Arguments<Merge>& given) {
  Synopsis command{
      .name = "merge",
      .subject = kFiles,
      .purpose = "Join the shards of a job into what one run would have written",
      .formats = "as the job asked (default), rows, csv, or for a summary, json",
      .examples = {"merge part* -o b001122.txt", "merge part1 part2 part3 -o periods.csv"}};
  command.rows = {in_python_as(
      "shards", required({"FILE...", kPath, &given.job.shards, "Every shard once, in any order"}))};
  command.share(given, {kOutput, kJson, kHeader});
  return command;
}

Synopsis synopsis_of(DoctorArguments& /*given*/) {
  return {.name = "doctor",
          .subject = kFiles,
          .purpose = "List the devices, NVRTC and the SIMD level, and test each back end",
          .examples = {"doctor"}};
}

}  // namespace nimbit::options
