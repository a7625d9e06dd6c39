// Computes and verifies the chunks of a census, as the Subject of a ChunkedRun.
//
// A *plain* census asks only for the periods and preperiods of ranked sets, with no filter. The
// kernels total those themselves, so its summary and its records need only a few of its rows.
#pragma once

#include "host/games/census/census.hpp"
#include "host/rows/chunked_run.hpp"
#include "host/rows/sampler.hpp"

namespace nimbit {

class CensusSubject {
 public:
  // What the threads of one back end share.
  struct Shared {
    bool on_device;
    u64 most_keys;
    CensusBackend cycles;

    [[nodiscard]] u64 chunk_size() const { return most_keys; }
    [[nodiscard]] std::unique_ptr<FactKernels> make_engine() const;
  };

  using Engine = FactKernels;

  struct Checker {
    Sampler sampler;
    std::vector<StatTotal> maxima;  // of each column, in the chunks that it has checked
  };

  struct Work {
    FactColumns facts;
    Rows rows;
  };

  CensusSubject(const CensusSource& census, const RunOptions& run, Backend main,
                const RowCollector& collector, const RowSink* sink);

  [[nodiscard]] bool wants_rows() const { return !skips_rows_; }
  [[nodiscard]] ChunkPlan plan(Window keys, Backend main, unsigned workers);
  [[nodiscard]] std::unique_ptr<Shared> make_shared(Backend backend, u64 chunk, unsigned engines,
                                                    bool for_cross_check) const;
  void equip(std::unique_ptr<Engine>& engine, std::optional<Checker>& checker, u64 seed) const;
  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window keys, Work& work,
                      RowChunk& chunk) const;
  void cross_check(Engine& cross, Window keys, const Work& work, const RowChunk& chunk) const;
  static Rows& rows_of(Work& work) { return work.rows; }

 private:
  // These two are for any part of the chunk that the engine solved last.
  void fetch(Engine* engine, Window keys, Work& work) const;
  [[nodiscard]] RowTotals plain_totals(Engine& engine, Window keys) const;

  void check_games(Engine* engine, Window keys, const Work& work, CheckCounts& counts) const;
  void compare_totals(Window keys, const RowTotals& found, const RowTotals& expected) const;
  Rows check_maxima(Engine& engine, Checker& checker, Window keys, const RowTotals& totals) const;

  const CensusSource& census_;
  const CensusQuestion& question_;
  FactFinder finder_;
  Verify verify_;
  bool has_sink_;
  bool picks_records_;
  bool is_plain_;
  bool skips_rows_;
  Window keys_;  // of the current attempt
};

// Whether some game's largest move is too long for its state to fit a word. Costs then vary widely.
bool has_wide_games(const CensusJob& ranked);

}  // namespace nimbit
