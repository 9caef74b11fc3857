#include "weft/tools/cli/source.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <string_view>

#include "weft/array/types/message.h"
#include "weft/io/format/signature.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {

Source::Source(const std::string& path)
    : path_(path),
      name_(path == kStandardStream ? "standard input" : message("'{}'", path)),
      file_(path == kStandardStream ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  if (!file_) throw IoError(message("{}: cannot open: {}", name_, std::strerror(errno)));
  sgetc();
  const std::string_view start(gptr(), egptr());
  if (start.starts_with(io::kNpySignature)) format_ = Format::kNpy;
  if (io::starts_npz(start)) format_ = Format::kNpz;
  if (io::starts_safetensors(start) || io::starts_pytorch_pickle(start))
    format_ = Format::kSafetensors;
}

Input Source::input() {
  // Given its path, a reader checks sizes before it allocates, and leaves an archive on disk.
  struct stat status;
  if (file_.get() != stdin && fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    return path_;
  }
  return stream_;
}

Source::int_type Source::underflow() {
  const size_t count = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
  if (std::ferror(file_.get()) != 0) {
    throw IoError(message("{}: cannot read: {}", name_, std::strerror(errno)));
  }
  setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
  return count == 0 ? traits_type::eof() : traits_type::to_int_type(buffer_[0]);
}

}  // namespace weft::detail::cli
