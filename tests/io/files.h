#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "weft/io/npy.h"
#include "weft/io/npz.h"

// Files are held in strings here, which are easy to build, patch and print.
namespace weft::testing {

inline std::span<const std::byte> bytes(std::string_view file) {
  return std::as_bytes(std::span(file));
}

inline std::string little_endian(uint64_t value, int width) {
  return {reinterpret_cast<const char*>(&value), static_cast<size_t>(width)};
}

// An .npy file with exactly this header text.
inline std::string npy_file(const std::string& header, const std::string& data, int version = 1) {
  return "\x93NUMPY" + little_endian(version, 2) +
         little_endian(header.size(), version == 1 ? 2 : 4) + header + data;
}

inline std::string header(const std::string& descr, const std::string& shape) {
  return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}";
}

inline std::string npy_of(const ArrayLike& array) {
  std::ostringstream stream;
  save(stream, array);
  return stream.str();
}

inline std::string npz_of(const Members& members, bool compressed = false) {
  std::ostringstream stream;
  compressed ? savez_compressed(stream, members) : savez(stream, members);
  return stream.str();
}

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  return contents.str();
}

// Gives each test an empty folder.
class FolderTest : public ::testing::Test {
 protected:
  FolderTest() { std::filesystem::create_directory(folder_); }
  ~FolderTest() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path file_with(const std::string& name, const std::string& contents) const {
    std::ofstream(folder_ / name) << contents;
    return folder_ / name;
  }

  const std::filesystem::path folder_ = std::filesystem::path(::testing::TempDir()) / "weft_io";
};

}  // namespace weft::testing
