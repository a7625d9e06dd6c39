// The stored formats: seeded round trips, and every way to damage a checkpoint by one cut or byte.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/io/npy.hpp"
#include "host/io/npy_reader.hpp"
#include "host/store/record.hpp"
#include "host/store/resumable_file.hpp"
#include "host/store/shard.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string random_bytes(Random& random) {
  std::string bytes(random.between(0, 60), '\n');
  for (char& byte : bytes) byte = random.coin() ? static_cast<char>(random.between(0, 255)) : byte;
  return bytes;
}

TEST(Store, CheckpointsAndLabelsComeBackAsTheyWere) {
  Random random;
  for (u64 round = 0; round < rounds(300); ++round) {
    const Checkpoint checkpoint{{random_bytes(random), random_bytes(random)},
                                random.any_size(kMaxU64 / 2),
                                random_bytes(random),
                                static_cast<Verify>(random.between(0, 3)),
                                random.coin(),
                                {{"sweep", Lazy<char>::own(random_bytes(random))},
                                 {"plot", Lazy<char>::own(random_bytes(random))}}};
    const Checkpoint parsed = Checkpoint::parse(Lazy<char>::own(checkpoint.bytes()), "");
    EXPECT_EQ(parsed.bytes(), checkpoint.bytes());
    EXPECT_EQ(parsed.job.identity, checkpoint.job.identity);
    EXPECT_EQ(parsed.state.at("plot").copy(), checkpoint.state.at("plot").copy());
    const u64 parts = random.any_size(kMostParts);
    ShardLabel label{
        {random_bytes(random), random_bytes(random)},
        {random.between(1, parts), parts},
        {static_cast<Recipe::Kind>(random.between(0, 3)),
         {static_cast<Format>(random.between(0, 7)), random_bytes(random), {}, random.coin()}}};
    if (random.coin()) label.recipe.filter = static_cast<RowFilter::Kind>(random.between(0, 1));
    if (random.coin()) label.verify = static_cast<Verify>(random.between(0, 3));
    const std::string bytes = label.bytes() + "1 2\n";
    std::string_view rest = bytes;
    const ShardLabel taken = ShardLabel::take(rest, "");
    EXPECT_TRUE(taken.belongs_with(label) && taken.part == label.part);
    EXPECT_EQ(taken.bytes(), label.bytes());
    EXPECT_EQ(rest, "1 2\n");
  }
}

TEST(Store, NpyHeadersComeBackAsTheyWere) {
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    std::vector<u64> shape(random.between(1, 8));
    for (u64& side : shape) side = random.any_size(100);
    const std::string bytes = npy_header(random.coin() ? "|b1" : "<u2", shape);
    const NpyHeader header = NpyHeader::parse(bytes, kMaxU64, "");
    EXPECT_EQ(header.shape, shape);
    EXPECT_EQ(header.data_offset, bytes.size());
    EXPECT_THROW(NpyHeader::parse(bytes, bytes.size() + header.items - 1, ""), Refusal);
  }
}

TEST(Store, PartsCoverTheJobAndCostTheSame) {
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    const Window whole{random.any_size(u64{1} << 39), random.any_size(u64{1} << 39)};
    const u64 count = random.any_size(50);
    const auto cost = [](Window part) { return u128{part.count} * (part.first + part.last()) / 2; };
    u64 next_even = whole.first;
    u64 next_growing = whole.first;
    for (u64 index = 1; index <= count; ++index) {
      const Window even = Part{index, count}.of(whole);
      const Window growing = Part{index, count}.of_growing(whole);
      EXPECT_EQ(std::exchange(next_even, even.last() + 1), even.first);
      EXPECT_EQ(std::exchange(next_growing, growing.last() + 1), growing.first);
      EXPECT_LE(even.count, whole.count / count + 1);
      EXPECT_TRUE(cost(growing) <= cost(whole) / count + whole.last() + 1);
    }
    EXPECT_EQ(next_even, whole.last() + 1);
    EXPECT_EQ(next_growing, whole.last() + 1);
  }
}

