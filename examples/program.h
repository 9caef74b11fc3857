#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace examples {

// Parses the flags of `app` and calls `body`. Gives the exit status, after one line about any
// error.
int run_program(CLI::App& app, int argc, char** argv, const std::function<void()>& body);

// `bazel run` starts a program among its build outputs. This goes back to where the user typed it.
void return_to_users_directory();

}  // namespace examples
