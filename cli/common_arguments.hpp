// The options that mean the same in every command that has them.
#pragma once

#include "cli/command.hpp"

namespace nimbit::cli {

struct CommonArguments {
  Option backend, devices, threads, verify;
  bool quiet = false;
  bool json = false;
  Destination::Options to;

  // A command's own arguments followed by those for its output. `formats` lists what its --format
  // takes.
  std::vector<Argument> output_after(std::vector<Argument> own, const std::string& formats);

  // The same, and those for where it computes.
  std::vector<Argument> after(std::vector<Argument> own, const std::string& formats);

  Argument checkpoint_argument() {
    return {"--checkpoint-every", "SECONDS",
            "With -o: save the state this often (usually 60); the same command resumes",
            &to.checkpoint_every};
  }
  Argument shard_argument() {
    return {"--shard", "I/N", "With -o: do the I-th of N parts, for merge; or slurm/N", &to.shard};
  }

  [[nodiscard]] Settings settings() const;
};

inline Argument records_argument(Filter& keep) {
  return {"--records", "", "Keep the rows that set a new maximum", &keep.records};
}

inline Argument first_argument(Filter& keep) {
  return {"--first", "", "Keep the rows where a value first appears", &keep.first};
}

struct GameArguments {
  Option rules, defeated, max_heap;
  bool misere = false;

  // These four, then a command's own. GAME is positional unless it is given an option's name.
  std::vector<Argument> before(const std::vector<Argument>& own, const std::string& name = "GAME");

  [[nodiscard]] Game game() const;
};

// For a question that may have no answer within its budget.
struct SearchArguments {
  GameArguments game;
  Option budget;
  CommonArguments common;

  // Those of the game, a command's own, and the rest.
  std::vector<Argument> around(std::vector<Argument> own);
};

}  // namespace nimbit::cli
