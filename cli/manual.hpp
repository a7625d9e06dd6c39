// The manual page and the shell's completion, made from the commands themselves.
#pragma once

#include "cli/command.hpp"

namespace nimbit::cli {

std::string manual_page(const std::vector<Command>& commands);

// For bash, and for zsh after bashcompinit.
std::string completion_script(const std::vector<Command>& commands);

}  // namespace nimbit::cli
