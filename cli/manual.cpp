// The help, the manual page and the completion.
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "host/base/expression_parser.hpp"
#include "host/base/format.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

// So that what is copied from the page can be typed.
std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(std::string(text), "-", "\\-"), "^", "\\(ha");
}

// Drops the backquotes, and the brackets and targets of links.
std::string without_markdown(std::string_view markdown) {
  std::string text = replace_all(std::string(markdown), "`", "");
  for (std::size_t end = 0; (end = text.find("](")) != std::string::npos;) {
    text.erase(end, text.find(')', end) + 1 - end);
    text.erase(text.rfind('[', end), 1);
  }
  return text;
}

std::string meaning_of(const options::Row& row, const Command& command) {
  std::string text(row.help);
  if (row.name() == "format") text += fmt::format(": {}", command.formats);
  if (row.is_required && !row.is_positional()) text += ". Required";
  if (!row.usual.empty()) text += fmt::format(". Default: {}", row.usual);
  return without_markdown(text);
}

// A term, and beside it a text that is wrapped to the width of a usual terminal.
std::string help_entry(std::string_view term, std::string_view text, std::size_t indent) {
  constexpr std::size_t kWidth = 100;
  std::string lines;
  std::string line = fmt::format("  {:{}} ", term, indent - 3);
  for (const std::string_view word : split(text, " ")) {
    if (line.size() + 1 + word.size() > kWidth)
      lines += std::exchange(line, std::string(indent, ' ')) + '\n';
    line += fmt::format(" {}", word);
  }
  return lines + line + '\n';
}

std::string expressions_text() {
  constexpr std::size_t kIndent = 15;
  return "\nExpressions:\n" +
         help_entry("Operators", "From the loosest binding: " + list_operators(), kIndent) +
         help_entry("Functions", list_functions(), kIndent);
}

std::string examples_text(const std::vector<std::string_view>& examples) {
  return fmt::format("\nExamples:\n  nimbit {}\n", fmt::join(examples, "\n  nimbit "));
}

}  // namespace

std::string program_help(const std::vector<Command>& commands) {
  constexpr std::size_t kIndent = 15;
  std::string text =
      "Orbit sweeps and combinatorial games, on CUDA or SIMD, verified.\n"
      "Usage: nimbit COMMAND [ARGUMENTS]\n";
  std::string_view subject;
  std::vector<std::string_view> examples;
  for (const Command& command : commands) {
    if (std::exchange(subject, command.subject) != command.subject)
      text += fmt::format("\n{}:\n", subject);
    text += help_entry(command.name, command.purpose, kIndent);
    examples.push_back(command.examples.front());
  }
  return text + R"(
Options:
  -h,--help     Print this help, or after a command, its options
  --version     Print the version
  --man         Print the manual page
  --completion  Print completion for bash
)" + expressions_text() +
         examples_text(examples);
}

std::string command_help(const Command& command) {
  constexpr std::size_t kIndent = 29;
  std::string usage;
  std::string entries;
  for (const options::Row& row : command.rows) {
    if (row.is_required) usage += fmt::format(" {}", row.usage);
    if (!row.is_required && row.is_positional()) usage += fmt::format(" [{}]", row.usage);
    entries += help_entry(row.usage, meaning_of(row, command), kIndent);
  }
  std::string text = fmt::format("{}\nUsage: nimbit {}{}", command.purpose, command.name, usage);
  text += entries.empty() ? "\n" : " [OPTIONS]\n\n" + entries;
  if (command.has(options::kRows)) text += expressions_text();
  return text + examples_text(command.examples);
}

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
    for (const options::Row& row : command.rows) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(row.spellings()),
                          trim(row.usage.substr(row.spellings().size())),
                          roff(meaning_of(row, command)));
    }
    page += ".PP\n.nf\n";
    for (const std::string_view example : command.examples)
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
    for (const options::Row& row : command.rows) {
      if (!row.is_positional())
        cases += fmt::format(" {}", fmt::join(split(row.spellings(), ","), " "));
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
