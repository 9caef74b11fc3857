#include "weft/system/write_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>

#include "weft/system/fault.h"
#include "weft/system/file.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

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

}  // namespace

void write_file(const std::string& path, const Producer& produce) {
  blaming(quote(path), [&] { write_path(path, produce); });
}

}  // namespace weft::detail::io
