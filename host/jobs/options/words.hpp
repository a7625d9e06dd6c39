// Turns a job into the words of its command, and words into a job, by the command's table.
#pragma once

#include "host/jobs/options/commands.hpp"
#include "host/store/job_text.hpp"

namespace nimbit::options {

// Each gives the options that say what the job is, and none that says where or how it runs.
JobWords words_of(const Sweep& job);
JobWords words_of(const Orders& job);
JobWords words_of(const GameTable& job);
JobWords words_of(const Star& job);
JobWords words_of(const Census& job);
JobWords words_of(const Bfile& job);

// The options of a destination that change a figure. The command is left empty.
JobWords words_of(const Destination::Options& to);

}  // namespace nimbit::options
