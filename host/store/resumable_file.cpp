#include "host/store/resumable_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <thread>

#include "host/io/line_splitter.hpp"
#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"
#include "host/store/record.hpp"

namespace nimbit {
namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool still_named(const File& file, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.descriptor(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

ResumableFile::ResumableFile(Request request)
    : request_(std::move(request)),
      target_(follow_links(request_.path)),
      partial_(beside(target_, ".nimbit-partial")),
      checkpoint_(beside(target_, ".nimbit-checkpoint")),
      next_save_(request_.interval) {
  if (!request_.may_replace && exists(target_) && !exists(checkpoint_))
    refuse_existing(request_.path);
  lock();
  try {
    take_up();
  } catch (...) {
    if (file_.size() == 0 && !exists(checkpoint_) && still_named(file_, partial_))
      unlink(partial_.c_str());
    throw;
  }
}

ResumableFile::~ResumableFile() {
  if (!keep_partial_) drop_partial();
}

void ResumableFile::drop_partial() noexcept {
  mark_unfinished(nullptr);
  unlink(partial_.c_str());
}

void ResumableFile::lock() {
  // A run that has just been killed may take a moment to let go.
  constexpr double kPatienceSeconds = 0.8;
  const std::string name = in_quotes(request_.path);
  while (true) {
    const int descriptor = open(partial_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) cannot_create(name);
    file_ = File(descriptor, name);
    if (!locked_) return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
      // The run that had the lock may have given the file its final name meanwhile.
      if (still_named(file_, partial_)) return;
    } else if (errno != EWOULDBLOCK) {
      request_.warn(name + " is on a file system without locks, so this run keeps no checkpoint");
      if (!exists(checkpoint_)) unlink(partial_.c_str());
      partial_ = beside(target_, fmt::format(".{:08x}.partial", std::random_device()()));
      locked_ = false;
    } else if (clock_.seconds() > kPatienceSeconds) {
      throw Refusal(fmt::format("another run is writing {}; wait for it, or stop it", name));
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

std::optional<Checkpoint> ResumableFile::read_checkpoint() const {
  if (!locked_ || !exists(checkpoint_)) return std::nullopt;
  const File file = File::to_read(checkpoint_);
  try {
    // So that a large file of some other kind is not read whole.
    if (file.read(0, 7) != "nimbit ") throw Damaged("is empty or garbled");
    Checkpoint checkpoint = Checkpoint::parse(file.read(0, file.size()), file.name());
    if (checkpoint.job == request_.job) return checkpoint;
    if (request_.may_replace) return std::nullopt;
    throw Refusal(fmt::format(
        "{} is the checkpoint of another job, '{}'; finish that, or add --force to discard it",
        file.name(), checkpoint.job));
  } catch (const Damaged& damage) {
    request_.warn(fmt::format("the checkpoint {} is damaged: it {}; starting from the beginning",
                              file.name(), damage.what()));
    return std::nullopt;
  }
}

bool ResumableFile::holds_data_of(const File& file, const Checkpoint& checkpoint) {
  checksum_ = {};
  if (file.size() < checkpoint.data_bytes) return false;
  if (checkpoint.finished && file.size() > checkpoint.data_bytes) return false;
  file.read_pieces(0, checkpoint.data_bytes, [&](std::string_view piece) { checksum_.add(piece); });
  return checksum_.text() == checkpoint.data_checksum;
}

void ResumableFile::take_up() {
  std::optional<Checkpoint> checkpoint = read_checkpoint();
  if (checkpoint && checkpoint->finished && exists(target_) &&
      holds_data_of(File::to_read(target_), *checkpoint)) {
    Checkpoint::remove(checkpoint_);
    drop_partial();
    throw AlreadyDone();
  }
  if (!request_.may_replace && exists(target_)) refuse_existing(request_.path);
  if (checkpoint && !holds_data_of(file_, *checkpoint)) {
    request_.warn(fmt::format("{} does not match its checkpoint; starting from the beginning",
                              in_quotes(partial_)));
    checkpoint.reset();
  }
  if (!checkpoint) {
    if (locked_) Checkpoint::remove(checkpoint_);
    checksum_ = {};
    file_.cut(0);
    keep_partial_ = false;
    mark_unfinished(partial_.c_str());
    return;
  }
  has_checkpoint_ = true;
  if (checkpoint->finished) {
    give_name();
    throw AlreadyDone();
  }
  if (checkpoint->verify < request_.verify) {
    request_.warn(fmt::format("the work before the checkpoint had only --verify {}",
                              name_of(checkpoint->verify)));
    request_.verify = checkpoint->verify;
  }
  resumed_bytes_ = bytes_ = checkpoint->data_bytes;
  file_.cut(bytes_);
  restore(std::move(checkpoint->state));
}

void ResumableFile::require_space(double bytes) const {
  file_.require_space(bytes - static_cast<double>(bytes_));
}

void ResumableFile::write(std::string_view data) {
  file_.write(data);
  file_.write_back();
  checksum_.add(data);
  bytes_ += data.size();
}

void ResumableFile::reread(const std::function<void(std::string_view line)>& take) const {
  LineSplitter lines;
  file_.read_pieces(0, resumed_bytes_.value_or(0),
                    [&](std::string_view piece) { lines.add(piece, take); });
}

bool ResumableFile::interval_has_passed() const { return clock_.seconds() >= next_save_; }

void ResumableFile::write_checkpoint(State state, bool finished) {
  const Checkpoint checkpoint{request_.job,    bytes_,   checksum(),
                              request_.verify, finished, std::move(state)};
  mark_unfinished(nullptr);
  checkpoint.write(checkpoint_);
  has_checkpoint_ = keep_partial_ = true;
}

void ResumableFile::store(State state) {
  file_.sync();
  write_checkpoint(std::move(state), false);
  next_save_ = clock_.seconds() + request_.interval;
}

void ResumableFile::give_name() {
  // The data is whole now, so it is kept even if it cannot have its name.
  mark_unfinished(nullptr);
  keep_partial_ = true;
  publish(partial_, target_, request_.may_replace);
  if (!has_checkpoint_) return;
  sync_folder_of(target_);
  Checkpoint::remove(checkpoint_);
}

void ResumableFile::finish() {
  file_.sync();
  if (has_checkpoint_) write_checkpoint({}, true);
  give_name();
  file_.close();
}

}  // namespace nimbit
