// Proved sectors, what follows from them, and the JSON file that stores both. The file has a format
// version of its own, so that a nimbit without this method asks for an upgrade, and does not call
// the file wrong. check_certificate() reads it.
#pragma once

#include "host/lattice/sectors/description.hpp"
#include "host/lattice/strata.hpp"

namespace nimbit::lattice {

struct SectorCertificate {
  static constexpr u64 kVersion = 2;
  static constexpr const char* kMethod = "sectors";

  Game game;
  bool grundy = false;
  sectors::Description description;
  std::optional<std::vector<Stratum>> strata{};  // none if they are not wanted, or too large

  [[nodiscard]] std::string json() const;
};

}  // namespace nimbit::lattice
