#include "cli/invocation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "host/io/numbers.hpp"
#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"
#include "kernels/cpu/simd.hpp"

namespace nimbit::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr u64 kMostThreads = 1024;

void say(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "nimbit: %s\n", line.c_str()));
}

// For an enumeration whose values run from 0 to `last`.
template <class Choice>
Choice parse_choice(const std::string& text, std::string_view option, Choice last) {
  std::vector<std::string_view> names;
  for (u8 i = 0; i <= static_cast<u8>(last); ++i) {
    names.emplace_back(name_of(static_cast<Choice>(i)));
    if (names.back() == text) return static_cast<Choice>(i);
  }
  throw Refusal(fmt::format("{} {} is not known; choose from {}", option, in_quotes(text),
                            fmt::join(names, ", ")));
}

RunOptions run_options(const CommonArguments& arguments, Progress& progress) {
  if (arguments.force && !arguments.output)
    throw Refusal("--force replaces the file of -o; give one");
  if (arguments.output == "") throw Refusal("-o has an empty name; give a file");
  RunOptions options;
  options.backend =
      parse_choice(arguments.backend.value_or("auto"), "--backend", Backend::kReference);
  options.verify = parse_choice(arguments.verify.value_or("sample"), "--verify", Verify::kFull);
  options.threads =
      arguments.threads
          ? static_cast<unsigned>(parse_number(*arguments.threads, "--threads", {1, kMostThreads}))
          : usable_cores();
  options.seed = std::random_device()();
  options.progress = &progress;
  options.warn = [](const std::string& text) { say("warning: " + text); };
  return options;
}

std::string describe_checks(const RunReport& report, const std::string& unit) {
  if (report.verified == 0 && report.stretches == 0) return "not verified";
  std::string text =
      report.twin.empty() ? "" : fmt::format("all cross-checked with {}, ", report.twin);
  text += report.verified >= report.computed
              ? fmt::format("all {} {} verified", report.computed, unit)
              : fmt::format("{} of {} {} verified", report.verified, report.computed, unit);
  if (report.stretches > 0) text += fmt::format(", and stretches of {} more", report.stretches);
  return text;
}

}  // namespace

std::vector<Argument> CommonArguments::after(std::vector<Argument> own,
                                             const std::string& formats) {
  if (formats.ends_with("json")) own.push_back({"--json", "", "Print one JSON object", &json});
  own.insert(
      own.end(),
      {{"-o,--output", "FILE", "Write here; the file appears only when it is whole", &output},
       {"--force", "", "Replace an existing file", &force},
       {"--format", "NAME", formats, &format},
       {"--backend", "NAME", "auto (default), cuda, cpu or reference", &backend},
       {"--threads", "N", "How many threads compute (default: all cores)", &threads},
       {"--verify", "MODE", "sample (default), cross, full or off", &verify},
       {"--quiet", "", "No progress bar, notes or closing line", &quiet}});
  return own;
}

std::optional<Format> CommonArguments::chosen_format() const {
  if (format) {
    const Format named = parse_choice(*format, "--format", Format::kJson);
    if (json && named != Format::kJson)
      throw Refusal("--json and --format disagree; give one of them");
    return named;
  }
  if (json) return Format::kJson;
  std::string extension = std::filesystem::path(output.value_or("")).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  for (const Format implied : {Format::kCsv, Format::kNpy, Format::kPng, Format::kJson}) {
    if (extension == fmt::format(".{}", name_of(implied))) return implied;
  }
  return std::nullopt;
}

bool CommonArguments::wants_json(std::string_view what) const {
  const auto chosen = chosen_format();
  if (chosen && chosen != Format::kJson) {
    throw Refusal(fmt::format("{} is text or JSON, and cannot be {}; choose another format or name",
                              what, name_of(*chosen)));
  }
  return chosen.has_value();
}

std::optional<RowFilter::Kind> FilterArguments::kind() const {
  if (records && first)
    throw Refusal("--records and --first keep different rows; give one of them");
  if (!records && !first) return std::nullopt;
  return records ? RowFilter::Kind::kRecords : RowFilter::Kind::kFirst;
}

Invocation::Invocation(const CommonArguments& arguments, std::string unit)
    : arguments_(arguments),
      unit_(std::move(unit)),
      options_(run_options(arguments, progress_)),
      output_(arguments.output.value_or(""), arguments.force.has_value()) {
  if (!arguments.quiet && isatty(STDERR_FILENO) != 0) bar_.emplace(progress_, unit_);
  // Data on the same terminal would tear the bar, and is progress enough.
  output_.before_terminal_write([this] { bar_.reset(); });
}

void Invocation::note(const std::string& text) {
  bar_.reset();
  if (!arguments_.quiet) say(text);
}

std::string Invocation::json_tail(const RunReport& report) const {
  if (arguments_.output) return "}\n";
  const Json run{{"backend", name_of(report.backend)},
                 {"threads", report.threads},
                 {"seconds", stopwatch_.seconds()},
                 {"verify", name_of(options_.verify)},
                 {"computed", std::to_string(report.computed)},
                 {"verified", std::to_string(report.verified)}};
  return ",\"run\":" + run.dump() + "}\n";
}

void Invocation::write_summary(const std::vector<Field>& fields, bool json,
                               const RunReport& report) {
  std::string text;
  Json object;
  for (const Field& field : fields) {
    const auto path = split(field.key, ".");
    Json* slot = &object;
    for (const std::string_view key : path) slot = &(*slot)[std::string(key)];
    if (field.number) *slot = *field.number;
    text += fmt::format("{} {}\n", fmt::join(path, " "), field.number.value_or("none"));
  }
  if (json) {
    text = object.dump();
    text.pop_back();
    text += json_tail(report);
  }
  output_.write(text);
}

ExitCode Invocation::finish(const RunReport& report, const std::vector<std::string>& notes) {
  output_.finish();
  for (const std::string& text : notes) note("note: " + text);
  std::string place = name_of(report.backend);
  if (report.backend == Backend::kCpu) {
    place += fmt::format(" ({}, {} thread{})", cpu::simd_level(), report.threads,
                         report.threads == 1 ? "" : "s");
  }
  note(fmt::format("{}, {}, {}{}", place, describe_seconds(stopwatch_.seconds()),
                   describe_checks(report, unit_),
                   report.remark.empty() ? "" : "; " + report.remark));
  return kDone;
}

}  // namespace nimbit::cli
