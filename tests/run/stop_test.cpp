// Another thread stops a job in the middle of a chunk, and no finished chunk is lost.
#include <gtest/gtest.h>

#include <future>

#include "host/orbit/stat_names.hpp"
#include "host/store/resumable_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

// Calls `before` ahead of each chunk.
class PausingEngine final : public SweepEngine {
 public:
  PausingEngine(std::unique_ptr<SweepEngine> engine, std::function<void(Window)> before)
      : engine_(std::move(engine)), before_(std::move(before)) {}

  u64 compute(Window chunk, std::span<const Window> kept) override {
    before_(chunk);
    return engine_->compute(chunk, kept);
  }
  RowTotals totals(Window part) override { return engine_->totals(part); }
  void rows(Window part, Rows& out) override { engine_->rows(part, out); }
  u128 walk(u64 m, u64 start, u64 length) override { return engine_->walk(m, start, length); }

 private:
  std::unique_ptr<SweepEngine> engine_;
  std::function<void(Window)> before_;
};

TEST(Stop, SavesWhatWasTakenWhileAChunkIsStillUnderWay) {
  const SweepJob job{{1, 1000}, parse_stats("period")};
  for (const u64 done : {0U, 300U}) {
    const ScratchFolder folder;
    const ResumableFile::Request request{folder.path("out"), false,         {"job"}, 1e9,
                                         Verify::kSample,    ignore_warning};
    {
      ResumableFile file(request);
      SweepOptions options{{.backend = Backend::kCpu}, {100}, file.journal()};
      options.intercept = [&](auto engine) {
        return std::make_unique<PausingEngine>(std::move(engine), [&](Window chunk) {
          if (chunk.first != done + 1) return;
          EXPECT_EQ(std::async([&] { return file.save_for_stop(); }).get(), Journal::Saving::kDone);
        });
      };
      EXPECT_THROW(write_sweep(job, options, {Format::kCsv}, file), Stopped);
    }
    ResumableFile file(request);
    const SweepOptions options{{.backend = Backend::kCpu, .threads = 3}, {70}, file.journal()};
    EXPECT_EQ(write_sweep(job, options, {Format::kCsv}, file).report.computed, 1000 - done);
    file.finish();
    EXPECT_TRUE(read_file(folder.path("out")) == bytes_of([&](Output& out) {
                  write_sweep(job, {by_reference()}, {Format::kCsv}, out);
                }));
  }
}

}  // namespace
}  // namespace nimbit::test
