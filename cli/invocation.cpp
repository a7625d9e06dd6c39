#include "cli/invocation.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit::cli {
namespace {

Destination::Options options_of(const options::SharedArguments& arguments,
                                ProgressDisplay& display) {
  Destination::Options options = arguments.to;
  if (arguments.json && options.format.value_or("json") != "json")
    throw Refusal("--json and --format disagree", "give one of them");
  // Without a file, the JSON of a dry run is its estimate, whatever the job writes.
  if (arguments.json && (options.output || !options.dry_run)) options.format = "json";
  // Data on the same terminal would tear the bar, and is progress enough.
  options.before_terminal_write = [&display] { display.end(); };
  return options;
}

}  // namespace

Invocation::Invocation(const options::SharedArguments& arguments)
    : quiet_(arguments.quiet),
      json_(arguments.json),
      settings_(arguments.settings()),
      destination_(options_of(arguments, display_)),
      watch_(destination_) {
  if (!quiet_) {
    settings_.on_progress = [this](const Progress& now) {
      remember_place(now.place);
      display_.show(now);
    };
  }
  if (arguments.to.dry_run) display_.end();
  settings_.on_warning = [](const std::string& text) { say("warning: " + text); };
  settings_.on_news = std::bind_front(&Invocation::note, this);
}

Invocation::Invocation(const options::SharedArguments& arguments, std::string_view what)
    : Invocation(arguments) {
  json_ = destination_.wants_json(what);
  destination_.open(settings_);
}

void Invocation::note(const std::string& text) {
  if (display_.on_terminal()) display_.end();
  if (!quiet_) say(text);
}

ExitCode Invocation::search(std::string_view undecided, const std::function<ExitCode()>& work) {
  const Stopwatch stopwatch;
  // The progress of a search's tables says nothing of when it will end.
  if (!display_.on_terminal()) display_.end();
  try {
    return work();
  } catch (const Undecided& error) {
    const Report report{.verify = settings_.verify, .seconds = stopwatch.seconds()};
    if (json_) {
      destination_.write_json(undecided, report);
      note(std::string("undecided: ") + error.what());
    } else {
      destination_.write("undecided: " + spell_options(error.what()) + '\n');
    }
    destination_.finish();
    finish(report);
    return kUndecided;
  }
}

ExitCode Invocation::finish(const Report& report) {
  display_.end();
  if (const std::optional<Estimate>& estimate = report.estimate) {
    constexpr const char* kText =
        "seconds {:.3f}\nmemory_bytes {:.0f}\noutput_bytes {:.0f}\ndone {:.4g}\n";
    constexpr const char* kJson =
        R"({{"seconds":{:.3f},"memory_bytes":{:.0f},"output_bytes":{:.0f},"done":{:.4g}}})"
        "\n";
    print(fmt::format(fmt::runtime(json_ ? kJson : kText), estimate->seconds,
                      estimate->memory_bytes, estimate->output_bytes, estimate->done));
  }
  for (const std::string& text : report.notes) note("note: " + text);
  note(to_string(report));
  return kDone;
}

}  // namespace nimbit::cli
