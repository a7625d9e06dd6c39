// A job on a thread of its own. That thread never touches Python: it posts events, which Python's
// thread takes between its looks at signals. So Ctrl-C works even in the middle of a long step.
//
// Python does all the waiting, on a file descriptor, and this module never releases the GIL. At its
// exit, Python ends a daemon thread where it asks for the GIL, and in a destructor that would
// abort.
#pragma once

#include <nanobind/nanobind.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "host/include/nimbit/nimbit.hpp"

namespace nimbit::python {

namespace nb = nanobind;

// Makes a Python object, on Python's thread. It must not hold one.
using Maker = std::function<nb::object()>;

// What the two threads share.
class Mailbox {
 public:
  Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  // The event becomes the tuple (kind, object). A batch waits until few others are waiting.
  void post(const char* kind, Maker make);
  void post_batch(Maker make);

  // A file's destination lasts as long as the mailbox, so that Run::abandon() can reach it.
  Destination& open(Destination::Options options);

 private:
  friend class Run;

  // The caller of each holds the mutex.
  void ring() const;
  void silence() const;

  int bell_;  // an eventfd, which is readable while there may be news for Python
  std::mutex mutex_;
  std::condition_variable_any taken_;
  std::deque<std::pair<const char*, Maker>> events_;
  bool ended_ = false;
  std::stop_source stop_;
  std::optional<Destination> destination_;
};

// Computes a result, and posts it.
using Work = std::function<Report(const Settings&, Mailbox&)>;

class Run {
 public:
  // The last event is "done" with the fields of the Report, or "error" with (kind, message).
  Run(Work work, Settings settings);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  // It is readable when next() or stop() may have another answer than the last.
  [[nodiscard]] int fileno() const { return mailbox_->bell_; }

  // The next event, or None if there is none yet.
  nb::object next();

  // Asks the job to stop, and returns whether it has ended.
  bool stop();

  // For a job that is slow to stop: leaves its file as if the process had been ended.
  void abandon();

 private:
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
};

// Bytes that are not UTF-8, as in a file's name, are replaced.
nb::object text_of(const std::string& bytes);

}  // namespace nimbit::python
