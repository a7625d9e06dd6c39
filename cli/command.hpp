// The commands of the program. Their options are in the library's tables.
#pragma once

#include "host/jobs/options/commands.hpp"

namespace nimbit::cli {

enum ExitCode : int {
  kDone = 0,
  kWrongValue = 1,
  kRefused = 2,
  kMachineFailed = 3,
  kUndecided = 4
};

// The commands that do more than to call write(). Their arguments have passed the table's rules.
ExitCode run(const options::Arguments<Go>& given);
ExitCode run(const options::StarArguments& given);
ExitCode run(const options::PeriodArguments& given);
ExitCode run(const options::SolveArguments& given);
ExitCode run(const options::StrategyArguments& given);
ExitCode run(const options::QuotientArguments& given);
ExitCode run(const options::CongruentArguments& given);
ExitCode run(const options::BfileArguments& given);
ExitCode run(const options::Arguments<Check>& given);
ExitCode run(const options::DoctorArguments& given);

struct Command : options::Synopsis {
  std::function<ExitCode()> run;  // owns the arguments that the rows point to
};

// Runs the command that the arguments name, or prints help. Bad arguments are a Refusal.
ExitCode dispatch(int argc, char** argv);

// These texts are made from the tables. The completion is for bash, and for zsh after bashcompinit.
std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);
std::string manual_page(const std::vector<Command>& commands);
std::string completion_script(const std::vector<Command>& commands);

// Writes to standard output, and checks that it could.
ExitCode print(const std::string& text);

// The library's messages write an option as `budget`. This spells each one as a flag, --budget.
std::string spell_options(std::string message);

}  // namespace nimbit::cli
