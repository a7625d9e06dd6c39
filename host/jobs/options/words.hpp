// Turns a job into the words of its command, and words into a job, by the command's table.
#pragma once

#include "host/jobs/options/commands.hpp"
#include "host/store/job_text.hpp"

namespace nimbit::options {

// A job that may make a sequence.
using AnyJob = std::variant<Sweep, Orders, GameTable, Census, Star, Orbit>;

struct WrittenJob {
  AnyJob job;
  SharedArguments given;  // the options of its command that are no part of the job
};

// The first word is the command. Bad words, or those of another kind of job, are a Refusal.
WrittenJob read_job(std::span<const std::string> words);

// With `by` or `count-at`, a sweep's usual statistic stands for none, and so for a count.
template <class Job>
std::string named_statistics(const Job& job) {
  const bool lists_aggregates = job.question.by || job.question.count_at;
  return lists_aggregates && job.statistics == Job().statistics ? "" : job.statistics;
}

// Each gives the options that say what the job is, and none that says where or how it runs.
JobWords words_of(const Orbit& job);
JobWords words_of(const Sweep& job);
JobWords words_of(const Orders& job);
JobWords words_of(const GameTable& job);
JobWords words_of(const Star& job);
JobWords words_of(const Census& job);
JobWords words_of(const Bfile& job);

// The options of a destination that change a figure. The command is left empty.
JobWords words_of(const Destination::Options& to);

}  // namespace nimbit::options
