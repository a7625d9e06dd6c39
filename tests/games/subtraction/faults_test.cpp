// Verification has to catch faults that are planted between a back end and the checks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/cells/writers.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "host/store/resumable_file.hpp"
#include "kernels/table/cpu/ray_wavefront.hpp"
#include "kernels/table/cpu/wavefront.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/files.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class TableFaults : public testing::Test {
 protected:
  static constexpr TableTiling kTiling{512, 0, 0};

  static TableOptions options(Verify verify, const TableFault& fault, u64 seed) {
    return {checked_by(verify, seed), kTiling, CpuFill::kWavefront, nullptr,
            [&](auto sound) { return std::make_unique<FaultyWavefront>(std::move(sound), fault); }};
  }

  static std::unique_ptr<Wavefront> impostor(const Geometry& geometry, bool keep_cells) {
    return cpu::make_wavefront(geometry, cpu::plan_wavefront(geometry, kTiling, keep_cells, 2));
  }

  void expect_caught(Verify verify, const TableFault& fault, bool written, const std::string& place,
                     u64 seed = 1) const {
    const BlockSink sink = written ? BlockSink([](const CellBlock&) {}) : BlockSink();
    EXPECT_THAT([&] { fill_table(job, options(verify, fault, seed), sink); },
                ThrowsMessage<Mismatch>(HasSubstr(place)));
  }

  TableJob job{{2000, 700}, five_moves(), {true, false}};
};

TEST_F(TableFaults, ASampleFindsAWrongRuleAndAWrongHalo) {
  TableJob other = job;
  other.moves.pop_back();
  other.moves.push_back({3, 1});
  const Geometry wrong(other);
  const Geometry right(job);
  for (u64 seed = 0; seed < rounds(10); ++seed) {
    const bool written = seed % 2 == 0;
    expect_caught(Verify::kSample, {impostor(wrong, written), true}, written, "position (", seed);
    // Each band gets its halo from a wavefront that has not filled the band before.
    expect_caught(Verify::kSample, {impostor(right, written), false}, written, "position (", seed);
  }
}

TEST_F(TableFaults, EveryModeFindsAWrongTotal) {
  for (const Verify verify : {Verify::kSample, Verify::kCross, Verify::kFull}) {
    expect_caught(verify, {.total_error = 1}, false, "totals of");
  }
}

TEST_F(TableFaults, AMismatchLeavesNoFile) {
  const ScratchFolder folder;
  const TableFault fault{.flipped_cell = 1'399'999};
  const auto write = [&] {
    ResumableFile output({folder.path("table.npy"), false, {}, 60, Verify::kOff, ignore_warning});
    write_cells(whole_table(job, options(Verify::kCross, fault, 1)), {Format::kNpy}, 1, output);
    output.finish();
  };
  EXPECT_THROW(write(), Mismatch);
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(TableFaults, RaysAreCheckedInEveryMode) {
  job = cut_to_box(parse_game("wythoff"), {1100, 90}, {true, false});
  const Geometry wrong(cut_to_box(parse_game("(k,0) (0,k) (2k,2k)"), job.sizes, {true, false}));
  for (u64 seed = 0; seed < rounds(4); ++seed) {
    expect_caught(Verify::kSample,
                  {cpu::make_ray_wavefront(wrong, cpu::plan_rays(wrong, kTiling, 2)), true}, false,
                  "position (", seed);
  }
  for (const Verify verify : {Verify::kCross, Verify::kFull}) {
    expect_caught(verify, {.flipped_cell = 700 * 90 + 41}, false, "position (700,41)");
  }
}

// Leaves out the last offsets of every large strike.
class LazySieveEngine final : public SieveEngine {
 public:
  explicit LazySieveEngine(std::unique_ptr<SieveEngine> sound) : sound_(std::move(sound)) {}

  [[nodiscard]] u64 least_work() const override { return 1; }
  void update(std::span<const u64> pool, u64 first_word, u64 words) override {
    sound_->update(pool, first_word, words);
  }

  void strike(const Strike& strike) override {
    std::vector<StrikeSource> fewer(strike.sources.begin(), strike.sources.end());
    for (StrikeSource& source : fewer)
      source.offsets = source.offsets.first(source.offsets.size() / 2);
    sound_->strike({strike.open, strike.pool, fewer});
  }

 private:
  std::unique_ptr<SieveEngine> sound_;
};

TEST(StartCheck, FindsOneWrongCell) {
  for (const bool grundy : {false, true}) {
    const TableJob job = cut_to_box(parse_game("squares"), {9000}, {grundy, !grundy});
    const reference::SubtractionGame game = reference_game(job);
    fill_table(job, {}, [&](const CellBlock& block) {
      StartCheck sound(game, Geometry(job), 1e9);
      sound.check(block);
      EXPECT_EQ(sound.verified(), 9000);
      CellBlock spoilt(0, 9000, block.digits());
      spoilt.include(block);
      spoilt.plane(0)[100] ^= 1;
      EXPECT_THAT([&] { StartCheck(game, Geometry(job), 1e9).check(spoilt); },
                  ThrowsMessage<Mismatch>(HasSubstr("(6400)")));
    });
  }
}

TEST(SieveFaults, EveryModeFindsStrikesThatWereLeftOut) {
  const TableJob job = cut_to_box(parse_game("squares"), {100'000}, {false, false});
  for (const Verify verify : {Verify::kSample, Verify::kCross, Verify::kFull}) {
    TableOptions options{checked_by(verify, 1)};
    options.intercept_strikes = [](auto sound) {
      return std::make_unique<LazySieveEngine>(std::move(sound));
    };
    EXPECT_THAT([&] { fill_table(job, options); }, ThrowsMessage<Mismatch>(HasSubstr("position")));
  }
}

}  // namespace
}  // namespace nimbit::test
