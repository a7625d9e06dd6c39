// Stands in for NVRTC and for the loading of its machine code. The "machine code" is the source
// itself. A launch reads the game's shape out of it, and runs the same template as a device does.
#include <algorithm>
#include <simt/control.hpp>
#include <simt/scheduler.hpp>
#include <sstream>

#include "kernels/base/error.hpp"
#include "kernels/device/nvrtc.hpp"
#include "kernels/table/cuda/game_tile.cuh"

struct CUkern_st {
  static constexpr nimbit::u32 kMostWords = 8;
  static constexpr nimbit::u32 kMostPasses = nimbit::cuda::kMostGameMoves;
  static constexpr nimbit::u32 kMostHistory = 96;

  [[nodiscard]] const nimbit::cuda::GameShape& shape() const { return given; }

  nimbit::cuda::GameShape given{};
};

struct CUlib_st {
  CUkern_st game;
};

namespace nimbit::cuda {
namespace {

GameShape shape_in(std::string source) {
  std::ranges::replace_if(
      source, [](char c) { return c < '0' || c > '9'; }, ' ');
  std::istringstream numbers(source);
  GameShape shape{};
  numbers >> shape.words >> shape.ages >> shape.reach >> shape.passes >> shape.grundy >>
      shape.move_count;
  for (u32 i = 0; i < shape.move_count; ++i)
    numbers >> shape.moves[i].rows >> shape.moves[i].levels;
  if (!numbers || shape.passes * shape.ages > CUkern_st::kMostHistory)
    simt::fail("the emulator cannot run this source");
  if (simt::machine().compiler == simt::Compiler::kFaulty) --shape.move_count;
  return shape;
}

void fill_game(const CUkern_st& game, const BandView& band, const GameLaunch& launch) {
  GameTile(game, band, launch).run();
}

}  // namespace

std::string describe_nvrtc() {
  if (simt::machine().compiler == simt::Compiler::kAbsent)
    throw KernelError("NVRTC is not installed");
  return "emulator";
}

std::optional<std::string> compile(const std::string& source, int /*architecture*/,
                                   const Cancelled& cancelled) {
  static_cast<void>(describe_nvrtc());
  simt::count_compilation();
  if (cancelled && cancelled()) throw KernelError("compiling was cancelled");
  if (simt::machine().compiler == simt::Compiler::kSpilling && shape_in(source).words > 2)
    return std::nullopt;
  return source;
}

}  // namespace nimbit::cuda

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
#if CUDART_VERSION >= 12080
cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption* /*unused*/,
                                void** /*unused*/, unsigned /*unused*/,
                                cudaLibraryOption* /*unused*/, void** /*unused*/,
                                unsigned /*unused*/) {
  *library = new CUlib_st{{nimbit::cuda::shape_in(static_cast<const char*>(code))}};
  return cudaSuccess;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* pKernel, cudaLibrary_t library,
                                 const char* /*name*/) {
  *pKernel = &library->game;
  return cudaSuccess;
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  delete library;
  return cudaSuccess;
}
#endif

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): CUDA's are taken.
cudaError_t cudaLaunchKernel(const void* func, dim3 blocks, dim3 threads, void** args,
                             size_t /*sharedMem*/, cudaStream_t stream) {
  using namespace nimbit::cuda;
  // The launch refers to the kernel, so that a sanitizer notices if that is unloaded too soon.
  const auto* game = static_cast<const CUkern_st*>(func);
  const BandView band = *static_cast<BandView*>(args[0]);
  const GameLaunch launch = *static_cast<GameLaunch*>(args[1]);
  if (simt::machine().compiler == simt::Compiler::kCrashing)
    return simt::failure(cudaErrorIllegalAddress);
  simt::launch(stream, blocks.x, threads.x, [=] { fill_game(*game, band, launch); });
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
