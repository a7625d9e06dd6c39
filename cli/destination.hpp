// Opens what -o names: a stream, a file that a checkpoint may let a later run finish, or a shard.
#pragma once

#include <optional>

#include "cli/common_arguments.hpp"
#include "cli/process.hpp"
#include "host/store/shard.hpp"

namespace nimbit::cli {

struct LongJob {
  std::string description;  // all that decides the data, as a command; it is stored
  Recipe recipe{};
  bool resumable = true;
};

class Destination {
 public:
  // Throws AlreadyDone if an earlier run has left nothing to do.
  Destination(const CommonArguments& arguments, const RunOptions& options,
              const std::optional<LongJob>& job);

  [[nodiscard]] Output& output();
  [[nodiscard]] Journal* journal() const { return file_ ? file_->get().journal() : nullptr; }
  [[nodiscard]] bool resumed() const { return file_ && file_->get().resumed(); }

  void before_terminal_write(std::function<void()> action);
  void finish();

 private:
  std::string path_;
  bool is_shard_;
  bool holds_text_ = false;
  std::optional<StreamOutput> stream_;
  std::optional<WatchedFile> file_;
};

}  // namespace nimbit::cli
