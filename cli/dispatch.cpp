// The one file that knows the option parser.
#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/io/output.hpp"

namespace nimbit::cli {
namespace {

void add_argument(CLI::App& app, const Argument& argument) {
  if (argument.values != nullptr) {
    const auto take = [values = argument.values](const CLI::results_t& texts) {
      *values = texts;
      return true;
    };
    app.add_option(argument.names, take, argument.help)
        ->expected(1, -1)
        ->allow_extra_args()
        ->required();
    return;
  }
  Value* value = argument.value;
  if (argument.names.starts_with('-') && argument.placeholder.empty()) {
    app.add_flag_callback(
           argument.names, [value] { *value = ""; }, argument.help)
        ->disable_flag_override();
    return;
  }
  app.add_option_function<std::string>(
         argument.names, [value](const std::string& text) { *value = text; }, argument.help)
      ->type_name(argument.placeholder)
      ->required(argument.required);
}

struct Shown {
  std::string text;
};

ExitCode show(const std::string& text) {
  StreamOutput output;
  output.write(text);
  output.finish();
  return kDone;
}

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  nimbit " + example;
  return text;
}

std::vector<Command> all_commands() {
  return {orbit_command(),     sweep_command(),  table_command(),       star_command(),
          period_command(),    census_command(), solve_command(),       strategy_command(),
          congruent_command(), smith_command(),  noncrossing_command(), bfile_command(),
          check_command(),     merge_command(),  doctor_command()};
}

}  // namespace

std::string spell_options(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const Command& command : all_commands()) {
    for (const Argument& argument : command.arguments) {
      if (!argument.names.starts_with("--")) continue;
      const std::string quoted = '`' + argument.names.substr(2) + '`';
      for (std::size_t at = 0; (at = message.find(quoted, at)) != std::string::npos;)
        message.replace(at, quoted.size(), argument.names);
    }
  }
  return message;
}

ExitCode dispatch(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Orbit sweeps and combinatorial games, on CUDA or SIMD, verified.", "nimbit");
  app.set_version_flag("--version", "nimbit " NIMBIT_VERSION);
  app.add_flag_callback(
      "--man", [&] { throw Shown{manual_page(commands)}; }, "Print the manual page");
  app.add_flag_callback(
      "--completion", [&] { throw Shown{completion_script(commands)}; },
      "Print completion for bash");
  app.require_subcommand(0, 1);
  std::vector<std::string> first_examples;
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.purpose);
    parser->footer(examples_text(command.examples));
    for (const Argument& argument : command.arguments) add_argument(*parser, argument);
    first_examples.push_back(command.examples.front());
  }
  app.footer(examples_text(first_examples));

  const std::string word = argc > 1 ? argv[1] : "";
  const auto chosen = std::ranges::find(commands, word, &Command::name);
  if (chosen == commands.end() &&
      (!word.starts_with('-') || app.get_option_no_throw(word) == nullptr)) {
    throw Refusal((word.empty() ? "no command was given" : in_quotes(word) + " is not a command") +
                  "; nimbit --help lists them");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return show(text.str());
  } catch (const Shown& shown) {
    return show(shown.text);
  } catch (const CLI::ParseError& error) {
    throw Refusal(std::string(error.what()) + "; see nimbit " + word + " --help");
  }
  return chosen->run();
}

}  // namespace nimbit::cli
