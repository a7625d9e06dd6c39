#include "cli/common_arguments.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "cli/process.hpp"
#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

constexpr u64 kLastDevice = 1023;

// For an enumeration whose values run from 0 to `last`.
template <class Choice>
Choice parse_choice(const std::string& text, std::string_view option, Choice last) {
  std::vector<std::string_view> names;
  for (u8 i = 0; i <= static_cast<u8>(last); ++i) {
    names.emplace_back(name_of(static_cast<Choice>(i)));
    if (names.back() == text) return static_cast<Choice>(i);
  }
  throw Refusal(fmt::format("{} {} is not known", option, in_quotes(text)),
                fmt::format("choose from {}", fmt::join(names, ", ")));
}

std::vector<int> parse_devices(std::string_view text) {
  std::vector<int> devices;
  if (text == "all") return devices;
  for (const std::string_view number : split(text, ",")) {
    const auto device = static_cast<int>(parse_number(number, "--devices", {0, kLastDevice}));
    if (std::ranges::count(devices, device) > 0)
      throw Refusal(fmt::format("--devices names {} twice", device), "give it once");
    devices.push_back(device);
  }
  return devices;
}

}  // namespace

void warn(const std::string& text) { say("warning: " + text); }

std::vector<Argument> CommonArguments::output_after(std::vector<Argument> own,
                                                    const std::string& formats) {
  if (formats.ends_with("json")) own.push_back({"--json", "", "Print one JSON object", &json});
  own.insert(own.end(),
             {{"-o,--output", "FILE",
               "Write here; the file appears only when it is whole. - is standard output", &output},
              {"--force", "", "Replace an existing file", &force},
              {"--format", "NAME", formats, &format},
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

std::optional<Format> CommonArguments::implied_format() const {
  const std::string extension =
      lower_case(std::filesystem::path(output.value_or("")).extension().string());
  if (std::ranges::count(split(".pdf .svg .eps .ps .jpg .jpeg .gif .tif .tiff .bmp .webp", " "),
                         extension) > 0) {
    throw Refusal(fmt::format("nimbit writes no {} files, and draws only PNG", extension),
                  "name the file .png");
  }
  for (const Format implied : {Format::kCsv, Format::kNpy, Format::kPng, Format::kJson}) {
    if (extension == fmt::format(".{}", name_of(implied))) return implied;
  }
  return std::nullopt;
}

std::optional<Format> CommonArguments::chosen_format() const {
  const std::optional<Format> implied = implied_format();
  if (!format) return json ? Format::kJson : implied;
  const Format named = parse_choice(*format, "--format", Format::kJson);
  if (json && named != Format::kJson)
    throw Refusal("--json and --format disagree", "give one of them");
  return named;
}

bool CommonArguments::wants_json(std::string_view what) const {
  const auto chosen = chosen_format();
  if (chosen && chosen != Format::kJson) {
    throw Refusal(fmt::format("{} is text or JSON, and cannot be {}", what, name_of(*chosen)),
                  "choose another format or name");
  }
  return chosen.has_value();
}

std::optional<RowFilter::Kind> FilterArguments::kind() const {
  if (records && first)
    throw Refusal("--records and --first keep different rows", "give one of them");
  if (!records && !first) return std::nullopt;
  return records ? RowFilter::Kind::kRecords : RowFilter::Kind::kFirst;
}

std::vector<Argument> GameArguments::before(const std::vector<Argument>& own,
                                            const std::string& name) {
  const bool positional = !name.starts_with('-');
  std::vector<Argument> all{
      {name, positional ? "" : "GAME",
       "Moves such as 1,3,4 or \"(2,1) (k,0)\" or \"(1,0) (-1,1)\"; a name such as squares, "
       "wythoff, "
       "mark:3, kayles or octal:0.16; @FILE or terms:FILE",
       &game, positional},
      {"--misere", "", "The player who cannot move wins", &misere},
      {"--defeated", "LIST", "Take these positions off the board", &defeated},
      {"--max-heap", "D", "For a heap game: positions count the heaps of each size up to D",
       &max_heap}};
  all.insert(all.begin() + 1, own.begin(), own.end());
  return all;
}

double BudgetArgument::seconds() const { return parse_seconds(budget.value_or("30"), "--budget"); }

Part CommonArguments::part() const {
  return shard ? parse_part(*shard, std::getenv("SLURM_ARRAY_TASK_ID")) : Part{};
}

RunOptions CommonArguments::run_options() const {
  RunOptions options;
  options.backend =
      parse_choice(backend.value_or(devices ? "cuda" : "auto"), "--backend", Backend::kReference);
  options.verify = parse_choice(verify.value_or("sample"), "--verify", Verify::kFull);
  if (devices) options.devices = parse_devices(*devices);
  if (devices && options.backend > Backend::kCuda && options.verify != Verify::kCross)
    throw Refusal("--devices chooses GPUs, which this --backend does not use",
                  "drop one of the two");
  options.threads =
      threads ? static_cast<unsigned>(parse_number(*threads, "--threads", {1, kMostThreads}))
              : usable_cores();
  options.seed = std::random_device()();
  options.warn = warn;
  return options;
}

}  // namespace nimbit::cli
