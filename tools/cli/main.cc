// The grammar of the command line. Only this file includes CLI11, which is slow to compile; what a
// subcommand does is in the file of its name.

#include <CLI/CLI.hpp>
#include <cstdint>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "weft/tools/cli/call.h"
#include "weft/tools/cli/convert.h"
#include "weft/tools/cli/devices.h"
#include "weft/tools/cli/diff.h"
#include "weft/tools/cli/draw.h"
#include "weft/tools/cli/hash.h"
#include "weft/tools/cli/info.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

constexpr char kVersion[] = "weft 0.1.0";
constexpr char kFileHelp[] = "An .npy, .npz or safetensors file, or - for standard input";

constexpr char kCallFooter[] = R"(KEY is the name of any parameter. An ARG is one of:
  a .npy file   x.npy
  JSON          -1  0.5  true  null  '[[1, 2], [3, 4]]'  '["a.npy", "b.npy"]'
  a bare word   float32  reflect  inf  nan

Example: weft call sum x.npy -1 keepdims=true -o sums.npz)";

// Unlike an option that is bound to an optional, this one keeps an empty string.
template <class Value, class Target>
CLI::Option* add_setting(CLI::App& command, const char* names, Target& target, const char* help) {
  return command.add_option_function<Value>(
      names, [&target](const Value& value) { target = value; }, help);
}

void add_info(CLI::App& app, ExitStatus& status) {
  CLI::App* command = app.add_subcommand("info", "Print a summary line for each array of a file");
  const auto path = std::make_shared<std::string>();
  command->add_option("FILE", *path, kFileHelp)->required();
  command->callback([path, &status] { status = print_summaries(*path); });
}

void add_hash(CLI::App& app, ExitStatus& status) {
  CLI::App* command =
      app.add_subcommand("hash", "Print a digest that ignores order, layout and compression");
  const auto paths = std::make_shared<std::vector<std::string>>();
  command->add_option("FILE", *paths, kFileHelp)->required();
  command->callback([paths, &status] { status = print_digests(*paths); });
}

void add_diff(CLI::App& app, ExitStatus& status) {
  CLI::App* command = app.add_subcommand("diff", "Say where two files differ, and by how much");
  const auto diff = std::make_shared<Diff>();
  command->add_option("A", diff->a, kFileHelp)->required();
  command->add_option("B", diff->b, kFileHelp)->required();
  command->add_option("--rtol", diff->rtol, "The relative tolerance")->capture_default_str();
  command->add_option("--atol", diff->atol, "The absolute tolerance")->capture_default_str();
  command->footer("Values are equal if |a - b| <= atol + rtol * |b|. Exits with 1 if any differ.");
  command->callback([diff, &status] { status = run(*diff); });
}

// Returns the flags that only a table can obey.
std::vector<CLI::Option*> add_table_flags(CLI::App& command, LoadtxtOptions& table) {
  using Text = std::string;
  const auto list = [](CLI::Option* flag) { return flag->delimiter(',')->allow_extra_args(false); };
  const auto set_comments = [&table](std::vector<Text> marks) {
    std::erase(marks, "");
    table.comments = marks;
  };
  // As plain numbers, which go straight to the dtype or are refused. A long double holds any int64.
  const auto set_filling = [&table](const std::vector<long double>& values) {
    std::vector<ArrayLike> numbers;
    for (const long double value : values) {
      if (value <= -0x1p53L && value >= -0x1p63L) {
        numbers.emplace_back(static_cast<int64_t>(value));
      } else if (value >= 0x1p53L && value < 0x1p64L) {
        numbers.emplace_back(static_cast<uint64_t>(value));
      } else {
        numbers.emplace_back(static_cast<double>(value));
      }
    }
    table.filling_values = numbers.size() == 1 ? numbers[0] : ArrayLike(numbers);
  };
  return {
      add_setting<Text>(command, "--dtype", table.dtype, "By default float64"),
      command
          .add_option_function<std::vector<Text>>("--comments", set_comments,
                                                  "What starts a comment, or '' for nothing")
          ->allow_extra_args(false),
      add_setting<Text>(command, "--delimiter", table.delimiter, "Or '' for white space"),
      add_setting<int64_t>(command, "--skiprows", table.skiprows, "Lines to pass over"),
      list(add_setting<std::vector<int64_t>>(command, "--usecols", table.usecols,
                                             "Columns to read, as in 0,2,-1")),
      command.add_flag("--unpack", table.unpack, "Transpose the table"),
      add_setting<int64_t>(command, "--ndmin", table.ndmin, "The fewest axes, by default 2")
          ->check(CLI::IsMember({"0", "1", "2"})),
      add_setting<int64_t>(command, "--max-rows,--max_rows", table.max_rows, "Rows to read"),
      add_setting<Text>(command, "--quotechar", table.quotechar, "Or '' for no quoting"),
      add_setting<Text>(command, "--decimal", table.decimal, "A point or a comma"),
      list(command.add_option_function<std::vector<long double>>(
          "--filling-values,--filling_values", set_filling,
          "For missing cells: a number, or one for each column")),
  };
}

