#include "host/store/resumable_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <thread>

#include "host/base/numbers.hpp"
#include "host/io/line_splitter.hpp"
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

std::string checkpoint_of(const std::string& path) {
  return beside(follow_links(path), ".nimbit-checkpoint");
}

// A run that has just been killed takes a moment to let go of its lock.
constexpr double kUsualLockSeconds = 0.8;

// How long to wait for a lock. NFS holds a dead node's lock for one lease, by default 90 s.
double lock_seconds(const File& file) {
  constexpr double kLeaseSeconds = 180;
  struct statfs system {};
  const bool on_nfs = fstatfs(file.descriptor(), &system) == 0 && system.f_type == NFS_SUPER_MAGIC;
  const bool in_slurm =
      std::ranges::any_of(std::array{"SLURM_JOB_ID", "SLURM_ARRAY_TASK_ID", "SLURM_RESTART_COUNT"},
                          [](const char* name) { return std::getenv(name) != nullptr; });
  return on_nfs || in_slurm ? kLeaseSeconds : kUsualLockSeconds;
}

}  // namespace

ResumableFile::ResumableFile(Request request)
    : request_(std::move(request)),
      target_(follow_links(request_.path)),
      partial_(beside(target_, ".nimbit-partial")),
      checkpoint_(checkpoint_of(request_.path)) {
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

ResumableFile::~ResumableFile() { abandon(); }

void ResumableFile::abandon() const noexcept {
  if (!keep_partial_) unlink(partial_.c_str());
}

void ResumableFile::lock() {
  bool told = false;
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
      if (!request_.job.identity.empty())
        request_.warn(name + " is on a file system without locks, so this run keeps no checkpoint");
      if (!exists(checkpoint_)) unlink(partial_.c_str());
      partial_ = beside(target_, fmt::format(".{:08x}.partial", std::random_device()()));
      locked_ = false;
    } else if (clock_.seconds() > lock_seconds(file_)) {
      throw Refusal(fmt::format("another run is writing {}; wait for it, or stop it", name));
    } else {
      if (clock_.seconds() > 2 * kUsualLockSeconds && !std::exchange(told, true)) {
        request_.warn(
            fmt::format("another run has locked {}; waiting up to {} s in case it is dead", name,
                        lock_seconds(file_)));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

std::optional<Checkpoint> ResumableFile::read_checkpoint(const Request& request) {
  const std::string path = checkpoint_of(request.path);
  if (!exists(path)) return std::nullopt;
  // The file stays open for as long as any of its state may be read, even once it is replaced.
  const auto opened = std::make_shared<const File>(File::to_read(path));
  const File& file = *opened;
  const Lazy<char> bytes(file.size(), [opened](u64 first, std::span<char> out) {
    if (opened->read(first, out.size()).copy(out.data(), out.size()) < out.size())
      throw MachineFailure(opened->name() + " was cut short while it was being read");
  });
  try {
    if (file.read(0, 7) != "nimbit ") throw Damaged("is empty or garbled");
    Checkpoint checkpoint = Checkpoint::parse(bytes, file.name());
    if (checkpoint.job.identity == request.job.identity) return checkpoint;
    if (request.may_replace) return std::nullopt;
    throw Refusal(fmt::format("{} is the checkpoint of another job, {}", file.name(),
                              checkpoint.job.in_contrast_to(request.job)),
                  "finish that, or add `force` to discard it");
  } catch (const Damaged& damage) {
    request.warn(fmt::format("the checkpoint {} is damaged: it {}; starting from the beginning",
                             file.name(), damage.what()));
    return std::nullopt;
  }
}

std::optional<Checkpoint> ResumableFile::look_ahead(const Request& request) {
  const std::string target = follow_links(request.path);
  std::optional<Checkpoint> checkpoint = read_checkpoint(request);
  if (!request.may_replace && exists(target) && !(checkpoint && checkpoint->finished))
    refuse_existing(request.path);
  if (access(std::filesystem::absolute(target).parent_path().c_str(), W_OK) != 0)
    cannot_create(in_quotes(request.path));
  return checkpoint;
}

bool ResumableFile::holds_data_of(const File& file, const Checkpoint& checkpoint) {
  checksum_ = {};
  if (file.size() < checkpoint.data_bytes) return false;
  if (checkpoint.finished && file.size() > checkpoint.data_bytes) return false;
  file.read_pieces(0, checkpoint.data_bytes, [&](std::string_view piece) { checksum_.add(piece); });
  return checksum_.text() == checkpoint.data_checksum;
}

void ResumableFile::take_up() {
  std::optional<Checkpoint> checkpoint = locked_ ? read_checkpoint(request_) : std::nullopt;
  if (checkpoint && checkpoint->finished && exists(target_) &&
      holds_data_of(File::to_read(target_), *checkpoint)) {
    Checkpoint::remove(checkpoint_);
    unlink(partial_.c_str());
    throw AlreadyDone();
  }
  if (!request_.may_replace && exists(target_)) refuse_existing(request_.path);
  if (checkpoint && !holds_data_of(file_, *checkpoint)) {
    request_.warn(fmt::format("{} does not match its checkpoint; starting from the beginning",
                              in_quotes(partial_)));
    checkpoint.reset();
  }
  if (!checkpoint) {
    keep_partial_ = locked_ && exists(checkpoint_);
    return;
  }
  begun_ = has_checkpoint_ = true;
  if (checkpoint->finished) {
    give_name();
    throw AlreadyDone();
  }
  if (checkpoint->verify < request_.verify) {
    request_.warn(fmt::format("the work before the checkpoint had only `verify` {}",
                              name_of(checkpoint->verify)));
    request_.verify = checkpoint->verify;
  }
  earlier_ = checkpoint->effort;
  resumed_bytes_ = bytes_ = checkpoint->data_bytes;
  file_.cut(bytes_);
  restore(std::move(checkpoint->state));
}

void ResumableFile::begin() {
  if (std::exchange(begun_, true)) return;
  if (locked_) Checkpoint::remove(checkpoint_);
  keep_partial_ = false;
  checksum_ = {};
  file_.cut(0);
  file_.take_permissions_of(target_, S_IRUSR | S_IWUSR);
  write(request_.label);
}

std::string ResumableFile::checksum() {
  begin();
  return checksum_.text();
}

u64 ResumableFile::count_lines() const {
  u64 lines = 0;
  file_.read_pieces(0, bytes_, [&](std::string_view piece) {
    lines += static_cast<u64>(std::ranges::count(piece, '\n'));
  });
  return lines;
}

Effort ResumableFile::with_time_and_earlier_runs(Effort own) const {
  own.cpu_milliseconds = static_cast<u64>(std::clock() - cpu_start_) / (CLOCKS_PER_SEC / 1000);
  return own += earlier_;
}

Effort ResumableFile::effort(const Report& report) const {
  const u64 backends = report.computed > 0 ? u64{1} << static_cast<u8>(report.backend) : 0;
  return with_time_and_earlier_runs(
      {.verified = report.verified, .backends = backends | recorded_.backends});
}

void ResumableFile::record_work(Backend backend, u64 verified) {
  recorded_ += {.verified = verified, .backends = u64{1} << static_cast<u8>(backend)};
}

void ResumableFile::replace_start(std::string_view bytes) {
  checksum_ = {};
  checksum_.add(bytes);
  file_.read_pieces(bytes.size(), bytes_, [&](std::string_view piece) { checksum_.add(piece); });
  file_.sync();
  file_.write_start(bytes);
}

void ResumableFile::require_space(double bytes) const {
  file_.require_space(bytes - static_cast<double>(file_.size()));
}

void ResumableFile::write(std::string_view data) {
  if (data.empty()) return;
  begin();
  file_.write(data);
  file_.write_back();
  checksum_.add(data);
  bytes_ += data.size();
}

void ResumableFile::reread(const std::function<void(std::string_view line)>& take) const {
  LineSplitter lines;
  file_.read_pieces(0, hidden_ ? 0 : resumed_bytes_.value_or(0),
                    [&](std::string_view piece) { lines.add(piece, take); });
}

bool ResumableFile::interval_has_passed() const {
  constexpr double kUsualSeconds = 60;
  constexpr double kWorkForEachSave = 10;
  return unsaved_seconds() >=
         request_.interval.value_or(std::max(kUsualSeconds, kWorkForEachSave * saving_seconds_));
}

void ResumableFile::write_checkpoint(const State& state, bool finished) {
  Checkpoint checkpoint{request_.job,
                        bytes_,
                        checksum(),
                        request_.verify,
                        finished,
                        state,
                        with_time_and_earlier_runs(recorded_)};
  if (recorded_.backends == 0) checkpoint.effort.is_complete = false;
  keep_partial_ = true;
  try {
    checkpoint.write(checkpoint_);
  } catch (...) {
    keep_partial_ = has_checkpoint();
    throw;
  }
  has_checkpoint_ = true;
}

void ResumableFile::store(const State& state) {
  begin();
  file_.sync();
  const Stopwatch saving;
  write_checkpoint(state, false);
  saving_seconds_ = saving.seconds();
  last_save_ = clock_.seconds();
}

void ResumableFile::give_name() {
  // The data is whole now, so it is kept even if the rename fails.
  keep_partial_ = true;
  file_.take_permissions_of(target_);
  publish(partial_, target_, request_.may_replace);
  if (!has_checkpoint_) return;
  sync_folder_of(target_);
  Checkpoint::remove(checkpoint_);
}

void ResumableFile::finish() {
  begin();
  file_.sync();
  if (has_checkpoint_) write_checkpoint({}, true);
  give_name();
  file_.close();
}

}  // namespace nimbit
