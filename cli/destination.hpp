// Opens what -o names: a plain file, one that a checkpoint lets a later run finish, or a shard.
#pragma once

#include <optional>

#include "cli/common_arguments.hpp"
#include "host/store/resumable_file.hpp"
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

  [[nodiscard]] Output& output() { return plain_ ? static_cast<Output&>(*plain_) : *resumable_; }
  [[nodiscard]] Journal* journal() const { return journal_; }
  [[nodiscard]] bool resumed() const { return resumable_ && resumable_->resumed(); }

  void before_terminal_write(std::function<void()> action);
  void finish();

 private:
  std::optional<FileOutput> plain_;
  std::optional<ResumableFile> resumable_;
  Journal* journal_ = nullptr;
  bool is_shard_;
};

}  // namespace nimbit::cli
