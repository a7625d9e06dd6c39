// How a table is cut into bands for the device, and how large their buffers are.
#pragma once

#include <vector>

#include "kernels/table/cuda/band_kernels.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

class DeviceBands : public Wavefront {
 public:
  // Throws kTooBig if no band fits the device's free memory.
  DeviceBands(const Geometry& geometry, TableTiling tiling, bool keep_cells);

  [[nodiscard]] u64 band_count() const override {
    return divide_up(all_words_ - first_word_, band_words_);
  }

  [[nodiscard]] Band band(u64 index) const override;

 protected:
  [[nodiscard]] u32 bit_of(u64 row) const;

  // A cell's word in the carry for the band at `next_row`. `level` counts from the carry's first.
  [[nodiscard]] u64 carry_index(u64 next_row, u64 row, u64 level, u32 plane) const;

  [[nodiscard]] u128 carry_words() const;
  [[nodiscard]] u128 block_words() const;

  const Geometry& geometry_;
  bool keep_cells_;
  TilePlan tiles_;
  u32 batch_levels_;
  BandView view_;  // the parts that all bands share
  std::vector<WordMove> word_moves_;
  u64 all_words_;
  u64 first_word_;
  u64 band_words_ = 0;

 private:
  [[nodiscard]] u64 row_of(u64 word) const;
  [[nodiscard]] u64 word_of(u64 row) const;
  [[nodiscard]] u64 most_band_rows() const;
  [[nodiscard]] u128 bytes() const;
  [[nodiscard]] u64 useful_words() const;
  void choose_band_words(u64 band_rows);
};

}  // namespace nimbit::cuda
