// The text by which checkpoints, shards and messages name a job.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/store/record.hpp"

namespace nimbit {

// A job as the words of a command line.
struct JobWords {
  std::string command;

  // The value of each option that is given, by the option's name. A flag has no value, and the
  // name of the positional argument is empty.
  std::map<std::string, std::optional<std::string>> options{};

  // The *normal form*: the options in alphabetical order, and each value quoted for a shell.
  [[nodiscard]] std::string text() const;
};

// Cuts a command in normal form into its words, as a shell would.
std::vector<std::string> shell_words(std::string_view command);

// Both texts are in normal form.
struct JobText {
  // All that decides the data. It is the command, with some values replaced by what the job has
  // made of them, such as the checksum of a file's moves. Stored files are recognised by it.
  std::string identity;

  std::string command{};  // runs the job again

  // The command in quotes, for a message that says that this job is not the other.
  [[nodiscard]] std::string in_contrast_to(const JobText& other) const;

  // The record of an old version has one text, in the order and the spelling of its release.
  static JobText of(const Record& record, bool is_old);
};

}  // namespace nimbit
