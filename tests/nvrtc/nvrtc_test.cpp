// The real NVRTC, which needs no device.
#include "kernels/device/nvrtc.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

#include "kernels/table/engine.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::ThrowsMessage;

// NVRTC is loaded and set up once in a process, so some tests need a process of their own.
class Nvrtc : public testing::Test {
 protected:
  void SetUp() override try {
    testing::GTEST_FLAG(death_test_style) = "threadsafe";
    if (std::getenv("NIMBIT_TEST_IN_CHILD") == nullptr) description = cuda::describe_nvrtc();
    setenv("NIMBIT_TEST_IN_CHILD", "1", 1);
  } catch (const KernelError& error) {
    if (std::getenv("CI") != nullptr) throw;
    GTEST_SKIP() << error.what();
  }
  void TearDown() override { unsetenv("NIMBIT_TEST_IN_CHILD"); }

  std::string description;
};

std::atomic<int> interrupts = 0;

[[noreturn]] void compile_under_interrupts() {
  struct sigaction own {};
  own.sa_handler = [](int /*signal*/) { ++interrupts; };
  sigaction(SIGINT, &own, nullptr);
  std::jthread sender([](const std::stop_token& stop) {
    for (; !stop.stop_requested(); usleep(200)) static_cast<void>(std::raise(SIGINT));
  });
  static_cast<void>(cuda::describe_nvrtc());
  sender = {};
  struct sigaction after {};
  sigaction(SIGINT, nullptr, &after);
  const bool kept = after.sa_handler == own.sa_handler && (after.sa_flags & SA_RESTART) == 0;
  std::_Exit(kept && interrupts > 0 ? 0 : 1);
}

TEST_F(Nvrtc, LeavesCtrlCToTheProgram) {
  EXPECT_EXIT(compile_under_interrupts(), ExitedWithCode(0), "");
}

TEST_F(Nvrtc, IsFoundInCudaHome) {
  const ScratchFolder home;
  if (!description.empty()) {
    const std::filesystem::path file = description.substr(description.find(' ') + 1);
    std::filesystem::create_directory_symlink(file.parent_path(), home.path("lib"));
    setenv("CUDA_HOME", home.path("").c_str(), 1);
  }
  const auto look = [] {
    std::_Exit(cuda::describe_nvrtc().find(std::getenv("CUDA_HOME")) == std::string::npos ? 1 : 0);
  };
  EXPECT_EXIT(look(), ExitedWithCode(0), "");
  unsetenv("CUDA_HOME");
}

TEST_F(Nvrtc, RemembersASpillAndAnErrorButNotACancellation) {
  const std::string spills =
      "__global__ void f(int* p) { int a[999]; for (int i = 0; i < p[0]; ++i) a[p[i]] = i; p[1] = "
      "a[p[2]]; }";
  const cuda::Cancelled at_once = [] { return true; };
  EXPECT_THAT([&] { cuda::compile(spills, 90, at_once); },
              ThrowsMessage<KernelError>(HasSubstr("cancelled")));
  EXPECT_EQ(cuda::compile(spills, 90), std::nullopt);
  EXPECT_EQ(cuda::compile(spills, 90, at_once), std::nullopt);
  for (const cuda::Cancelled& cancelled : {cuda::Cancelled(), at_once}) {
    EXPECT_THAT([&] { cuda::compile("not C++", 90, cancelled); },
                ThrowsMessage<KernelError>(HasSubstr("NVRTC failed")));
  }
}

// With the eight words that its levels suggest, this game spills registers.
TEST_F(Nvrtc, CompilesASmallGrundyGameForEveryKindOfCard) {
  const Geometry geometry({{100'000, 100'000}, {{0, 2}, {0, 4}, {3, 3}}, true});
  for (const int architecture : {75, 86, 90, 120})
    EXPECT_THAT(cuda::compile_game(geometry, architecture).machine_code, HasSubstr("fill_game"));
}

}  // namespace
}  // namespace nimbit::test