// A job that has written "good" and saved, and then written "lost".
class Interrupted : public testing::Test, public ScratchFolder {
 protected:
  Interrupted() {
    ResumableFile file(request());
    u64 count = 7;
    const SavedState kept(&file, "count", [&](Archive& archive) { archive(count); });
    file.write("good");
    file.save();
    file.write("lost");
    saved = read_file(checkpoint);
  }

  ResumableFile::Request request(bool force = false) {
    return {path("out"), force,           {"the job"},
            60,          Verify::kSample, [this](const std::string& text) { warnings += text; }};
  }

  // The file, and after it the restored count.
  std::string finish() {
    ResumableFile file(request(true));
    u64 count = 0;
    const SavedState kept(&file, "count", [&](Archive& archive) { archive(count); });
    file.finish();
    return read_file(path("out")) + std::to_string(count);
  }

  void expect_a_fresh_start(const std::string& damaged) {
    warnings.clear();
    write_file(checkpoint, damaged);
    write_file(partial, "goodlost");
    EXPECT_EQ(finish(), "0");
    EXPECT_THAT(warnings, HasSubstr("damaged"));
    EXPECT_THAT(names(), ElementsAre("out"));
  }

  std::string checkpoint = path("out.nimbit-checkpoint");
  std::string partial = path("out.nimbit-partial");
  std::string saved;
  std::string warnings;
};

TEST_F(Interrupted, GoesOnFromTheCheckpointEvenWithForce) {
  EXPECT_EQ(finish(), "good7");
  EXPECT_EQ(warnings, "");
  EXPECT_THAT(names(), ElementsAre("out"));
}

TEST_F(Interrupted, ACheckpointCutShortAtAnyByteIsNotTrusted) {
  for (std::size_t size = 0; size < saved.size(); ++size)
    expect_a_fresh_start(saved.substr(0, size));
  expect_a_fresh_start(saved + '\n');
}

TEST_F(Interrupted, ACheckpointWithAnyByteChangedIsNotTrusted) {
  for (std::size_t i = 0; i < saved.size(); ++i) {
    std::string changed = saved;
    changed[i] = static_cast<char>(changed[i] ^ 1 << i % 8);
    expect_a_fresh_start(changed);
  }
}

TEST_F(Interrupted, DataThatChangedIsNotTrusted) {
  for (const char* data : {"goo", "goad", ""}) {
    write_file(checkpoint, saved);
    write_file(partial, data);
    EXPECT_EQ(finish(), "0");
    EXPECT_THAT(std::exchange(warnings, ""), HasSubstr("does not match"));
  }
}

TEST_F(Interrupted, AKillJustBeforeOrAfterTheRenameLeavesNothingToDo) {
  Checkpoint last = Checkpoint::parse(Lazy<char>::view(saved), "");
  last.finished = true;
  std::filesystem::remove(partial);
  for (const std::string& whole : {partial, path("out")}) {
    write_file(checkpoint, last.bytes());
    write_file(whole, "good");
    EXPECT_THROW(ResumableFile{request()}, AlreadyDone);
    EXPECT_EQ(read_file(path("out")), "good");
    EXPECT_THAT(names(), ElementsAre("out"));
  }
  write_file(checkpoint, last.bytes());
  write_file(path("out"), "goad");
  EXPECT_THAT([&] { ResumableFile{request()}; }, ThrowsMessage<Refusal>(HasSubstr("exists")));
}

TEST_F(Interrupted, ALaterFormatIsRefusedAndKept) {
  const std::string later = Record{"checkpoint", Checkpoint::kVersion + 1, {}}.bytes();
  write_file(checkpoint, later);
  EXPECT_THAT([&] { finish(); }, ThrowsMessage<Refusal>(HasSubstr("upgrade")));
  EXPECT_EQ(read_file(checkpoint), later);
  EXPECT_EQ(read_file(partial), "goodlost");
}

TEST_F(Interrupted, AStricterCheckSaysWhatCameBefore) {
  ResumableFile::Request strict = request();
  strict.verify = Verify::kCross;
  const ResumableFile file(strict);
  EXPECT_THAT(warnings, HasSubstr("only `verify` sample"));
}

}  // namespace
}  // namespace nimbit::test
