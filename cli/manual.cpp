#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "host/base/format.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

// So that what is copied from the page can be typed.
std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "-", "\\-"), "^", "\\(ha");
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = std::string(".TH NIMBIT 1 \"\" \"nimbit ") + version() + R"("
.SH NAME
nimbit \- orbit sweeps and combinatorial games, on CUDA or SIMD, verified
.SH SYNOPSIS
.B nimbit
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Data goes to standard output or to the file of
.BR \-o ,
and progress and a closing line go to standard error.
Numbers are exact, and may be written 1e6, 2\(ha40 or 10\(ha12+10\(ha6.
The full manual is in share/doc/nimbit.
.SH COMMANDS
)";
  for (const Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.purpose));
    for (const Argument& argument : command.arguments) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(argument.names),
                          argument.placeholder, roff(argument.help));
    }
    page += ".PP\n.nf\n";
    for (const std::string& example : command.examples)
      page += fmt::format("nimbit {}\n", roff(example));
    page += ".fi\n";
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 a wrong value was found; 2 refused before any work; 3 the machine failed; 4 undecided;
130 and 143 stopped by SIGINT and SIGTERM.
)";
}

std::string completion_script(const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += fmt::format("    {}) words='--help", command.name);
    for (const Argument& argument : command.arguments) {
      if (argument.names.starts_with('-'))
        cases += fmt::format(" {}", fmt::join(split(argument.names, ","), " "));
    }
    cases += "' ;;\n";
  }
  return fmt::format(
      R"(# Completion of nimbit's commands and options. Anything else is completed as a file.
_nimbit() {{
  local words= word=${{COMP_WORDS[COMP_CWORD]}}
  [[ $word == -* ]] && case ${{COMP_WORDS[1]}} in
{}  esac
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
    --backend) words='auto cuda cpu reference' ;;
    --verify) words='sample cross full off' ;;
    --format) words='{}' ;;
  esac
  if ((COMP_CWORD == 1)); then words='{} --help --version'; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _nimbit nimbit
)",
      cases, fmt::join(kFormatNames, " "), fmt::join(names, " "));
}

}  // namespace nimbit::cli
