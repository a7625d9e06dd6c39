// Describes a command and its arguments. Values arrive as text, for the library to parse.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "host/include/nimbit/nimbit.hpp"

namespace nimbit::cli {

enum ExitCode : int {
  kDone = 0,
  kWrongValue = 1,
  kRefused = 2,
  kMachineFailed = 3,
  kUndecided = 4
};

struct Argument {
  std::string names;        // "RANGE" for a positional one, else "-o,--output"
  std::string placeholder;  // empty for a flag or a positional argument
  std::string help;

  // Where its value goes. A flag sets a bool, and a vector takes all the remaining words.
  std::variant<Option*, std::string*, bool*, std::vector<std::string>*> value;
  bool required = false;
};

struct Command {
  std::string name;
  std::string purpose;
  std::vector<Argument> arguments;
  std::vector<std::string> examples;
  std::function<ExitCode()> run;  // owns what the arguments point to
};

Command orbit_command();
Command sweep_command();
Command orders_command();
Command go_command();
Command table_command();
Command star_command();
Command period_command();
Command census_command();
Command solve_command();
Command strategy_command();
Command quotient_command();
Command congruent_command();
Command smith_command();
Command noncrossing_command();
Command bfile_command();
Command check_command();
Command merge_command();
Command doctor_command();

// Runs the command that the arguments name, or prints help. Bad arguments are a Refusal.
ExitCode dispatch(int argc, char** argv);

// The manual page and the shell's completion are made from the commands themselves. The completion
// is for bash, and for zsh after bashcompinit.
std::string manual_page(const std::vector<Command>& commands);
std::string completion_script(const std::vector<Command>& commands);

// Writes to standard output, and checks that it could.
ExitCode print(const std::string& text);

// The library's messages write an option as `budget`. This spells each one as a flag, --budget.
std::string spell_options(std::string message);

}  // namespace nimbit::cli
