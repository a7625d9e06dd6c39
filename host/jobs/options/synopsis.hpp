// The table of a command's options. The command line's parser, its help, the manual page, the
// completion, Python's keywords and the tables of docs/commands.md are all made from it.
#pragma once

#include <span>
#include <variant>

#include "host/include/nimbit/nimbit.hpp"

namespace nimbit::options {

// What an option holds. Every value arrives as text, which the job parses. The type says which
// objects Python accepts, and how it writes them as text.
enum Type : std::uint8_t {
  kFlag,
  kText,
  kPath,
  kNumber,
  kSeconds,
  kRange,
  kList,
  kSize,
  kMoves,
  kPosition,
  kWindow,
  kLine,
  kAssignments,
  kPart
};

inline constexpr std::array kTypeNames{"flag",   "text", "path",        "number", "seconds",
                                       "range",  "list", "size",        "moves",  "position",
                                       "window", "line", "assignments", "part"};

// Every group but kOwn is a set of options that several commands have.
enum Group : std::uint8_t {
  kOwn,
  kRows,
  kGame,
  kBudget,
  kOutput,
  kJson,
  kFigure,
  kHeader,
  kCheckpoint,
  kEstimate,
  kShard,
  kComputing
};

inline constexpr std::array kGroupNames{"own",        "rows",     "game",   "budget",
                                        "output",     "json",     "figure", "header",
                                        "checkpoint", "estimate", "shard",  "computing"};

// One option, or one positional argument.
struct Row {
  std::string_view usage;  // "RANGE", "FILE...", "--full", "--limit K" or "-o,--output FILE"
  Type type;

  // Where the value goes. A vector takes all the remaining words of a command line.
  std::variant<bool*, Option*, std::string*, std::vector<std::string>*> member;

  std::string_view help;       // in Markdown, as the manual shows it
  std::string_view usual{};    // describes what holds if the option is not given
  std::string_view renamed{};  // Python's keyword, if that does not follow from the name
  Group group = kOwn;
  bool is_required = false;
  bool is_in_python = true;

  [[nodiscard]] bool is_positional() const { return !usage.starts_with('-'); }

  // The usage without the placeholder of the value: "-o,--output".
  [[nodiscard]] std::string_view spellings() const {
    return usage.substr(0, usage.find_first_of(" ."));
  }

  [[nodiscard]] std::string name() const;     // as messages have it: "max-heap"
  [[nodiscard]] std::string keyword() const;  // as Python has it: "max_heap"
};

// Each returns the row with one property changed.
Row required(Row row);
Row in_python_as(std::string_view keyword, Row row);
Row not_in_python(Row row);

inline constexpr std::string_view kUsualBudget = "30";  // the seconds that a search gets

// The values of the options that mean the same in every command that has them.
struct SharedArguments {
  Option rules, defeated, max_heap;
  bool misere = false;
  Option budget;
  Destination::Options to;
  bool json = false;
  bool quiet = false;
  Option backend, devices, threads, verify;

  // Each parses some of the values, and throws a Refusal for a bad one.
  [[nodiscard]] Game game(unsigned largest_max_heap = Game::kLargestMaxHeap) const;
  [[nodiscard]] double budget_seconds() const;
  [[nodiscard]] Settings settings() const;
};

// A command with its table. The rows point into the command's arguments, which have to outlive it.
struct Synopsis {
  std::string_view name;
  std::string_view subject;  // the heading under which the help lists the command
  std::string_view purpose;
  std::string_view formats = "text (default) or json";
  std::vector<std::string_view> examples;
  std::vector<Row> rows{};

  // Is called once all values are in their members. It refuses a combination that has no meaning,
  // and sets the fields of the job that follow from several options.
  std::function<void()> apply_rules = [] {};

  void add(Group group, std::initializer_list<Row> more);

  // Adds the rows of these groups, whose members are in SharedArguments.
  void share(SharedArguments& given, std::initializer_list<Group> groups);

  [[nodiscard]] bool has(Group group) const;

  // Puts the words that follow the command's name into the members, and applies the rules. Returns
  // false if the words ask for help. Bad words are a Refusal.
  [[nodiscard]] bool read(std::span<const std::string> words) const;
};

}  // namespace nimbit::options
