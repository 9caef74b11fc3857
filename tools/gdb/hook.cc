// What `printer.py` calls in the stopped program.
//
// A debugger also shows variables that are not yet constructed, or are half way through a change.
// So the summary is made in a child process, which may crash, hang or compute without harm.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <exception>
#include <string>

#include "weft/io/summary.h"

namespace {

constexpr size_t kRoom = 4096;
constexpr int kMostSeconds = 10;

[[noreturn]] void summarise_and_exit(const weft::Array& array, char* text) {
  // Neither the program's own handlers nor a core dump are wanted.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
    std::signal(signal, _exit);
  }
  alarm(kMostSeconds);
  std::string line;
  try {
    line = weft::summary(array);
  } catch (const std::exception& error) {
    line = std::string("<") + error.what() + ">";
  }
  line.copy(text, kRoom - 1);
  _exit(0);
}

}  // namespace

// The summary, until the next call. It is empty if there is no valid array at that address.
extern "C" [[gnu::used, gnu::retain]] const char* weft_summary_for_debugger(const void* array) {
  const int error = errno;
  static void* const shared =
      mmap(nullptr, kRoom, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return "";
  char* const text = static_cast<char*>(std::memset(shared, 0, kRoom));
  const pid_t child = fork();
  if (child == 0) summarise_and_exit(*static_cast<const weft::Array*>(array), text);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  errno = error;
  return text;
}
