#include "cli/common_arguments.hpp"

#include "cli/process.hpp"
#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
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

std::vector<Argument> CommonArguments::output_after(std::vector<Argument> own,
                                                    const std::string& formats) {
  if (formats.ends_with("json")) own.push_back({"--json", "", "Print one JSON object", &json});
  if (formats.find("svg") != std::string::npos) {
    own.push_back(
        {"--axes", "", "Give a png the axes, title and colour bar of a pdf or svg", &to.axes});
    own.push_back({"--log", "", "Give a plot a logarithmic scale", &to.log});
  }
  own.insert(
      own.end(),
      {{"-o,--output", "FILE",
        "Write here; the file appears only when it is whole. - is standard output", &to.output},
       {"--force", "", "Replace an existing file", &to.force},
       {"--format", "NAME", formats, &to.format},
       {"--quiet", "", "No progress bar, notes or closing line", &quiet}});
  return own;
}

std::vector<Argument> CommonArguments::after(std::vector<Argument> own,
                                             const std::string& formats) {
  own = output_after(std::move(own), formats);
  own.insert(own.end(),
             {{"--backend", "NAME", "auto (default), cuda, cpu or reference", &backend},
              {"--devices", "LIST", "Compute on these GPUs, such as 0,2, or all", &devices},
              {"--threads", "N", "How many threads compute (default: all cores)", &threads},
              {"--verify", "MODE", "sample (default), cross, full or off", &verify}});
  return own;
}

Settings CommonArguments::settings() const {
  constexpr u64 kLastDevice = 1023;
  Settings settings{
      .backend = parse_name(backend.value_or(devices ? "cuda" : "auto"), "--backend",
                            Settings::Backend::kReference),
      .verify = parse_name(verify.value_or("sample"), "--verify", Settings::Verify::kFull),
      .on_warning = [](const std::string& text) { say("warning: " + text); }};
  if (threads)
    settings.threads =
        static_cast<unsigned>(parse_number(*threads, "--threads", {1, kMostThreads}));
  if (devices.value_or("all") == "all") return settings;
  for (const std::string_view number : split(devices.value(), ","))
    settings.devices.push_back(
        static_cast<int>(parse_number(number, "--devices", {0, kLastDevice})));
  return settings;
}

std::vector<Argument> GameArguments::before(const std::vector<Argument>& own,
                                            const std::string& name) {
  const bool positional = !name.starts_with('-');
  std::vector<Argument> all{
      {name, positional ? "" : "GAME",
       "Moves such as 1,3,4 or \"(2,1) (k,0)\" or \"(1,0) (-1,1)\"; a name such as squares, "
       "wythoff, mark:3, kayles or octal:0.16; @FILE or terms:FILE",
       &rules, positional},
      {"--misere", "", "The player who cannot move wins", &misere},
      {"--defeated", "LIST", "Take these positions off the board", &defeated},
      {"--max-heap", "D", "For a heap game: positions count the heaps of each size up to D",
       &max_heap}};
  all.insert(all.begin() + 1, own.begin(), own.end());
  return all;
}

Game GameArguments::game() const {
  if (defeated && defeated->empty())
    throw Refusal("--defeated is empty", "list positions, or drop it");
  const u64 heap = max_heap ? parse_number(*max_heap, "--max-heap", {1, Game::kLargestMaxHeap}) : 0;
  return {rules.value(), misere, defeated.value_or(""), static_cast<unsigned>(heap)};
}

std::vector<Argument> SearchArguments::around(std::vector<Argument> own) {
  own.push_back({"--budget", "SECONDS", "Give up after this long (default 30)", &budget});
  return common.after(game.before(own), "Text by default, or json");
}

}  // namespace nimbit::cli
