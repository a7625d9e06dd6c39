// Back ends with planted faults, which the checks have to catch.
#pragma once

#include <functional>

#include "kernels/orbit/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit::test {

struct SweepFault {
  std::function<void(Rows&)> rows = [](Rows&) {};
  std::function<void(Window, RowTotals&)> totals = [](Window, RowTotals&) {};
  u64 walk_error = 0;
};

class FaultyEngine final : public SweepEngine {
 public:
  FaultyEngine(std::unique_ptr<SweepEngine> sound, SweepFault fault)
      : sound_(std::move(sound)), fault_(std::move(fault)) {}

  u64 compute(Window chunk, std::span<const Window> kept) override {
    return sound_->compute(chunk, kept);
  }

  RowTotals totals(Window part) override {
    RowTotals totals = sound_->totals(part);
    fault_.totals(part, totals);
    return totals;
  }

  void rows(Window part, Rows& out) override {
    sound_->rows(part, out);
    fault_.rows(out);
  }

  u128 walk(u64 m, u64 start, u64 length) override {
    return sound_->walk(m, start, length) + fault_.walk_error;
  }

 private:
  std::unique_ptr<SweepEngine> sound_;
  SweepFault fault_;
};

struct TableFault {
  std::unique_ptr<Wavefront> impostor{};  // fills the odd bands, or all if `always`
  bool always = false;
  u64 flipped_cell = kMaxU64;
  u64 total_error = 0;
  u64 miscounted_row = kMaxU64;  // the band with this row counts one P-position too many
};

class FaultyFill final : public BandFill {
 public:
  FaultyFill(std::unique_ptr<BandFill> sound, const TableFault& fault, Band band)
      : sound_(std::move(sound)), fault_(fault), band_(band) {}

  void advance(u64 end_level) override {
    sound_->advance(end_level);
    miscounts_ = end_level == band_.levels.end && band_.first_row <= fault_.miscounted_row &&
                 fault_.miscounted_row < band_.end_row;
  }
  void read(std::span<const LevelCell> cells, u32* values) override { sound_->read(cells, values); }
  TableTotals take_totals() override {
    return sound_->take_totals() +=
           {fault_.total_error + u64{std::exchange(miscounts_, false)}, 0, 0};
  }
  Halo halo() override { return sound_->halo(); }

  CellBlock take_cells() override {
    CellBlock block = sound_->take_cells();
    if (const u64 place = fault_.flipped_cell - block.first(); place < block.count()) {
      block.plane(0)[place / 64] ^= u64{1} << place % 64;
    }
    return block;
  }

 private:
  std::unique_ptr<BandFill> sound_;
  const TableFault& fault_;
  Band band_;
  bool miscounts_ = false;
};

class FaultyWavefront final : public Wavefront {
 public:
  FaultyWavefront(std::unique_ptr<Wavefront> sound, const TableFault& fault)
      : sound_(std::move(sound)), fault_(fault) {}

  [[nodiscard]] u64 band_count() const override { return sound_->band_count(); }
  [[nodiscard]] Band band(u64 index) const override { return sound_->band(index); }
  [[nodiscard]] u64 slab_levels() const override { return sound_->slab_levels(); }
  [[nodiscard]] unsigned most_open() const override { return sound_->most_open(); }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    Wavefront& filler =
        fault_.impostor && (fault_.always || index % 2 == 1) ? *fault_.impostor : *sound_;
    return std::make_unique<FaultyFill>(filler.open(index), fault_, band(index));
  }

 private:
  std::unique_ptr<Wavefront> sound_;
  const TableFault& fault_;
};

}  // namespace nimbit::test
