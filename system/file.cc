#include "weft/system/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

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

std::shared_ptr<std::byte> File::map(int64_t size) const {
  // Without MAP_NORESERVE, a file larger than memory could not be mapped.
  void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor_, 0);
  if (start == MAP_FAILED) fail_to("map");
  return {static_cast<std::byte*>(start), [size](std::byte* data) { munmap(data, size); }};
}

void File::write(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (count < 0) fail_to("write");
    bytes = bytes.subspan(count);
  }
}

void File::copy_permissions(const struct stat& other) const {
  std::ignore = fchown(descriptor_, other.st_uid, other.st_gid);
  if (fchmod(descriptor_, other.st_mode & ~S_IFMT) != 0) fail_to("set the mode");
}

void File::sync() const {
  if (uninterrupted([&] { return fsync(descriptor_); }) != 0) fail_to("sync");
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("close");
}

}  // namespace weft::detail::io
