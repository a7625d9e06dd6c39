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

constexpr std::string_view kStatePrefix = "state.";

std::string draft_of(const std::string& path) { return path + "-new"; }

void write_with(const Checkpoint& checkpoint, const PiecedValues& state,
                const std::function<void(std::string_view)>& write) {
  const std::string data_bytes = std::to_string(checkpoint.data_bytes);
  PiecedValues values;
  values["job"] = {checkpoint.job};
  values["data-bytes"] = {data_bytes};
  values["data-checksum"] = {checkpoint.data_checksum};
  values["verify"] = {name_of(checkpoint.verify)};
  values["finished"] = {checkpoint.finished ? "1" : "0"};
  for (const auto& [key, pieces] : state) values[std::string(kStatePrefix) + key] = pieces;
  write_record("checkpoint", Checkpoint::kVersion, values, write);
}

}  // namespace

Verify verify_named(std::string_view name) {
  for (const Verify verify : {Verify::kOff, Verify::kSample, Verify::kCross, Verify::kFull}) {
    if (name == name_of(verify)) return verify;
  }
  throw Damaged("names no kind of verification");
}

Checkpoint Checkpoint::parse(std::string_view bytes, std::string_view name) {
  Record record = Record::take(bytes, "checkpoint");
  require_version(record, kVersion, name);
  if (!bytes.empty()) throw Damaged("goes on past its end");
  Checkpoint checkpoint{record.text("job"),
                        record.number("data-bytes"),
                        record.text("data-checksum"),
                        verify_named(record.text("verify")),
                        record.number("finished", 1) == 1,
                        {}};
  for (auto& [key, value] : record.values) {
    if (key.starts_with(kStatePrefix))
      checkpoint.state[key.substr(kStatePrefix.size())] = std::move(value);
  }
  return checkpoint;
}

std::string Checkpoint::bytes() const {
  PiecedValues pieced;
  for (const auto& [key, value] : state) pieced[key] = {value};
  std::string bytes;
  write_with(*this, pieced, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Checkpoint::write(const std::string& path, const std::map<std::string, Archive>& live) const {
  PiecedValues pieced;
  for (const auto& [key, archive] : live) pieced[key] = archive.pieces();
  const std::string draft = draft_of(path);
  File file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), in_quotes(path));
  if (file.descriptor() < 0) file.fail_to_write();
  try {
    write_with(*this, pieced, [&](std::string_view piece) { file.write(piece); });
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
