// How a job is to be run, and how it went. No result depends on any of this.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <stop_token>
#include <string_view>
#include <vector>

#include "values.hpp"

namespace nimbit {

// How far a job has come, with the runs that it resumes. A job that fills several tables counts
// anew for each.
struct Progress {
  std::string unit;  // what is counted, in the plural
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  double share = 0;        // of the work, from 0 to 1; later items may cost more than earlier ones
  double seconds = 0;      // since this run began to count
  double first_share = 0;  // when this run began to count
  double rate = 0;         // of this run, in units a second
  bool may_end_early = false;  // the job ends at a number of rows, wherever that falls
  std::string place{};         // such as "at N = 520000000000, 37 rows"

  // An estimate. It is not finite if there is none.
  [[nodiscard]] double seconds_left() const {
    return may_end_early ? HUGE_VAL : seconds * (1 - share) / (share - first_share);
  }
};

// What a dry run expects of the whole job.
struct Estimate {
  double seconds = 0;
  double memory_bytes = 0;
  double output_bytes = 0;
  double done = 0;  // the share that a checkpoint beside the output holds, from 0 to 1
};

struct Settings {
  enum class Backend : std::uint8_t { kAuto, kCuda, kCpu, kReference };
  enum class Verify : std::uint8_t { kOff, kSample, kCross, kFull };

  Backend backend = Backend::kAuto;
  Verify verify = Verify::kSample;
  unsigned threads = 0;        // 0 for all cores
  std::vector<int> devices{};  // by CUDA's numbers; none for all that are visible

  // Once a stop is requested, the job ends the piece of work that it is doing, saves a checkpoint
  // if it keeps them, and throws Stopped.
  std::stop_token stop{};

  // These three may be called on any of the job's threads, one call at a time, and must not throw.
  // The first is called four times a second, and once more if the job is stopped.
  std::function<void(const Progress&)> on_progress{};

  // For what does not end the job, but may make its result other than the caller meant.
  std::function<void(const std::string&)> on_warning{};

  // For what the job has reached on its way, such as a checkpoint that it resumes.
  std::function<void(const std::string&)> on_news{};
};

inline const char* name_of(Settings::Backend backend) {
  return std::array{"auto", "cuda", "cpu", "reference"}.at(static_cast<std::size_t>(backend));
}

inline const char* name_of(Settings::Verify verify) {
  return std::array{"off", "sample", "cross", "full"}.at(static_cast<std::size_t>(verify));
}

// The narrowest of int64, uint64 and a signed integer of 128 bits that holds every value that a
// column may have. It follows from the job's range and expressions, and not from the values that
// occur.
enum class ColumnType : std::uint8_t { kSigned, kUnsigned, kWide };

// Every result comes with one. The reference is the plain implementation that verifies the others.
struct Report {
  Settings::Backend backend = Settings::Backend::kCpu;  // the one that did the work
  std::string remark{};                                 // on where or how, if that needs saying
  unsigned threads = 1;
  std::size_t devices = 1;

  std::uint64_t computed = 0;   // by this run, in `unit`
  std::uint64_t verified = 0;   // how many of those the reference confirmed
  std::uint64_t stretches = 0;  // other values that it checked only in part, such as long orbits
  std::string compared_with{};  // the second back end of a cross-check
  bool judged_a_file = false;   // the values were computed only to compare a file with them

  std::string unit{};  // "cells", say
  Settings::Verify verify = Settings::Verify::kSample;
  double seconds = 0;
  bool resumed = false;              // an earlier run did the work up to its checkpoint
  bool already_done = false;         // an earlier run did all of it, and the file is whole
  std::vector<std::string> notes{};  // on how to read the result
  std::vector<std::string> warnings{};
  std::string method{};  // of a table: "blocks" or "fill"

  // The names of the columns that a job has streamed, even if it had no rows.
  std::vector<std::string> columns{};

  // Set for counts that are too large for the reference. It names the independent method, such as
  // "a determinant", that confirmed the `verified` values in place of the reference.
  std::string confirmed_by{};

  std::vector<ColumnType> column_types{};  // of the `columns`

  // How many rows or terms the output has, if it is a list of rows or terms. Earlier runs count
  // too.
  std::optional<std::uint64_t> rows{};

  std::optional<Estimate> estimate{};  // of a dry run
};

// One line, such as "cpu (AVX2, 8 threads), 0.25 s, all 1000 cells verified".
NIMBIT_API std::string to_string(const Report& report);

}  // namespace nimbit
