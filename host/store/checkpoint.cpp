#include "host/store/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "host/base/numbers.hpp"
#include "host/io/file.hpp"
#include "host/store/record.hpp"

namespace nimbit {
namespace {

std::string draft_of(const std::string& path) { return path + "-new"; }

Record record_of(const Checkpoint& checkpoint) {
  return {"checkpoint",
          Checkpoint::kVersion,
          {{"job", checkpoint.job.identity},
           {"command", checkpoint.job.command},
           {"data-bytes", std::to_string(checkpoint.data_bytes)},
           {"data-checksum", checkpoint.data_checksum},
           {"verify", name_of(checkpoint.verify)},
           {"effort", checkpoint.effort.text()},
           {"finished", checkpoint.finished ? "1" : "0"}},
          checkpoint.state};
}

}  // namespace

Verify verify_named(std::string_view name) {
  for (const Verify verify : {Verify::kOff, Verify::kSample, Verify::kCross, Verify::kFull}) {
    if (name == name_of(verify)) return verify;
  }
  throw Damaged("names no kind of verification");
}

Checkpoint Checkpoint::parse(Lazy<char> bytes, std::string_view name) {
  const Record record = Record::take(bytes, "checkpoint");
  require_version(record, kVersion, name);
  if (bytes.size() > 0) throw Damaged("goes on past its end");
  return {.job = JobText::of(record, record.version == 1),
          .data_bytes = record.number("data-bytes"),
          .data_checksum = record.text("data-checksum"),
          .verify = verify_named(record.text("verify")),
          .finished = record.number("finished", 1) == 1,
          .state = record.state,
          .effort = record.values.contains("effort") ? Effort::parse(record.text("effort"))
                                                     : Effort{.is_complete = false}};
}

std::string Checkpoint::bytes() const { return record_of(*this).bytes(); }

void Checkpoint::write(const std::string& path) const {
  const std::string draft = draft_of(path);
  File file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), in_quotes(path));
  if (file.descriptor() < 0) file.fail_to_write();
  try {
    record_of(*this).write([&](std::string_view piece) {
      file.write(piece);
      file.write_back();
    });
    file.sync();
    file.close();
    if (std::rename(draft.c_str(), path.c_str()) != 0) file.fail_to_write();
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  sync_folder_of(path);
}

void Checkpoint::remove(const std::string& path) {
  unlink(draft_of(path).c_str());
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  const std::string reason = std::strerror(errno);
  throw MachineFailure(fmt::format("cannot remove {}: {}", in_quotes(path), reason));
}

}  // namespace nimbit
