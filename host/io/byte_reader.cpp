#include "host/io/byte_reader.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "host/base/errors.hpp"

namespace nimbit {

ByteReader::ByteReader(const std::string& path, std::string name)
    : name_(std::move(name)), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Refusal(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
}

ByteReader::ByteReader(int descriptor, std::string name)
    : name_(std::move(name)), file_(gzdopen(dup(descriptor), "rb"), gzclose) {
  if (!file_) throw Refusal(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
}

std::string ByteReader::next() {
  constexpr unsigned kPieceBytes = 1 << 16;
  std::string piece(kPieceBytes, '\0');
  const int count = gzread(file_.get(), piece.data(), kPieceBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) {
    throw Refusal(fmt::format(
        "cannot read {}: {}", name_,
        status == Z_ERRNO ? std::strerror(errno) : "its gzip data is damaged or cut short"));
  }
  piece.resize(static_cast<std::size_t>(count));
  return piece;
}

}  // namespace nimbit
