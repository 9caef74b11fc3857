#include "weft/examples/program.h"

#include <fmt/base.h>

#include <cstdlib>
#include <exception>
#include <filesystem>

namespace examples {

int run_program(CLI::App& app, int argc, char** argv, const std::function<void()>& body) {
  try {
    app.parse(argc, argv);
    body();
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const std::exception& error) {
    fmt::println(stderr, "{}: {}", app.get_name(), error.what());
    return 1;
  }
}

void return_to_users_directory() {
  if (const char* directory = std::getenv("BUILD_WORKING_DIRECTORY")) {
    std::filesystem::current_path(directory);
  }
}

}  // namespace examples
