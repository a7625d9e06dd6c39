#include "python/core/arrays.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace nimbit::python {
namespace {

constexpr std::size_t kHugePage = 2 << 20;

void require_room(double bytes) {
  // Asking takes a moment, which a small result should not pay.
  if (bytes < 0x1p28 || bytes <= free_memory()) return;
  std::ostringstream cause;
  cause.precision(3);
  cause << "the result needs " << bytes / 0x1p30 << " GiB more, and " << free_memory() / 0x1p30
        << " GiB of memory are free";
  throw Error(Error::Kind::kRefused, cause.str(), "use `batches`, `summary` or `output`");
}

}  // namespace

Buffer::~Buffer() {
  if (data_ != nullptr) munmap(data_, capacity_);
}

void Buffer::reserve(double bytes) {
  if (bytes <= static_cast<double>(capacity_)) return;
  require_room(bytes - static_cast<double>(size_));
  const std::size_t page = bytes < kHugePage ? 4096 : kHugePage;
  const std::size_t capacity = (static_cast<std::size_t>(bytes) + page - 1) / page * page;
  void* data = data_ == nullptr ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
  if (data == MAP_FAILED) throw std::bad_alloc();
  // Huge pages spare most page faults. It is only advice.
  if (page == kHugePage) madvise(data, capacity, MADV_HUGEPAGE);
  data_ = static_cast<char*>(data);
  capacity_ = capacity;
}

char* Buffer::append(std::size_t bytes) {
  if (size_ + bytes > capacity_)
    reserve(1.25 * static_cast<double>(size_) + static_cast<double>(bytes));
  size_ += bytes;
  return data_ + size_ - bytes;
}

Maker Buffer::array_of(std::shared_ptr<Buffer> buffer) {
  buffer->reserve(1);
  return [buffer = std::move(buffer)] {
    using Share = std::shared_ptr<Buffer>;
    const nb::capsule owner(new Share(buffer),
                            [](void* share) noexcept { delete static_cast<Share*>(share); });
    return nb::cast(nb::ndarray<nb::numpy, std::uint8_t>(buffer->data_, {buffer->size_}, owner));
  };
}

void Records::add(Batch&& batch) {
  const std::size_t width = batch.columns.size();
  if (columns_.empty()) {
    for (const Batch::Column& column : batch.columns)
      columns_.push_back({column.name, column.type});
    words_->reserve(expected_rows_ * static_cast<double>(width * sizeof(std::uint64_t)));
  }
  constexpr std::size_t kCachedRows = 512;
  const std::size_t rows = batch.rows();
  auto* out =
      reinterpret_cast<std::uint64_t*>(words_->append(rows * width * sizeof(std::uint64_t)));
  for (std::size_t first = 0; first < rows; first += kCachedRows) {
    for (std::size_t i = 0; i < width; ++i) {
      const std::uint64_t* low = batch.columns[i].low.data();
      for (std::size_t row = first; row < std::min(first + kCachedRows, rows); ++row)
        out[row * width + i] = low[row];
    }
  }
  // A column may have high words in some batches only.
  for (std::size_t i = 0; i < width; ++i) {
    const auto& high = batch.columns[i].high;
    if (high.empty() || columns_[i].type != ColumnType::kWide) continue;
    Buffer& kept = *columns_[i].high;
    kept.append(rows_ * sizeof(std::uint64_t) - kept.size());
    kept.append({reinterpret_cast<const char*>(high.data()), rows * sizeof(std::uint64_t)});
  }
  rows_ += rows;
  std::ranges::move(std::move(batch).labels, std::back_inserter(labels_));
}

Maker Records::maker() const {
  return [words = Buffer::array_of(words_), columns = columns_, labels = labels_] {
    nb::list described;
    for (const Column& column : columns)
      described.append(nb::make_tuple(column.name, static_cast<int>(column.type),
                                      Buffer::array_of(column.high)()));
    return nb::make_tuple(words(), described, labels);
  };
}

double npy_bytes(std::string_view start) {
  constexpr std::string_view kType = "'descr': '";
  constexpr std::string_view kShape = "'shape': (";
  if (!start.starts_with("\x93NUMPY")) return 0;
  double bytes = start.at(start.find(kType) + kType.size() + 2) - '0';
  std::istringstream sides(std::string(start.substr(start.find(kShape) + kShape.size(), 256)));
  for (double side = 0; sides >> side; sides.ignore()) bytes *= side;
  return bytes + static_cast<double>(start.size());
}

}  // namespace nimbit::python
