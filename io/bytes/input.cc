#include "weft/io/bytes/input.h"

#include <fcntl.h>

#include <algorithm>
#include <istream>

#include "weft/array/context.h"
#include "weft/array/parallel.h"
#include "weft/system/fault.h"
#include "weft/system/file.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

class FileStorage final : public Storage {
 public:
  FileStorage(File file, int64_t size) : file_(std::move(file)), size_(size) {}

  int64_t size() const override { return size_; }
  std::shared_ptr<std::byte> map(int64_t offset, int64_t size) const override {
    return file_.map(offset, size);
  }

  // Threads share the copying, and the faults of fresh pages.
  void read(int64_t offset, MutableBytes bytes) const override {
    constexpr int64_t kStep = 8 << 20;
    const int64_t count = std::ssize(bytes);
    if (count <= kStep) return read_part(offset, bytes);
    run_in_parallel(ceil_divide(count, kStep), [&](int64_t begin, int64_t end) {
      const MutableBytes reached = bytes.first(std::min(end * kStep, count));
      read_part(offset + begin * kStep, reached.subspan(begin * kStep));
    });
  }

 private:
  void read_part(int64_t offset, MutableBytes bytes) const {
    if (file_.read(bytes, offset) < std::ssize(bytes)) fail("the file shrank after it was opened");
  }

  File file_;
  int64_t size_;
};

class FileReader : public RangeReader {
 public:
  explicit FileReader(std::unique_ptr<FileStorage> storage)
      : RangeReader(*storage, 0, storage->size()), storage_(std::move(storage)) {}

 protected:
  const Storage& file() const { return *storage_; }

 private:
  std::unique_ptr<FileStorage> storage_;
};

class MappingReader final : public FileReader {
 public:
  using FileReader::FileReader;

  Unwritten read_array(const Shape& shape, DType dtype) override {
    const int64_t count = element_count(shape) * dtype.itemsize();
    require(count, "data");
    const std::shared_ptr<std::byte> mapping = file().map(advance(count), count);
    return adopt_array(mapping.get(), shape, dtype, mapping);
  }
};

class PipeReader final : public Reader {
 public:
  explicit PipeReader(File file) : file_(std::move(file)) {}

  int64_t read(MutableBytes bytes) override { return file_.read(bytes); }
  std::optional<int64_t> remaining() const override { return std::nullopt; }

 private:
  File file_;
};

class StreamReader final : public Reader {
 public:
  explicit StreamReader(std::istream& stream) : stream_(stream) {
    if (stream_.fail()) fail("cannot read: it has failed before");
  }

  int64_t read(MutableBytes bytes) override {
    try {
      stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    } catch (const std::ios_base::failure& failure) {
      // A stream can be set to throw at its end, which is no error here.
      if (!stream_.eof()) fail("cannot read: {}", failure.what());
    }
    if (stream_.bad()) fail("cannot read");
    return stream_.gcount();
  }
  std::optional<int64_t> remaining() const override { return std::nullopt; }

 private:
  std::istream& stream_;
};

class MemoryReader final : public Reader {
 public:
  explicit MemoryReader(Bytes bytes) : rest_(bytes) {}

  int64_t read(MutableBytes bytes) override {
    const size_t count = std::min(bytes.size(), rest_.size());
    std::copy_n(rest_.data(), count, bytes.data());
    rest_ = rest_.subspan(count);
    return static_cast<int64_t>(count);
  }
  std::optional<int64_t> remaining() const override { return std::ssize(rest_); }

 private:
  Bytes rest_;
};

// One of the two is null.
struct Opened {
  std::unique_ptr<FileStorage> regular_file;
  std::unique_ptr<Reader> other;
};

Opened open_input(const Input& input) {
  if (const auto* bytes = std::get_if<Bytes>(&place_of(input))) {
    return {nullptr, std::make_unique<MemoryReader>(*bytes)};
  }
  if (auto* const* stream = std::get_if<std::istream*>(&place_of(input))) {
    return {nullptr, std::make_unique<StreamReader>(**stream)};
  }
  File file(std::get<std::string>(place_of(input)), O_RDONLY);
  if (const std::optional<int64_t> size = file.size()) {
    return {std::make_unique<FileStorage>(std::move(file), *size), nullptr};
  }
  return {nullptr, std::make_unique<PipeReader>(std::move(file))};
}

}  // namespace

std::string name_of(const Input& input) {
  if (const auto* path = std::get_if<std::string>(&place_of(input))) return quote(*path);
  return std::holds_alternative<Bytes>(place_of(input)) ? "the bytes" : "the stream";
}

std::unique_ptr<Reader> open_reader(const Input& input) {
  Opened opened = open_input(input);
  if (opened.other) return std::move(opened.other);
  return std::make_unique<FileReader>(std::move(opened.regular_file));
}

void refuse_to_map(const Input& input) {
  throw ValueError(message("mmap needs the path of a regular file, got {}", name_of(input)));
}

std::unique_ptr<Reader> open_mapped(const Input& input) {
  Opened opened = open_input(input);
  if (opened.other) refuse_to_map(input);
  return std::make_unique<MappingReader>(std::move(opened.regular_file));
}

std::unique_ptr<Storage> open_storage(const Input& input, int prefix,
                                      void (*check)(std::string_view start)) {
  Opened opened = open_input(input);
  if (opened.regular_file) {
    check(RangeReader(*opened.regular_file, 0, opened.regular_file->size()).read_up_to(prefix));
    return std::move(opened.regular_file);
  }
  auto spool = std::make_unique<Spool>();
  spool->fill(*opened.other, prefix);
  check(as_text(spool->bytes()));
  spool->fill(*opened.other, INT64_MAX);
  return spool;
}

}  // namespace weft::detail::io
