#include "python/core/run.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <system_error>
#include <thread>

namespace nimbit::python {
namespace {

// In the order of the class Report in _report.py.
nb::object fields_of(const Report& report) {
  nb::list notes;
  for (const std::string& note : report.notes) notes.append(text_of(note));
  nb::object estimate = nb::none();
  if (const std::optional<Estimate>& found = report.estimate) {
    estimate = nb::module_::import_("nimbit._report")
                   .attr("Estimate")(found->seconds, found->memory_bytes, found->output_bytes,
                                     found->done);
  }
  return nb::make_tuple(name_of(report.backend), name_of(report.verify), report.method,
                        report.threads, report.seconds, report.unit, report.computed,
                        report.verified, report.resumed, report.already_done, notes,
                        report.confirmed_by, text_of(to_string(report)),
                        report.rows ? nb::cast(*report.rows) : nb::none(), estimate);
}

// Kind 0 stands for a lack of memory.
Maker error_of(int kind, std::string message) {
  return [kind, message = std::move(message)] { return nb::make_tuple(kind, text_of(message)); };
}

std::pair<const char*, Maker> outcome_of(const Work& work, const Settings& settings,
                                         Mailbox& mailbox) {
  try {
    return {"done", [report = work(settings, mailbox)] { return fields_of(report); }};
  } catch (const Error& error) {
    return {"error", error_of(static_cast<int>(error.kind()), error.what())};
  } catch (const std::bad_alloc&) {
    return {"error", error_of(0, "out of memory; use fewer `threads`, or make the job smaller")};
  } catch (const std::exception& error) {
    return {"error", error_of(static_cast<int>(Error::Kind::kMachineFailed), error.what())};
  }
}

}  // namespace

nb::object text_of(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace");
}

Mailbox::Mailbox() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (bell_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a job");
}

Mailbox::~Mailbox() { close(bell_); }

// Writing fails only if the count is near 2^64, and reading only if it is 0.
void Mailbox::ring() const { static_cast<void>(eventfd_write(bell_, 1)); }

void Mailbox::silence() const {
  eventfd_t count = 0;
  static_cast<void>(eventfd_read(bell_, &count));
}

void Mailbox::post(const char* kind, Maker make) {
  const std::lock_guard lock(mutex_);
  // A reader of batches may be away for long, and wants only the latest progress then.
  if (!events_.empty() && std::string_view(kind) == "progress" && events_.back().first == kind)
    events_.pop_back();
  events_.emplace_back(kind, std::move(make));
  ring();
}

void Mailbox::post_batch(Maker make) {
  constexpr std::size_t kMostWaiting = 4;
  std::unique_lock lock(mutex_);
  taken_.wait(lock, stop_.get_token(), [&] { return events_.size() < kMostWaiting; });
  if (stop_.stop_requested()) throw Stopped();
  lock.unlock();
  post("batch", std::move(make));
}

Destination& Mailbox::open(Destination::Options options) {
  const std::lock_guard lock(mutex_);
  return destination_.emplace(std::move(options));
}

Run::Run(Work work, Settings settings) {
  Mailbox* mailbox = mailbox_.get();
  settings.stop = mailbox->stop_.get_token();
  settings.on_warning = [mailbox](const std::string& text) {
    mailbox->post("warning", [text] { return text_of(text); });
  };
  settings.on_progress = [mailbox](const Progress& now) {
    mailbox->post("progress", [now] {
      return nb::make_tuple(now.unit, now.done, now.total, now.share, now.seconds,
                            now.seconds_left(), now.place);
    });
  };
  // A job that is slow to stop is left to end by itself, so the thread has its own share of the
  // mailbox.
  std::thread([shared = mailbox_, work = std::move(work), settings = std::move(settings)] {
    auto [kind, make] = outcome_of(work, settings, *shared);
    const std::lock_guard lock(shared->mutex_);
    shared->destination_.reset();
    shared->events_.emplace_back(kind, std::move(make));
    shared->ended_ = true;
    shared->ring();
  }).detach();
}

Run::~Run() { mailbox_->stop_.request_stop(); }

nb::object Run::next() {
  std::unique_lock lock(mailbox_->mutex_);
  if (mailbox_->events_.empty()) {
    mailbox_->silence();
    return nb::none();
  }
  const auto [kind, make] = std::move(mailbox_->events_.front());
  mailbox_->events_.pop_front();
  mailbox_->taken_.notify_all();
  lock.unlock();
  return nb::make_tuple(kind, make());
}

bool Run::stop() {
  mailbox_->stop_.request_stop();
  const std::lock_guard lock(mailbox_->mutex_);
  if (!mailbox_->ended_) mailbox_->silence();
  return mailbox_->ended_;
}

void Run::abandon() {
  const std::lock_guard lock(mailbox_->mutex_);
  if (mailbox_->destination_) mailbox_->destination_->stop(true);
}

}  // namespace nimbit::python
