// Chooses how a table is filled, and keeps account of the memory that it takes.
#pragma once

#include "host/subtraction/fill/source.hpp"
#include "host/subtraction/fill/table.hpp"

namespace nimbit {

// Whether a device would repay waking it. It makes no CUDA call.
bool device_gains(const Geometry& geometry, bool keep_cells, unsigned threads);

// How many probes, or with many moves how many cells, keep a sample under 5% of the run.
u64 sample_size(const Geometry& geometry, Backend backend);

class SourceMaker {
 public:
  SourceMaker(const reference::Game& game, const Geometry& geometry, const TableOptions& options,
              bool keep_cells)
      : game_(game), geometry_(geometry), options_(options), keep_cells_(keep_cells) {}

  // A Refusal if these do not fit beside all that came before.
  void reserve(double bytes);

  // The same, for the copy of the rows that a checkpoint saves.
  void reserve_for_checkpoints();

  // Both change `backend` if the work has to go elsewhere.
  std::unique_ptr<TableSource> make_main(Backend& backend);

  // On the back end of `main`, it cuts up the work in another way.
  std::unique_ptr<TableSource> make_cross_check(Backend& backend, const TableSource& main);

  // On where the work runs, if that needs saying.
  [[nodiscard]] const std::string& remark() const { return remark_; }

 private:
  struct Request {
    Backend& backend;
    SourceSetup setup;
    TableTiling tiling;
    TableMethod method;
    bool is_main;
  };

  std::unique_ptr<TableSource> make(const Request& request);
  std::unique_ptr<TableSource> make_sieve(const Request& request, u64 block_cells);
  std::unique_ptr<Wavefront> device_wavefront(const Request& request);
  std::unique_ptr<Wavefront> cpu_wavefront(const Request& request);

  const reference::Game& game_;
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
