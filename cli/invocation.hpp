// What the computing commands share: the output, the progress bar and the closing line.
#pragma once

#include <optional>

#include "cli/destination.hpp"
#include "cli/progress_display.hpp"
#include "host/run/field.hpp"

namespace nimbit::cli {

class Invocation {
 public:
  // `unit` names what the job counts, in the plural.
  Invocation(const CommonArguments& arguments, std::string unit,
             const std::optional<LongJob>& job = {});

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] Output& output() { return destination_.output(); }
  [[nodiscard]] Journal* journal() const { return destination_.journal(); }

  // A shard holds plain rows, and merge gives them their format.
  [[nodiscard]] Format written_as(Format format) const {
    return arguments_.shard ? Format::kRows : format;
  }

  // For standard error, unless --quiet.
  void note(const std::string& text);

  // The members that end a JSON object: the key `run`, unless it goes to a file.
  [[nodiscard]] std::string json_tail(const RunReport& report) const;

  void write_summary(const std::vector<Field>& fields, bool json, const RunReport& report);

  // For a search that may find no answer. `members` are those of its JSON object then, without the
  // closing brace. Searches look at the clock themselves, but one step of theirs may take long,
  // such as a call of GMP or isl. So shortly after the budget, another thread gives up for them.
  void start_budget(double seconds, bool json, std::string members);

  // Has to come before any output.
  void end_budget() { watchdog_ = {}; }

  // Ends the budget, since the answer is there, and writes it.
  void answer(const std::string& text);

  // Ends the budget, and says why there is no answer.
  ExitCode give_up(const std::string& reason, const RunReport& report = {});

  // Completes the output, and prints the notes and the closing line.
  ExitCode finish(const RunReport& report, const std::vector<std::string>& notes = {});

 private:
  static Destination open(const CommonArguments& arguments, const RunOptions& options,
                          const std::optional<LongJob>& job);

  void write_undecided(const std::string& reason, const RunReport& report);

  const CommonArguments& arguments_;
  std::string unit_;
  Stopwatch stopwatch_;
  Progress progress_;
  RunOptions options_;
  Destination destination_;
  bool on_terminal_;
  std::optional<ProgressDisplay> display_;
  std::optional<std::string> undecided_json_;
  std::jthread watchdog_;
};

}  // namespace nimbit::cli