void add_convert(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("convert", "Convert between .npy, .npz, safetensors and text tables");
  const auto convert = std::make_shared<Convert>();
  command->add_option("IN", convert->input, "A file, or - for standard input")->required();
  command->add_option("OUT", convert->output, "A file, or - for standard output")->required();
  add_setting<std::string>(*command, "--to", convert->format, "By default OUT's suffix; csv for -")
      ->check(CLI::IsMember({"npy", "npz", "safetensors", "csv"}));
  add_setting<std::string>(*command, "--key", convert->key, "The only array to convert");
  add_setting<int64_t>(*command, "--max-bytes,--max_bytes", convert->table.max_bytes,
                       "Refuse longer text or a larger member");
  const std::vector<CLI::Option*> table_flags = add_table_flags(*command, convert->table);
  for (CLI::Option* flag : table_flags) flag->group("TEXT INPUT, as for loadtxt");
  command->callback([convert, table_flags] {
    for (const CLI::Option* flag : table_flags) {
      if (flag->count() > 0) convert->table_flag = flag->get_name();
    }
    run(*convert);
  });
}

void add_draw(CLI::App& app, const char* function, const char* help) {
  CLI::App* command = app.add_subcommand(function, help);
  const auto draw = std::make_shared<Draw>();
  draw->function = function;
  command->add_option("FILE", draw->input, kFileHelp)->required();
  command->add_option("-o,--output", draw->output, "A file, or - for PNG on standard output")
      ->required();
  add_setting<std::string>(*command, "--key", draw->key, "The array to draw, if there are several");
  command->callback([draw] { run(*draw); });
}

void add_call(CLI::App& app) {
  CLI::App* command = app.add_subcommand("call", "Call a function, and print or save its results");
  const auto call = std::make_shared<Call>();
  command->usage("weft call NAME ARG... [KEY=ARG...] [OPTIONS]");
  command->add_option("NAME", call->name, "A function, such as sum or linalg.solve")->required();
  CLI::Option* output =
      command->add_option("-o,--output", call->output, "Save the results as arr_0, arr_1, ...")
          ->type_name("OUT.npz");
  command->add_option("--device", call->device, "Where to compute")->capture_default_str();
  command->add_option("--precision", call->precision, "The default dtypes")
      ->check(CLI::IsMember({"single", "numpy"}))
      ->capture_default_str();
  CLI::Option* profile =
      command->add_flag("--profile", call->profile, "Write each kernel's time to standard error");
  command->add_flag("--explain", call->explain, "Print the plan of kernels, and do not run it")
      ->excludes(output, profile);
  command->footer(kCallFooter);
  // The arguments are extras, since CLI11 would split a positional "[1, 2]" into two.
  command->allow_extras();
  command->callback([command, call] {
    call->arguments = command->remaining();
    std::erase(call->arguments, "--");
    run(*call, std::cout, std::cerr);
  });
}

void add_devices(CLI::App& app) {
  app.add_subcommand("devices", "List the devices")->callback([] { list_devices(std::cout); });
}

ExitStatus parse_and_run(int argc, char** argv) {
  CLI::App app("NumPy's functions and files from the command line.", "weft");
  app.set_version_flag("--version", kVersion);
  app.require_subcommand(0, 1);  // Demanding one would hide the name of an unknown one.
  app.get_formatter()->enable_footer_formatting(false);
  ExitStatus status = ExitStatus::kSuccess;
  add_info(app, status);
  add_hash(app, status);
  add_diff(app, status);
  add_convert(app);
  add_draw(app, "rgb", "Draw images as a PNG");
  add_draw(app, "chans", "Draw each channel in false colour as a PNG");
  add_draw(app, "plt", "Draw a histogram as an SVG or a PNG");
  add_call(app);
  add_devices(app);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw std::runtime_error("needs a subcommand; see --help");
  } catch (const CLI::Success& request) {
    app.exit(request);
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace weft::detail::cli

int main(int argc, char** argv) {
  namespace cli = weft::detail::cli;
  try {
    return static_cast<int>(cli::parse_and_run(argc, argv));
  } catch (const std::exception& error) {
    cli::report(error.what());
    return static_cast<int>(cli::ExitStatus::kError);
  }
}
