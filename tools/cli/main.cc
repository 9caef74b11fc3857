// The grammar of the command line. Only this file includes CLI11, which is slow to compile; what a
// subcommand does is in the file of its name.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

#include "weft/tools/cli/call.h"
#include "weft/tools/cli/devices.h"

namespace weft::detail::cli {
namespace {

constexpr char kVersion[] = "weft 0.1.0";
constexpr int kErrorStatus = 2;

constexpr char kCallFooter[] = R"(KEY is the name of any parameter. An ARG is one of:
  a .npy file   x.npy
  JSON          -1  0.5  true  null  '[[1, 2], [3, 4]]'  '["a.npy", "b.npy"]'
  a bare word   float32  reflect  inf  nan

Example: weft call sum x.npy -1 keepdims=true -o sums.npz)";

void add_call(CLI::App& app) {
  CLI::App* command = app.add_subcommand("call", "Call a function, and print or save its results");
  const auto call = std::make_shared<Call>();
  command->usage("weft call NAME ARG... [KEY=ARG...] [OPTIONS]");
  command->add_option("NAME", call->name, "A function, such as sum or linalg.solve")->required();
  command->add_option("-o,--output", call->output, "Save the results as arr_0, arr_1, ...")
      ->type_name("OUT.npz");
  command->add_option("--device", call->device, "Where to compute")->capture_default_str();
  command->add_option("--precision", call->precision, "The default dtypes")
      ->check(CLI::IsMember({"single", "numpy"}))
      ->capture_default_str();
  command->footer(kCallFooter);
  // The arguments are extras, since CLI11 would split a positional "[1, 2]" into two.
  command->allow_extras();
  command->callback([command, call] {
    call->arguments = command->remaining();
    std::erase(call->arguments, "--");
    run(*call, std::cout);
  });
}

void add_devices(CLI::App& app) {
  app.add_subcommand("devices", "List the devices")->callback([] { list_devices(std::cout); });
}

void parse_and_run(int argc, char** argv) {
  CLI::App app("NumPy's functions and files from the command line.", "weft");
  app.set_version_flag("--version", kVersion);
  app.require_subcommand(0, 1);  // Demanding one would hide the name of an unknown one.
  app.get_formatter()->enable_footer_formatting(false);
  add_call(app);
  add_devices(app);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw std::runtime_error("needs a subcommand; see --help");
  } catch (const CLI::Success& request) {
    app.exit(request);
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
}

}  // namespace
}  // namespace weft::detail::cli

int main(int argc, char** argv) {
  try {
    weft::detail::cli::parse_and_run(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::string line = error.what();
    std::ranges::replace(line, '\n', ' ');
    std::cerr << "weft: " << line << '\n';
    return weft::detail::cli::kErrorStatus;
  }
}
