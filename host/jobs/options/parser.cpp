// The one file that knows the option parser.
#include <CLI/CLI.hpp>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"
#include "host/jobs/options/synopsis.hpp"

namespace nimbit::options {
namespace {

void add_row(CLI::App& app, const Row& row) {
  const std::string names(row.spellings());
  const Overloaded add{
      [&](bool* flag) {
        return app.add_flag_callback(names, [flag] { *flag = true; })->disable_flag_override();
      },
      [&](std::vector<std::string>* words) {
        const auto take = [words](const CLI::results_t& texts) {
          *words = texts;
          return true;
        };
        return app.add_option(names, take, "")->expected(1, -1)->allow_extra_args();
      },
      [&](auto* value) {
        const auto take = [value](const std::string& text) { *value = text; };
        return app.add_option_function<std::string>(names, take)
            ->type_name(std::string(trim(row.usage.substr(names.size()))));
      }};
  std::visit(add, row.member)->required(row.is_required);
}

}  // namespace

bool Synopsis::read(std::span<const std::string> words) const {
  CLI::App app;
  for (const Row& row : rows) add_row(app, row);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success&) {
    return false;
  } catch (const CLI::ParseError& error) {
    throw Refusal(std::string(error.what()) + "; see nimbit " + std::string(name) + " --help");
  }
  apply_rules();
  return true;
}

}  // namespace nimbit::options
