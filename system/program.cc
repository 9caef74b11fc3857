#include "weft/system/program.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

[[noreturn]] void fail_to(std::string_view action) {
  throw IoError(message("cannot {}: {}", action, std::generic_category().message(errno)));
}

// Stands in for a pipe, so that neither side can block the other or raise SIGPIPE.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view content = "") : file_(std::tmpfile()) {
    if (!file_ || std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail_to("write a temporary file");
    }
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string content() const {
    std::string text;
    char block[4096];
    while (const ssize_t count = pread(descriptor(), block, sizeof block, std::ssize(text))) {
      if (count < 0) fail_to("read a temporary file");
      text.append(block, count);
    }
    return text;
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Closer> file_;
};

bool succeeds(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_to("wait for a program");
  }
  return status == 0;
}

}  // namespace

Drawing draw_with(const Program& program, std::vector<std::string> arguments,
                  std::string_view source) {
  const char* chosen = std::getenv(program.variable);
  std::string command = chosen != nullptr && *chosen != '\0' ? chosen : program.name;
  std::vector<char*> words = {command.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  const TemporaryFile input(source);
  const TemporaryFile output;
  const TemporaryFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw IoError(message("cannot start {:?}: {}; install {}, and put {} on the PATH or in {}",
                          command, std::generic_category().message(error), program.package,
                          program.name, program.variable));
  }
  if (!succeeds(child)) throw IoError(message("{:?} failed: {:.300?}", command, errors.content()));
  Drawing drawing = {.picture = output.content(), .warnings = errors.content()};
  if (drawing.picture.empty()) throw IoError(message("{:?} drew nothing", command));
  return drawing;
}

}  // namespace weft::detail
