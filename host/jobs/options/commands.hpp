// The arguments of each command, and the function that returns its table of options.
#pragma once

#include <limits>

#include "host/jobs/options/synopsis.hpp"

namespace nimbit::options {

template <class Job>
struct Arguments : SharedArguments {
  Job job{};
};

// `statistics` is kept apart from the job, whose own field cannot tell whether it was given.
template <class Job>
struct SweepArguments : Arguments<Job> {
  Option statistics;
};

// Without a box or a window, `star` is a search too.
struct StarArguments : Arguments<Star> {
  [[nodiscard]] bool is_search() const { return !job.size && !job.window; }
  [[nodiscard]] StarProof answer(const Settings& how) const { return prove_star(job, how); }
};

// The five searches have no public job. Each answer() calls the public function.
struct PeriodArguments : SharedArguments {
  bool grundy = false;

  [[nodiscard]] bool asks_for_a_file() const {
    return to.output.value_or("-") != "-" || to.checkpoint_every;
  }

  // It takes the settings, or a destination and the settings.
  template <class... How>
  [[nodiscard]] Period answer(How&&... how) const {
    using enum Table::Values;
    return prove_period(game(), grundy ? kGrundy : kOutcomes, budget_seconds(), how...);
  }
};

struct SolveArguments : SharedArguments {
  std::vector<std::string> positions;

  [[nodiscard]] Solution answer(const Settings& how) const {
    return solve(game(), positions, budget_seconds(), how);
  }
};

struct StrategyArguments : SharedArguments {
  bool summary = false;
  bool grundy = false;

  [[nodiscard]] Strategy answer(const Settings& how) const {
    using enum Strategy::Scope;
    const auto scope = grundy ? kGrundy : summary ? kSummary : kFull;
    return prove_strategy(game(), scope, budget_seconds(), how);
  }
};

struct QuotientArguments : SharedArguments {
  [[nodiscard]] MisereQuotient answer(const Settings& how) const {
    return prove_quotient(game(std::numeric_limits<unsigned>::max()), budget_seconds(), how);
  }
};

struct CongruentArguments : SharedArguments {
  std::string p, q;

  [[nodiscard]] Congruence answer(const Settings& how) const {
    return prove_congruence(game(), p, q, budget_seconds(), how);
  }
};

// The command `smith` stands for one of two public jobs.
struct SmithOrBox : Smith {
  bool box = false;
  Option symmetry;
};

inline Agreement write(const SmithOrBox& job, Destination& to, const Settings& settings) {
  if (!job.box) return write(static_cast<const Smith&>(job), to, settings);
  return write(PlanePartitions{.sides = job.exponents, .symmetry = job.symmetry}, to, settings);
}

struct Merge {
  std::vector<std::string> shards;
};

inline Report write(const Merge& job, Destination& to, const Settings& settings) {
  return merge(job.shards, to, settings);
}

struct BfileArguments : Arguments<Bfile> {
  bool list = false;
};

struct DoctorArguments : SharedArguments {};

Synopsis synopsis_of(Arguments<Orbit>& given);
Synopsis synopsis_of(SweepArguments<Sweep>& given);
Synopsis synopsis_of(SweepArguments<Orders>& given);
Synopsis synopsis_of(Arguments<Go>& given);
Synopsis synopsis_of(Arguments<GameTable>& given);
Synopsis synopsis_of(StarArguments& given);
Synopsis synopsis_of(Arguments<Census>& given);
Synopsis synopsis_of(PeriodArguments& given);
Synopsis synopsis_of(SolveArguments& given);
Synopsis synopsis_of(StrategyArguments& given);
Synopsis synopsis_of(QuotientArguments& given);
Synopsis synopsis_of(CongruentArguments& given);
Synopsis synopsis_of(Arguments<SmithOrBox>& given);
Synopsis synopsis_of(Arguments<Noncrossing>& given);
Synopsis synopsis_of(BfileArguments& given);
Synopsis synopsis_of(Arguments<Check>& given);
Synopsis synopsis_of(Arguments<Merge>& given);
Synopsis synopsis_of(DoctorArguments& given);

template <class... Given>
struct CommandList {};

// In the order of the help, where the commands of one subject follow each other.
using AllCommands =
    CommandList<Arguments<Orbit>, SweepArguments<Sweep>, SweepArguments<Orders>, Arguments<Go>,
                Arguments<GameTable>, StarArguments, Arguments<Census>, PeriodArguments,
                SolveArguments, StrategyArguments, QuotientArguments, CongruentArguments,
                Arguments<SmithOrBox>, Arguments<Noncrossing>, BfileArguments, Arguments<Check>,
                Arguments<Merge>, DoctorArguments>;

// The options that pick or count rows, in sweeps and censuses.
void add_questions(Synopsis& command, Question& question, bool& records, bool& first);

}  // namespace nimbit::options
