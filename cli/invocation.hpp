// What the computing commands share: the output, the progress bar and the closing line.
#pragma once

#include "cli/command.hpp"
#include "cli/process.hpp"
#include "cli/progress_display.hpp"

namespace nimbit::cli {

class Invocation {
 public:
  explicit Invocation(const options::SharedArguments& arguments);

  // Also opens the destination, for a result that the command prints itself, named by `what`.
  Invocation(const options::SharedArguments& arguments, std::string_view what);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Destination& destination() { return destination_; }

  // Writes the result as text or as JSON, and finishes.
  template <class Result, class AsText>
  ExitCode answer(const Result& result, AsText as_text) {
    if (json_) {
      destination_.write_json(to_json(result), result.report);
    } else {
      destination_.write(as_text(result));
    }
    destination_.finish();
    return finish(result.report);
  }

  // Returns work(). If that is undecided, this says why, or in JSON writes the object `undecided`.
  ExitCode search(std::string_view undecided, const std::function<ExitCode()>& work);

  // Prints the notes and the closing line.
  ExitCode finish(const Report& report);

 private:
  // For standard error, unless --quiet.
  void note(const std::string& text);

  bool quiet_;
  bool json_;
  ProgressDisplay display_;
  Settings settings_;
  Destination destination_;
  SignalWatch watch_;
};

// The whole of a command whose job the library writes.
template <class Job>
ExitCode write_job(const Job& job, const options::SharedArguments& arguments) {
  Invocation invocation(arguments);
  const auto result = write(job, invocation.destination(), invocation.settings());
  if constexpr (std::is_same_v<decltype(result), const Agreement>) {
    invocation.finish(result.report);
    return result.holds ? kDone : kWrongValue;
  } else {
    return invocation.finish(result);
  }
}

}  // namespace nimbit::cli
