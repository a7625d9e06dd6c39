// Chooses how a table is filled, and keeps account of the memory that it takes. The form of the
// moves decides: a long list goes to the sieve, and a short list or rays go to a wavefront. The CPU
// fills row by row instead for one heap, for the outcomes of rays, and where a wavefront would be
// slower or too big.
#pragma once

#include "host/games/subtraction/fill/source.hpp"
#include "host/games/subtraction/fill/table.hpp"

namespace nimbit {

// The one estimate of the seconds that a fill takes on the CPU.
double fill_seconds(const Geometry& geometry, bool keep_cells, unsigned threads);

// Whether a device would save more time than it takes to initialise. It makes no CUDA call.
bool device_gains(const Geometry& geometry, bool keep_cells, unsigned threads);

// The size of a sample that costs under 5% of the run: in probes, or for an OptionSample in cells.
u64 sample_size(const Geometry& geometry, Backend backend);

class SourceMaker {
 public:
  SourceMaker(const reference::SubtractionGame& game, const Geometry& geometry,
              const TableOptions& options, bool keep_cells)
      : game_(game), geometry_(geometry), options_(options), keep_cells_(keep_cells) {}

  // Adds to the bytes reserved so far, and throws a Refusal if the total does not fit in memory.
  void reserve(double bytes);

  // Both change `backend` if the work has to go elsewhere.
  std::unique_ptr<TableSource> make_main(Backend& backend);

  // If it runs on the same back end as `main`, the cross-check gets a different tiling.
  std::unique_ptr<TableSource> make_cross_check(Backend& backend, const TableSource& main);

  [[nodiscard]] const std::string& remark() const { return remark_; }  // on where the work runs

 private:
  struct Request {
    Backend& backend;
    SourceSetup setup;
    TableTiling tiling;
    CpuFill method;
    bool is_main;
  };

  std::unique_ptr<TableSource> make(const Request& request);
  std::unique_ptr<TableSource> make_sieve(const Request& request, u64 block_cells);
  std::unique_ptr<Wavefront> device_wavefront(const Request& request);
  std::unique_ptr<Wavefront> cpu_wavefront(const Request& request);

  const reference::SubtractionGame& game_;
  const Geometry& geometry_;
  const TableOptions& options_;
  bool keep_cells_;
  double reserved_ = 0;
  std::string remark_;
  Backend main_backend_ = Backend::kAuto;
  bool main_has_bands_ = false;
  u32 main_modulus_ = 0;
};

}  // namespace nimbit
