// Runs the requests of numpy_test.py, and answers each with a line: "ok", or the error.
//
//   load TEXT_PATH NPY_PATH [OPTION VALUE]... end
//   save NPY_PATH TEXT_PATH [OPTION VALUE]... end
//
// Paths and strings are quoted. A list is its length and then its items.

#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "weft/io/npy.h"
#include "weft/io/text.h"

namespace weft {
namespace {

std::string read_string() {
  std::string value;
  std::cin >> std::quoted(value);
  return value;
}

int64_t read_integer() { return std::stoll(read_string()); }

template <class Item>
std::vector<Item> read_list(Item (*read_item)()) {
  std::vector<Item> items(read_integer());
  for (Item& item : items) item = read_item();
  return items;
}

void run_load(const std::string& from, const std::string& to) {
  LoadtxtOptions options;
  for (std::string name; std::cin >> name && name != "end";) {
    if (name == "dtype") options.dtype = read_string();
    if (name == "comments") options.comments = read_list(read_string);
    if (name == "delimiter") options.delimiter = read_string();
    if (name == "skiprows") options.skiprows = read_integer();
    if (name == "usecols") options.usecols = read_list(read_integer);
    if (name == "unpack") options.unpack = read_integer() != 0;
    if (name == "ndmin") options.ndmin = read_integer();
    if (name == "max_rows") options.max_rows = read_integer();
    if (name == "quotechar") options.quotechar = read_string();
    if (name == "max_bytes") options.max_bytes = read_integer();
  }
  save(to, loadtxt(from, options));
}

void run_save(const std::string& from, const std::string& to) {
  SavetxtOptions options;
  for (std::string name; std::cin >> name && name != "end";) {
    if (name == "fmt") options.fmt = read_list(read_string);
    if (name == "delimiter") options.delimiter = read_string();
    if (name == "newline") options.newline = read_string();
    if (name == "header") options.header = read_string();
    if (name == "footer") options.footer = read_string();
    if (name == "comments") options.comments = read_string();
  }
  savetxt(to, load(from), options);
}

}  // namespace
}  // namespace weft

int main() {
  for (std::string verb; std::cin >> verb;) {
    const std::string from = weft::read_string();
    const std::string to = weft::read_string();
    try {
      (verb == "load" ? weft::run_load : weft::run_save)(from, to);
      std::cout << "ok\n";
    } catch (const weft::Error& error) {
      std::cout << error.what() << '\n';
    }
  }
}
