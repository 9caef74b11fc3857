#include "weft/tools/cli/array_file.h"

#include <algorithm>

#include "weft/array/types/message.h"
#include "weft/io/npy.h"
#include "weft/io/safetensors.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

// An array may have the name of a workbook's part for its key.
bool is_workbook(const Archive& archive) {
  for (const char* part : {"[Content_Types].xml", "META-INF/manifest.xml"}) {
    try {
      if (archive.contains(part)) archive[part];
    } catch (const IoError&) {
      return true;
    }
  }
  return false;
}

}  // namespace

ArrayFile::ArrayFile(Source&& source, const LoadNpzOptions& options) : name_(source.name()) {
  switch (source.format()) {
    case Source::Format::kNpy:
      for (const Array& array : load_sequence(source.input())) {
        sequence_.emplace(keys_.emplace_back(message("arr_{}", keys_.size())), array);
      }
      break;
    case Source::Format::kNpz:
      archive_ = load_npz(source.input(), options);
      keys_ = archive_->keys();
      break;
    case Source::Format::kSafetensors:
      archive_ = load_safetensors(source.input(), {.max_bytes = options.max_bytes});
      keys_ = archive_->keys();
      break;
    case Source::Format::kOther:
      throw IoError(message("{}: neither .npy data nor an .npz archive nor safetensors", name_));
  }
  std::ranges::sort(keys_);
  if (archive_ && is_workbook(*archive_)) {
    throw IoError(message("{}: this is a workbook; export plain numbers as UTF-8 CSV", name_));
  }
}

bool ArrayFile::contains(const std::string& key) const {
  return std::ranges::binary_search(keys_, key);
}

std::string ArrayFile::label(const std::string& key) const {
  return sequence_.size() == 1 ? "" : printable(key) + ": ";
}

Array ArrayFile::read(const std::string& key) const {
  if (archive_) return (*archive_)[key];
  if (!contains(key)) throw IoError(message("{}: there is no key '{}'", name_, key));
  return sequence_.at(key);
}

ArrayMap ArrayFile::read_all(Progress& progress) const {
  progress.expect(keys_.size());
  ArrayMap arrays;
  for (const std::string& key : keys_) {
    arrays.emplace(key, read(key));
    progress.advance();
  }
  return arrays;
}

Array ArrayFile::read_one(const std::optional<std::string>& key) const {
  if (!key && keys_.size() != 1) {
    throw ValueError(message("{} holds {} arrays; choose one with --key", name_, keys_.size()));
  }
  return read(key ? *key : keys_[0]);
}

}  // namespace weft::detail::cli
