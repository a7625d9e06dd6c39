// A table in each of the output formats.
#pragma once

#include "host/games/table.hpp"
#include "host/io/format.hpp"
#include "host/io/output.hpp"

namespace nimbit {

struct TableFormat {
  Format format;
  bool packed = false;
};

Format default_format(const TableJob& job);

// A Refusal if the format has no meaning for the job.
void check_format(const TableJob& job, TableFormat format);

RunReport write_table(const TableJob& job, const TableOptions& options, TableFormat format,
                      Output& output);

}  // namespace nimbit
