// The one file that knows the option parser.
#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"

namespace nimbit::cli {
namespace {

void add_argument(CLI::App& app, const Argument& argument) {
  const Overloaded add{[&](bool* flag) {
                         return app
                             .add_flag_callback(
                                 argument.names, [flag] { *flag = true; }, argument.help)
                             ->disable_flag_override();
                       },
                       [&](std::vector<std::string>* words) {
                         const auto take = [words](const CLI::results_t& texts) {
                           *words = texts;
                           return true;
                         };
                         return app.add_option(argument.names, take, argument.help)
                             ->expected(1, -1)
                             ->allow_extra_args();
                       },
                       [&](auto* value) {
                         const auto take = [value](const std::string& text) { *value = text; };
                         return app
                             .add_option_function<std::string>(argument.names, take, argument.help)
                             ->type_name(argument.placeholder);
                       }};
  std::visit(add, argument.value)->required(argument.required);
}

struct Shown {
  std::string text;
};

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:\n";
  for (const std::string& example : examples) text += "  nimbit " + example + '\n';
  return text;
}

std::vector<Command> all_commands() {
  return {orbit_command(), sweep_command(),       orders_command(),   go_command(),
          table_command(), star_command(),        period_command(),   census_command(),
          solve_command(), strategy_command(),    quotient_command(), congruent_command(),
          smith_command(), noncrossing_command(), bfile_command(),    check_command(),
          merge_command(), doctor_command()};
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
  for (const Command& command : all_commands()) {
    for (const Argument& argument : command.arguments) {
      const std::string& names = argument.names;
      if (!names.starts_with('-')) continue;
      const std::string quoted = '`' + names.substr(names.find("--") + 2) + '`';
      message = replace_all(std::move(message), quoted, names.substr(0, names.find(',')));
    }
  }
  return message;
}

ExitCode dispatch(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Orbit sweeps and combinatorial games, on CUDA or SIMD, verified.", "nimbit");
  app.set_version_flag("--version", std::string("nimbit ") + version());
  app.add_flag_callback(
      "--man", [&] { throw Shown{manual_page(commands)}; }, "Print the manual page");
  app.add_flag_callback(
      "--completion", [&] { throw Shown{completion_script(commands)}; },
      "Print completion for bash");
  app.require_subcommand(0, 1);
  std::vector<std::string> first_examples;
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.purpose);
    for (const Argument& argument : command.arguments) add_argument(*parser, argument);
    first_examples.push_back(command.examples.front());
  }

  const std::string word = argc > 1 ? argv[1] : "";
  const auto chosen = std::ranges::find(commands, word, &Command::name);
  if (chosen == commands.end() &&
      (!word.starts_with('-') || app.get_option_no_throw(word) == nullptr)) {
    throw Refusal((word.empty() ? "no command was given" : in_quotes(word) + " is not a command") +
                  "; nimbit --help lists them");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return print(version.what() + std::string("\n"));
  } catch (const CLI::Success&) {
    // Some versions of the parser would reflow the examples if they were its footer.
    return print(app.help() +
                 examples_text(chosen == commands.end() ? first_examples : chosen->examples));
  } catch (const Shown& shown) {
    return print(shown.text);
  } catch (const CLI::ParseError& error) {
    throw Refusal(std::string(error.what()) + "; see nimbit " + word + " --help");
  }
  return chosen->run();
}

}  // namespace nimbit::cli
