// Finds the command that a command line names, and runs it.
#include <algorithm>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

// Any command that has no run() of its own writes its job.
template <class Given>
Command command() {
  const auto given = std::make_shared<Given>();
  return {synopsis_of(*given), [given] {
            if constexpr (requires { run(*given); }) {
              return run(*given);
            } else {
              return write_job(given->job, *given);
            }
          }};
}

template <class... Given>
std::vector<Command> commands_of(options::CommandList<Given...> /*list*/) {
  return {command<Given>()...};
}

}  // namespace

ExitCode print(const std::string& text) {
  Destination standard_output({});
  standard_output.open();
  standard_output.write(text);
  standard_output.finish();
  return kDone;
}

std::string spell_options(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const Command& command : commands_of(options::AllCommands())) {
    for (const options::Row& row : command.rows) {
      if (row.is_positional()) continue;
      const std::string_view flag = split(row.spellings(), ",").front();
      message = replace_all(std::move(message), '`' + row.name() + '`', flag);
    }
  }
  return message;
}

ExitCode dispatch(int argc, char** argv) {
  const std::vector<Command> commands = commands_of(options::AllCommands());
  const std::string word = argc > 1 ? argv[1] : "";
  if (word == "--help" || word == "-h") return print(program_help(commands));
  if (word == "--version") return print(std::string("nimbit ") + version() + '\n');
  if (word == "--man") return print(manual_page(commands));
  if (word == "--completion") return print(completion_script(commands));
  const auto chosen = std::ranges::find(commands, word, &Command::name);
  if (chosen == commands.end()) {
    throw Refusal((word.empty() ? "no command was given" : in_quotes(word) + " is not a command") +
                  "; nimbit --help lists them");
  }
  if (!chosen->read(std::vector<std::string>(argv + 2, argv + argc)))
    return print(command_help(*chosen));
  return chosen->run();
}

}  // namespace nimbit::cli
