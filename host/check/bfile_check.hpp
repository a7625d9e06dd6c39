// Checks anyone's b-file, in two passes that each stream: its form, then its every term.
#pragma once

#include "host/check/verdict.hpp"
#include "host/games/cell_stream.hpp"
#include "host/io/file.hpp"

namespace nimbit {

struct BfileClaim {
  std::string path;                  // as the user gave it
  std::string a_number{};            // if empty, from the file's name or its comments
  std::optional<TableMaker> game{};  // instead of a sequence
  bool form_only = false;
};

Verdict check_bfile(const File& file, const BfileClaim& claim, const RunOptions& options);

}  // namespace nimbit
