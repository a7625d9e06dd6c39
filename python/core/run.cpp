#include "python/core/run.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <chrono>
#include <thread>

namespace nimbit::python {
namespace {

using Seconds = std::chrono::duration<double>;

// Kind 0 stands for a lack of memory.
Maker error_of(int kind, std::string message) {
  return [kind, message = std::move(message)] { return nb::make_tuple(kind, text_of(message)); };
}

std::pair<const char*, Maker> outcome_of(const Work& work, const Settings& settings,
                                         Mailbox& mailbox) {
  try {
    return {"done", [report = work(settings, mailbox)] { return nb::cast(report); }};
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

void Mailbox::post(const char* kind, Maker make) {
  const std::lock_guard lock(mutex_);
  // A reader of batches may be away for long, and wants only the latest progress then.
  if (!events_.empty() && std::string_view(kind) == "progress" && events_.back().first == kind)
    events_.pop_back();
  events_.emplace_back(kind, std::move(make));
  changed_.notify_all();
}

void Mailbox::post_batch(Maker make) {
  constexpr std::size_t kMostWaiting = 4;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop_.get_token(), [&] { return events_.size() < kMostWaiting; });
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
    mailbox->post("progress", [unit = std::string(now.unit), now] {
      return nb::make_tuple(unit, now.done, now.total, now.share, now.seconds);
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
    shared->changed_.notify_all();
  }).detach();
}

Run::~Run() { mailbox_->stop_.request_stop(); }

nb::object Run::next(double seconds) {
  std::pair<const char*, Maker> event;
  {
    const nb::gil_scoped_release unlocked;
    std::unique_lock lock(mailbox_->mutex_);
    if (mailbox_->changed_.wait_for(lock, Seconds(seconds),
                                    [&] { return !mailbox_->events_.empty(); })) {
      event = std::move(mailbox_->events_.front());
      mailbox_->events_.pop_front();
      mailbox_->changed_.notify_all();
    }
  }
  return event.second ? nb::object(nb::make_tuple(event.first, event.second())) : nb::none();
}

bool Run::stop(double seconds) {
  const nb::gil_scoped_release unlocked;
  mailbox_->stop_.request_stop();
  std::unique_lock lock(mailbox_->mutex_);
  if (mailbox_->changed_.wait_for(lock, Seconds(seconds), [&] { return mailbox_->ended_; }))
    return true;
  if (mailbox_->destination_) mailbox_->destination_->stop(true);
  return false;
}

}  // namespace nimbit::python
