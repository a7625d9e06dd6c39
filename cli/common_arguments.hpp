// The options that mean the same in every command that has them.
#pragma once

#include "cli/command.hpp"
#include "host/games/any_game.hpp"
#include "host/io/format.hpp"
#include "host/run/options.hpp"
#include "host/run/part.hpp"
#include "host/run/row_filter.hpp"

namespace nimbit::cli {

// Says it on standard error, even with --quiet.
void warn(const std::string& text);

struct CommonArguments {
  Value backend, devices, threads, verify, quiet, output, force, format, json;
  Value checkpoint_every, shard;

  // A command's own arguments followed by those for its output. `formats` lists what its --format
  // takes.
  std::vector<Argument> output_after(std::vector<Argument> own, const std::string& formats);

  // The same, and those for where it computes.
  std::vector<Argument> after(std::vector<Argument> own, const std::string& formats);

  Argument checkpoint_argument() {
    return {"--checkpoint-every", "SECONDS",
            "With -o: save the state this often (default 60); the same command resumes",
            &checkpoint_every};
  }
  Argument shard_argument() {
    return {"--shard", "I/N", "With -o: do the I-th of N parts, for merge; or slurm/N", &shard};
  }

  // The format that the extension of -o stands for. That of a picture which nimbit cannot make is a
  // Refusal.
  [[nodiscard]] std::optional<Format> implied_format() const;

  // From --format or --json, else from the extension of -o.
  [[nodiscard]] std::optional<Format> chosen_format() const;

  // For a result, named by `what`, that is text or JSON. Any other format is a Refusal.
  [[nodiscard]] bool wants_json(std::string_view what) const;

  // Without --shard, the one part of one.
  [[nodiscard]] Part part() const;

  [[nodiscard]] RunOptions run_options() const;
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

  // For a job's description.
  [[nodiscard]] const char* words() const {
    return records ? " --records" : first ? " --first" : "";
  }
};

struct GameArguments {
  Value game, misere, defeated, max_heap;

  // These four, then a command's own. GAME is positional unless it is given an option's name.
  std::vector<Argument> before(const std::vector<Argument>& own, const std::string& name = "GAME");

  [[nodiscard]] AnyGame parse() const {
    return parse_any_game({game.value(), misere.has_value(), defeated, max_heap}, warn);
  }
};

struct BudgetArgument {
  Value budget;

  Argument argument() {
    return {"--budget", "SECONDS", "Give up after this long (default 30)", &budget};
  }

  [[nodiscard]] double seconds() const;
};

}  // namespace nimbit::cli
