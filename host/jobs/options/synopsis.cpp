// The rows of the options that several commands share, and the parsing of their values.
#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/jobs/options/commands.hpp"

namespace nimbit::options {
namespace {

// For an enumeration whose values run from 0 to `last`.
template <class Choice>
Choice parse_name(const std::string& text, std::string_view option, Choice last) {
  std::vector<std::string_view> names;
  for (u8 i = 0; i <= static_cast<u8>(last); ++i)
    names.emplace_back(name_of(static_cast<Choice>(i)));
  return static_cast<Choice>(parse_choice(text, option, names));
}

}  // namespace

std::string Row::name() const {
  return lower_case(spellings().substr(is_positional() ? 0 : usage.find("--") + 2));
}

std::string Row::keyword() const {
  return renamed.empty() ? replace_all(name(), "-", "_") : std::string(renamed);
}

Row required(Row row) {
  row.is_required = true;
  return row;
}

Row in_python_as(std::string_view keyword, Row row) {
  row.renamed = keyword;
  return row;
}

Row not_in_python(Row row) {
  row.is_in_python = false;
  return row;
}

Game SharedArguments::game(unsigned largest_max_heap) const {
  if (defeated && defeated->empty())
    throw Refusal("`defeated` is empty", "list positions, or drop it");
  const u64 heap = max_heap ? parse_number(*max_heap, "`max-heap`", {1, largest_max_heap}) : 0;
  return {.rules = rules.value(),
          .misere = misere,
          .defeated = defeated.value_or(""),
          .max_heap = static_cast<unsigned>(heap)};
}

double SharedArguments::budget_seconds() const {
  return parse_seconds(budget ? *budget : kUsualBudget, "`budget`");
}

Settings SharedArguments::settings() const {
  constexpr u64 kLastDevice = 1023;
  Settings settings{
      .backend = parse_name(backend.value_or(devices ? "cuda" : "auto"), "`backend`",
                            Settings::Backend::kReference),
      .verify = parse_name(verify.value_or("sample"), "`verify`", Settings::Verify::kFull)};
  if (threads)
    settings.threads =
        static_cast<unsigned>(parse_number(*threads, "`threads`", {1, kMostThreads}));
  if (devices.value_or("all") == "all") return settings;
  for (const std::string_view number : split(devices.value(), ","))
    settings.devices.push_back(
        static_cast<int>(parse_number(number, "`devices`", {0, kLastDevice})));
  return settings;
}

void Synopsis::add(Group group, std::initializer_list<Row> more) {
  for (const Row& row : more) rows.emplace_back(row).group = group;
}

bool Synopsis::has(Group group) const { return std::ranges::count(rows, group, &Row::group) > 0; }

void Synopsis::share(SharedArguments& given, std::initializer_list<Group> groups) {
  const auto offer = [&](Group group, std::initializer_list<Row> more) {
    if (std::ranges::count(groups, group) > 0) add(group, more);
  };
  Destination::Options& to = given.to;
  offer(
      kGame,
      {{"--misere", kFlag, &given.misere,
        "The player who cannot move wins. A position without a move is then an N-position, with "
        "Grundy value 1",
        "Normal play"},
       {"--defeated LIST", kMoves, &given.defeated,
        "Removes these positions, such as `\"(0,0) (1,0)\"`, which makes the game a lattice game"},
       {"--max-heap D", kNumber, &given.max_heap,
        "Turns a heap game into a lattice game whose coordinate i counts the heaps of size i, for "
        "i up to D <= 16"}});
  offer(kBudget,
        {{"--budget SECONDS", kSeconds, &given.budget,
          "Gives up after this long, to within a second, with exit code 4", kUsualBudget}});
  offer(kOutput,
        {{"-o,--output FILE", kPath, &to.output,
          "Writes the data to FILE, which appears only when it is whole. `-o -` is standard output",
          "Standard output"},
         {"--force", kFlag, &to.force,
          "Lets `-o` replace an existing file, whose permissions are kept"},
         {"--format NAME", kText, &to.format, "One of the command's formats",
          "By the extension of `-o` if that is `.csv`, `.npy`, `.png`, `.pdf`, `.svg` or `.json`; "
          "else the command's default"},
         not_in_python({"--quiet", kFlag, &given.quiet,
                        "Drops the progress, the notes and the closing line, but not warnings"})});
  offer(kJson, {not_in_python({"--json", kFlag, &given.json,
                               "The same as `--format json`: one object, in which computed "
                               "integers are decimal strings"})});
  offer(kFigure,
        {{"--axes", kFlag, &to.axes,
          "Makes a `png` a figure too, with axes and a title, at 300 pixels an inch"},
         {"--log", kFlag, &to.log, "Gives a plot a logarithmic scale. It implies `--axes`"},
         {"--title TEXT", kText, &to.title,
          "The title of a figure. An empty text is left out. It implies `--axes`, as the labels do",
          "The job, in words"},
         {"--xlabel TEXT", kText, &to.xlabel, "The name of a figure's horizontal axis"},
         {"--ylabel TEXT", kText, &to.ylabel, "The name of a figure's vertical axis"}});
  offer(kHeader, {{"--header", kFlag, &to.header,
                   "Begins a b-file with [comments](long-runs.md#4-check-it) that say how it was "
                   "made, so that `check` can run its job again"}});
  offer(kCheckpoint, {{"--checkpoint-every SECONDS", kSeconds, &to.checkpoint_every,
                       "With `-o`: how often the state is saved. The same command resumes",
                       "60, or ten times as long as the last save took"}});
  offer(kEstimate,
        {{"--dry-run", kFlag, &to.dry_run,
          "Checks the job, times it for about two seconds, and writes nothing. It prints "
          "[an estimate](long-runs.md#1-plan-it) of the job's time, memory and output"}});
  offer(kShard, {{"--shard I/N", kPart, &to.shard,
                  "With `-o`: computes the I-th of N parts, counted from 1, for `merge`. `slurm/N` "
                  "takes I from the task's number. `{shard}` in the file's name is replaced by I",
                  "The whole job"}});
  offer(kComputing,
        {{"--backend NAME", kText, &given.backend,
          "`cpu`; `cuda`, which is an error without a GPU; `reference`, the slow independent "
          "implementation; or `auto`, which takes `cpu` for a job of about a second, and for a "
          "longer one [whichever it times to be faster](gpu.md#how-auto-chooses)",
          "`auto`; `cuda` if `--devices` is given"},
         {"--devices LIST", kList, &given.devices,
          "The GPUs to use, such as `0,2`, numbered as `doctor` lists them. With `--backend cpu` "
          "or `reference`, it needs `--verify cross`",
          "`all`"},
         {"--threads N", kNumber, &given.threads, "How many threads compute",
          "Every core that the affinity mask, the control group's quota and Slurm allow"},
         {"--verify MODE", kText, &given.verify,
          "How much is [verified](verification.md): `sample`, `cross`, `full` or `off`",
          "`sample`"}});
}

void add_questions(Synopsis& command, Question& question, bool& records, bool& first) {
  command.add(
      kRows,
      {{"--where E", kText, &question.where,
        "Keeps the rows where this expression is not 0. It may use statistics that are not "
        "printed"},
       {"--limit K", kNumber, &question.limit,
        "Stops after K rows. A summary or a group then covers only these rows"},
       {"--histogram", kFlag, &question.histogram,
        "Prints rows `value count` for one statistic, by rising value"},
       {"--by KEY", kText, &question.by,
        "Prints a row for each value of the expression KEY, in rising order. `--stat` then lists "
        "[aggregates](sequences.md#groups): `count`, which is the default, `sum(E)`, `min(E)` and "
        "`max(E)`"},
       {"--records", kFlag, &records,
        "Keeps the rows where the first statistic sets a new maximum"},
       {"--first", kFlag, &first,
        "Keeps the rows where a value of the first statistic first appears"},
       {"--offset K", kNumber, &question.offset,
        "Writes each row's term after an index, counted from K. The format is `bfile`, or `gp`. "
        "With `--by` or `--histogram`, the index is the value itself, from K on. A value that does "
        "not occur has the count and the sum 0, and for `min` or `max` it ends the rows"}});
}

}  // namespace nimbit::options
