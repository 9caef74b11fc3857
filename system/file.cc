#include "weft/system/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "weft/system/fault.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {
namespace {

// Repeats a system call for as long as signals interrupt it.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

int open_descriptor(const std::string& path, int flags, mode_t mode) {
  return uninterrupted([&] { return open(system_path(path), flags | O_CLOEXEC | O_NOCTTY, mode); });
}

std::string path_of_descriptor(int descriptor) { return message("/proc/self/fd/{}", descriptor); }

// Linux keeps a file's access list among these.
void copy_extended_attributes([[maybe_unused]] const std::string& from, [[maybe_unused]] int to) {
#ifdef __linux__
  constexpr char kAccessList[] = "system.posix_acl_access";
  constexpr size_t kLongest = 64 << 10;  // Of a value, and of the list of names.
  fremovexattr(to, kAccessList);         // The folder may have given it one.
  std::string names(kLongest, '\0');
  std::string value(kLongest, '\0');
  listxattr(from.c_str(), names.data(), kLongest - 1);
  for (const char* next = names.c_str(); *next != '\0'; next += std::strlen(next) + 1) {
    const std::string_view name = next;
    if (name != kAccessList && !name.starts_with("user.")) continue;
    const ssize_t size = getxattr(from.c_str(), next, value.data(), kLongest);
    if (size >= 0 && fsetxattr(to, next, value.data(), size, 0) != 0) {
      fail_to(message("keep the attribute {}", quote(name)));
    }
  }
#endif
}

}  // namespace

void fail_to(std::string_view action) {
  const int error = errno;
  fail("cannot {}: {}", action, std::generic_category().message(error));
}

const char* system_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    throw ValueError(message("the path {} holds a NUL", quote(path)));
  }
  return path.c_str();
}

File::File(int descriptor) : descriptor_(descriptor) {
  if (descriptor_ < 0) fail_to("open");
}

File::File(const std::string& path, int flags) : File(open_descriptor(path, flags, 0)) {}

std::optional<File> File::create(const std::string& path, mode_t mode) {
  const int descriptor = open_descriptor(path, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (descriptor >= 0) return File(descriptor);
  if (errno != EEXIST) fail_to("create a file in its folder");
  return std::nullopt;
}

std::optional<File> File::create_unnamed(const std::string& folder, mode_t mode) {
  const int descriptor = open_descriptor(folder, O_WRONLY | O_TMPFILE, mode);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor);
  // Without /proc, it could never get a name.
  if (access(path_of_descriptor(descriptor).c_str(), F_OK) != 0) return std::nullopt;
  return file;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<int64_t> File::size() const {
  struct stat status;
  if (fstat(descriptor_, &status) != 0) fail_to("read");
  return S_ISREG(status.st_mode) ? std::optional<int64_t>(status.st_size) : std::nullopt;
}

int64_t File::read(MutableBytes bytes, std::optional<int64_t> offset) const {
  int64_t total = 0;
  while (total < std::ssize(bytes)) {
    const MutableBytes rest = bytes.subspan(total);
    const ssize_t count = uninterrupted([&] {
      return offset ? pread(descriptor_, rest.data(), rest.size(), *offset + total)
                    : ::read(descriptor_, rest.data(), rest.size());
    });
    if (count < 0) fail_to("read");
    if (count == 0) break;
    total += count;
  }
  return total;
}

std::shared_ptr<std::byte> File::map(int64_t offset, int64_t size) const {
  const int64_t lead = offset % sysconf(_SC_PAGESIZE);
  // No mapping is empty.
  const int64_t length = lead + std::max<int64_t>(size, 1);
  // Without MAP_NORESERVE, a file larger than memory could not be mapped.
  void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                     descriptor_, offset - lead);
  if (start == MAP_FAILED) fail_to("map");
  return {static_cast<std::byte*>(start) + lead, [=](std::byte*) { munmap(start, length); }};
}

void File::write(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (count < 0) fail_to("write");
    bytes = bytes.subspan(count);
  }
}

void File::copy_attributes(const std::string& path, const struct stat& status) const {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  copy_extended_attributes(path, descriptor_);
  struct stat own;
  if (fstat(descriptor_, &own) != 0) fail_to("set the mode");
  const bool keeps_group = fchown(descriptor_, status.st_uid, status.st_gid) == 0 ||
                           own.st_gid == status.st_gid ||
                           fchown(descriptor_, kSameOwner, status.st_gid) == 0;
  mode_t mode = status.st_mode & ~S_IFMT;
  if (!keeps_group) {
    // The new group gets what everybody has, which is all that the old one will have.
    const mode_t as_others = (mode & S_IRWXO) << 3;
    if (((mode ^ as_others) & S_IRGRP) != 0) fail_to(message("keep its group {}", status.st_gid));
    mode = (mode & ~(S_IRWXG | S_ISGID)) | as_others;
  }
  if (fchmod(descriptor_, mode) != 0) fail_to("set the mode");
}

bool File::link(const std::string& path) const {
  const std::string self = path_of_descriptor(descriptor_);
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  if (errno != EEXIST) fail_to("create a file in its folder");
  return false;
}

void File::sync() const {
  if (uninterrupted([&] { return fsync(descriptor_); }) != 0) fail_to("sync");
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("close");
}

}  // namespace weft::detail::io
