#include "weft/graph/graphviz.h"

#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "weft/array/core/message.h"
#include "weft/system/program.h"

namespace weft::detail {
namespace {

namespace fs = std::filesystem;

// The length of the character at the start of `text`, or 0 if it is a control character, is not
// UTF-8, or is not allowed in XML, to which Graphviz would pass it on.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return lead >= ' ' && lead != 0x7F ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLeast[] = {0xA0, 0x800, 0x10000};
  const bool is_reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code >= kLeast[length - 2] && code <= 0x10FFFF && !is_reserved ? length : 0;
}

[[noreturn]] void fail_to(std::string_view action, int error = errno) {
  throw IoError(message("cannot {}: {}", action, std::generic_category().message(error)));
}

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// A new file beside `path`, which takes its place or else is removed.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : action_(message("write {:?}", path)) {
    std::error_code error;
    target_ = fs::weakly_canonical(path, error);
    if (error) fail_to(action_, error.value());
    own_path_ = target_.parent_path() / message(".weft-{:08x}.tmp", std::random_device()());
    file_.reset(std::fopen(own_path_.c_str(), "w+xe"));
    if (!file_) fail_to(action_);
  }
  ~Replacement() {
    if (file_) std::remove(own_path_.c_str());
  }

  void commit(std::string_view content) {
    std::error_code error;
    const fs::file_status earlier = fs::status(target_, error);
    if (fs::exists(earlier)) fs::permissions(own_path_, earlier.permissions(), error);
    if (std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
        std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0 ||
        std::rename(own_path_.c_str(), target_.c_str()) != 0) {
      fail_to(action_);
    }
    file_.reset();
  }

 private:
  std::string action_;
  fs::path target_;
  fs::path own_path_;
  File file_;
};

}  // namespace

std::string escape_for_dot(std::string_view text) {
  constexpr int kMostCharacters = 100;
  std::string escaped;
  for (int count = 0; !text.empty(); ++count) {
    if (count == kMostCharacters) return escaped + "…";
    const std::string_view character = text.substr(0, printable_length(text));
    // Graphviz expands entities, and escapes such as \N.
    if (character == "\"" || character == "\\") escaped += '\\';
    escaped += character.empty() ? "\uFFFD" : character == "&" ? "&amp;" : character;
    text.remove_prefix(character.empty() ? 1 : character.size());
  }
  return escaped;
}

void run_graphviz(std::string_view dot, std::string_view format, const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    throw ValueError(message("the path {:?} holds a NUL", path));
  }
  constexpr Program kDot = {
      .name = "dot",
      .variable = "WEFT_DOT",
      .package = "Graphviz (`apt install graphviz` or `conda install -c conda-forge graphviz`)"};
  Replacement file(path);
  file.commit(draw_with(kDot, {message("-T{}", format)}, dot).picture);
}

}  // namespace weft::detail
