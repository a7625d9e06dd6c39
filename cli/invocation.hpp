// What the computing commands share: their common options, the output, the progress bar and the
// closing line.
#pragma once

#include <optional>

#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "host/io/format.hpp"
#include "host/io/output.hpp"
#include "host/run/row_filter.hpp"
#include "host/run/stopwatch.hpp"

namespace nimbit::cli {

struct CommonArguments {
  Value backend, threads, verify, quiet, output, force, format, json;

  // A command's own arguments followed by these. `formats` lists what its --format takes.
  std::vector<Argument> after(std::vector<Argument> own, const std::string& formats);

  // From --format or --json, else from the extension of -o.
  [[nodiscard]] std::optional<Format> chosen_format() const;

  // For a result, named by `what`, that is text or JSON. Any other format is a Refusal.
  [[nodiscard]] bool wants_json(std::string_view what) const;
};

struct FilterArguments {
  Value records, first;

  Argument records_argument() {
    return {"--records", "", "Keep the rows that set a new maximum", &records};
  }
  Argument first_argument() {
    return {"--first", "", "Keep the rows where a value first appears", &first};
  }

  // A Refusal if both are given.
  [[nodiscard]] std::optional<RowFilter::Kind> kind() const;
};

// One number of a summary. A key such as "period.sum" stands in a nested JSON object.
struct Field {
  std::string key;
  Value number;  // none: null
};

class Invocation {
 public:
  // `unit` names what the job counts, in the plural.
  Invocation(const CommonArguments& arguments, std::string unit);

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] Output& output() { return output_; }

  // For standard error, unless --quiet.
  void note(const std::string& text);

  // The members that end a JSON object: the key `run`, unless it goes to a file.
  [[nodiscard]] std::string json_tail(const RunReport& report) const;

  void write_summary(const std::vector<Field>& fields, bool json, const RunReport& report);

  // Completes the output, and prints the notes and the closing line.
  ExitCode finish(const RunReport& report, const std::vector<std::string>& notes = {});

 private:
  const CommonArguments& arguments_;
  std::string unit_;
  Stopwatch stopwatch_;
  Progress progress_;
  RunOptions options_;
  Output output_;
  std::optional<ProgressBar> bar_;
};

}  // namespace nimbit::cli
