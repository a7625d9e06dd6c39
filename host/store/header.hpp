// The comments at the start of a b-file that say how it was made.
#pragma once

#include "host/store/resumable_file.hpp"

namespace nimbit {

// The line that begins so goes on with the job's command, in normal form.
inline constexpr std::string_view kCommandComment = "# Command: nimbit ";

// The first comment, for a job that has none of its own.
inline constexpr std::string_view kPlainTitle = "# Table of n, a(n)\n";

// `title` is whole lines of comments. With `leaves_room`, complete_header() can add to the text.
// It is a Refusal if the command is not whole.
std::string header_of(std::string_view title, const std::string& command, std::string_view version,
                      std::optional<Verify> verify, bool leaves_room);

// Adds the range of indices and the effort, once all terms are written, and corrects the mode of
// verification. It leaves alone a file that an earlier release began.
void complete_header(ResumableFile& file, std::optional<Verify> verify, const Effort& effort);

}  // namespace nimbit
