#include "weft/io/bytes/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <ostream>

#include "weft/io/bytes/fault.h"
#include "weft/io/bytes/file.h"
#include "weft/io/bytes/unicode.h"

namespace weft::detail::io {
namespace {

using Producer = std::function<void(const Sink&)>;

// With its final slash, and empty for a bare name.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// The name at the end of a chain of symlinks, which need not exist.
std::string follow_links(std::string path) {
  constexpr int kMaxLinks = 40;
  char target[PATH_MAX];
  for (int links = 0; links <= kMaxLinks; ++links) {
    const ssize_t length = readlink(path.c_str(), target, sizeof(target));
    if (length <= 0) return path;
    path = (target[0] == '/' ? "" : folder_of(path)).append(target, length);
  }
  fail("more than {} symbolic links", kMaxLinks);
}

// A new file beside `target`, which either takes its place or is removed.
class Replacement {
 public:
  Replacement(std::string target, mode_t mode) : target_(std::move(target)), file_(create(mode)) {}
  ~Replacement() {
    if (!committed_) unlink(path_.c_str());
  }

  const File& file() const { return file_; }

  void commit() {
    file_.sync();
    file_.close();
    if (std::rename(path_.c_str(), target_.c_str()) != 0) fail_to("replace");
    committed_ = true;
  }

 private:
  File create(mode_t mode) {
    static std::atomic<uint64_t> attempts = 0;
    while (true) {
      path_ = message("{}.weft-{}-{}.tmp", folder_of(target_), getpid(), attempts++);
      if (std::optional<File> file = File::create(path_, mode)) return *std::move(file);
    }
  }

  std::string target_;
  std::string path_;
  File file_;
  bool committed_ = false;
};

void write_path(const std::string& path, const Producer& produce) {
  struct stat old;
  const bool exists = stat(system_path(path), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("open");

  // A file without links, reached through a descriptor, has no name to rename over.
  if (exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0)) {
    File file(path, O_WRONLY | O_TRUNC);
    produce([&](Bytes bytes) { file.write(bytes); });
    file.close();
    return;
  }

  // A rename asks only the folder for permission, and root is refused nothing.
  if (exists && ((old.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0)) {
    fail("the file is read-only");
  }
  Replacement replacement(follow_links(path), exists ? 0600 : 0666);
  produce([&](Bytes bytes) { replacement.file().write(bytes); });
  if (exists) replacement.file().copy_permissions(old);
  replacement.commit();
}

void write_stream(std::ostream& stream, const Producer& produce) {
  try {
    produce([&](Bytes bytes) {
      if (!stream.write(as_text(bytes).data(), std::ssize(bytes))) fail("cannot write");
    });
    if (!stream.flush()) fail("cannot write");
  } catch (const std::ios_base::failure& failure) {
    fail("cannot write: {}", failure.what());
  }
}

void write_vector(std::vector<std::byte>& target, int64_t expected_size, const Producer& produce) {
  std::vector<std::byte> result;
  try {
    result.reserve(std::min<uint64_t>(expected_size, result.max_size()));
    produce([&](Bytes bytes) { result.insert(result.end(), bytes.begin(), bytes.end()); });
  } catch (const std::bad_alloc&) {
    throw MemoryError(message("cannot allocate {} bytes on the CPU",
                              std::max<int64_t>(expected_size, std::ssize(result))));
  }
  target = std::move(result);
}

}  // namespace

void write_output(const Output& output, int64_t expected_size, const Producer& produce) {
  if (const auto* path = std::get_if<std::string>(&output.place())) {
    blaming(quote(*path), [&] { write_path(*path, produce); });
  } else if (auto* const* stream = std::get_if<std::ostream*>(&output.place())) {
    blaming("the stream", [&] { write_stream(**stream, produce); });
  } else {
    write_vector(*std::get<std::vector<std::byte>*>(output.place()), expected_size, produce);
  }
}

}  // namespace weft::detail::io
