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

// Whether this is a link such as /proc/self/fd/1, which stands for an open file and not for a name.
bool names_descriptor(const std::string& link) {
  struct stat status;
  struct stat proc;
  return lstat(link.c_str(), &status) == 0 && lstat("/proc/self", &proc) == 0 &&
         status.st_dev == proc.st_dev;
}

// The name at the end of a chain of symlinks, which need not exist. Nothing if they lead to a
// descriptor, as /dev/stdout does.
std::optional<std::string> follow_links(std::string path) {
  constexpr int kMaxLinks = 40;
  char target[PATH_MAX];
  for (int links = 0; links <= kMaxLinks; ++links) {
    const ssize_t length = readlink(path.c_str(), target, sizeof(target));
    if (length <= 0) return path;
    if (names_descriptor(path)) return std::nullopt;
    path = (target[0] == '/' ? "" : folder_of(path)).append(target, length);
  }
  fail("more than {} symbolic links", kMaxLinks);
}

// A new file beside `target`, which either takes its place or is removed. Where the file system
// allows, it has no name until it is whole, so that even a killed process leaves nothing behind.
class Replacement {
 public:
  Replacement(std::string target, mode_t mode) : target_(std::move(target)), file_(create(mode)) {}
  ~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  const File& file() const { return file_; }

  void commit() {
    file_.sync();
    if (!temporary_.empty()) {
      file_.close();
    } else if (file_.link(target_)) {
      return;
    } else {
      // A link cannot replace a file.
      name_temporary([&](const std::string& name) { return file_.link(name); });
    }
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_to("replace");
    temporary_.clear();
  }

 private:
  File create(mode_t mode) {
    if (auto file = File::create_unnamed(folder_of(target_) + ".", mode)) return *std::move(file);
    return *name_temporary([&](const std::string& name) { return File::create(name, mode); });
  }

  // Offers names to `take` until it succeeds, and returns what it did.
  template <class Take>
  std::invoke_result_t<Take, std::string> name_temporary(const Take& take) {
    static std::atomic<uint64_t> attempts = 0;
    while (true) {
      std::string name = message("{}.weft-{}-{}.tmp", folder_of(target_), getpid(), attempts++);
      if (auto taken = take(name)) {
        temporary_ = std::move(name);
        return taken;
      }
    }
  }

  std::string target_;
  std::string temporary_;  // Empty while the file has no name of its own.
  File file_;
};

void write_path(const std::string& path, const Producer& produce) {
  struct stat old;
  const bool exists = stat(system_path(path), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("open");

  const std::optional<std::string> target = follow_links(path);
  if (!target || (exists && !S_ISREG(old.st_mode))) {
    File file(path, O_WRONLY | O_TRUNC);
    produce([&](Bytes bytes) { file.write(bytes); });
    file.close();
    return;
  }

  // A rename asks only the folder for permission, and root is refused nothing.
  if (exists && ((old.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0)) {
    fail("the file is read-only");
  }
  Replacement replacement(*target, exists ? 0600 : 0666);
  produce([&](Bytes bytes) { replacement.file().write(bytes); });
  if (exists) replacement.file().copy_attributes(path, old);
  replacement.commit();
}

}  // namespace

void write_file(const std::string& path, const Producer& produce) {
  blaming(quote(path), [&] { write_path(path, produce); });
}

}  // namespace weft::detail::io
