#include "cli/invocation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include <condition_variable>
#include <mutex>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "kernels/base/simd.hpp"

namespace nimbit::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string describe_checks(const RunReport& report, const std::string& unit) {
  if (report.judged_a_file) {
    return fmt::format("compared with nimbit's own values, {} of which the reference confirmed",
                       report.verified >= report.computed ? "all"
                       : report.verified > 0              ? "some"
                                                          : "none");
  }
  if (report.verified == 0 && report.stretches == 0) return "not verified";
  std::string text = report.compared_with.empty()
                         ? ""
                         : fmt::format("all cross-checked with {}, ", report.compared_with);
  text += report.verified >= report.computed
              ? fmt::format("all {} {} verified", report.computed, unit)
              : fmt::format("{} of {} {} verified", report.verified, report.computed, unit);
  if (report.stretches > 0) text += fmt::format(", and stretches of {} more", report.stretches);
  return text;
}

}  // namespace

Destination Invocation::open(const CommonArguments& arguments, const RunOptions& options,
                             const std::optional<LongJob>& job) {
  try {
    return {arguments, options, job};
  } catch (const AlreadyDone&) {
    if (!arguments.quiet) say("an earlier run has finished this job, and its file is whole");
    throw;
  }
}

Invocation::Invocation(const CommonArguments& arguments, std::string unit,
                       const std::optional<LongJob>& job)
    : arguments_(arguments),
      unit_(std::move(unit)),
      options_(arguments.run_options()),
      destination_(open(arguments, options_, job)),
      on_terminal_(isatty(STDERR_FILENO) != 0) {
  options_.progress = &progress_;
  if (destination_.resumed()) note("resuming from the checkpoint");
  if (!arguments.quiet) display_.emplace(progress_, unit_, on_terminal_);
  // Data on the same terminal would tear the bar, and is progress enough.
  destination_.before_terminal_write([this] { display_.reset(); });
}

void Invocation::note(const std::string& text) {
  if (on_terminal_) display_.reset();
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
  if (json && !arguments_.shard) {
    text = object.dump();
    text.pop_back();
    text += json_tail(report);
  }
  output().write(text);
}

void Invocation::start_budget(double seconds, bool json, std::string members) {
  constexpr double kGraceSeconds = 0.6;
  constexpr double kLongestWait = 1e9;
  if (json) undecided_json_ = std::move(members);
  // The progress of a search's tables says nothing of when it will end.
  if (!on_terminal_) display_.reset();
  const std::chrono::duration<double> wait(std::min(seconds + kGraceSeconds, kLongestWait));
  watchdog_ = std::jthread([this, wait](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (std::condition_variable_any().wait_for(lock, stop, wait,
                                               [&] { return stop.stop_requested(); })) {
      return;
    }
    try {
      write_undecided("time ran out; raise --budget", {});
      exit_at_once(kUndecided);
    } catch (const std::exception& error) {
      say(error.what());
      exit_at_once(kMachineFailed);
    }
  });
}

void Invocation::answer(const std::string& text) {
  end_budget();
  output().write(text);
}

void Invocation::write_undecided(const std::string& reason, const RunReport& report) {
  output().write(undecided_json_ ? *undecided_json_ + json_tail(report)
                                 : fmt::format("undecided: {}\n", spell_options(reason)));
  if (undecided_json_) note("undecided: " + reason);
  finish(report);
}

ExitCode Invocation::give_up(const std::string& reason, const RunReport& report) {
  end_budget();
  write_undecided(reason, report);
  return kUndecided;
}

ExitCode Invocation::finish(const RunReport& report, const std::vector<std::string>& notes) {
  destination_.finish();
  display_.reset();
  for (const std::string& text : notes) note("note: " + text);
  if (report.computed == 0) {
    note(fmt::format("{}{}", describe_seconds(stopwatch_.seconds()),
                     report.remark.empty() ? "" : "; " + report.remark));
    return kDone;
  }
  std::string place = name_of(report.backend);
  if (report.backend == Backend::kCuda && report.devices > 1)
    place += fmt::format(" ({} devices)", report.devices);
  if (report.backend == Backend::kCpu) {
    place += fmt::format(" ({}, {} thread{})", cpu::simd_level(), report.threads,
                         report.threads == 1 ? "" : "s");
  }
  note(fmt::format("{}, {}, {}{}{}", place, describe_seconds(stopwatch_.seconds()),
                   describe_checks(report, unit_),
                   destination_.resumed() ? " since the checkpoint" : "",
                   report.remark.empty() ? "" : "; " + report.remark));
  return kDone;
}

}  // namespace nimbit::cli
