#include "kernels/device/compiler.cuh"
#include "kernels/orbit/terms.hpp"

namespace nimbit::cuda {
namespace {

__global__ void walk_pieces(DeviceSpan<const OrbitPiece> pieces, DeviceSpan<u64> terms) {
  if (item_index() < pieces.size()) pieces[item_index()].walk(terms.data());
}

class DeviceTerms final : public TermEngine {
 public:
  explicit DeviceTerms(u64 most_terms) : pieces_(most_terms), terms_(most_terms) {}

  void fill(std::span<const OrbitPiece> pieces, std::span<u64> terms) override {
    const auto filled = terms_.first(terms.size());
    launch(stream_, each_of(pieces.size()), NIMBIT_KERNEL(walk_pieces),
           upload(stream_, pieces, pieces_.all()), filled);
    download(stream_, filled, terms.data());
  }

 private:
  Stream stream_;
  DeviceArray<OrbitPiece> pieces_;
  DeviceArray<u64> terms_;
};

}  // namespace

std::unique_ptr<TermEngine> make_term_engine(u64 most_terms) {
  return std::make_unique<DeviceTerms>(most_terms);
}

}  // namespace nimbit::cuda
