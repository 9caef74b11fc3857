// Prints the calls that several callers on the same cores make together, as a share of what one
// makes alone.

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <new>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "weft/tests/benchmarks/rows.h"

namespace weft::benchmarks {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kRows[] = {"add_16",  "chain_64K", "exp_1M",     "sum_16M",
                                      "softmax", "sort_1M",   "matmul_1024"};
constexpr std::chrono::seconds kDuration{1};

// Forked children share it.
std::atomic<int64_t>& shared_counter() {
  static void* const page = mmap(nullptr, sizeof(std::atomic<int64_t>), PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return *new (page) std::atomic<int64_t>(0);
}

// Every thread has inputs of its own, and every process starts with a copy of them.
double calls_per_second(const Row& row, int processes, int threads) {
  std::vector<Row::Work> works(threads);
  for (Row::Work& work : works) eval((work = row.prepare(row.make_inputs()))());

  std::atomic<int64_t>& calls = shared_counter();
  const Clock::time_point start = Clock::now();
  const auto call_for_a_while = [&](const Row::Work& work) {
    int64_t count = 0;
    for (; Clock::now() < start + kDuration; ++count) eval(work());
    calls += count;
  };
  for (int i = 0; i < processes; ++i) {
    if (fork() != 0) continue;
    std::vector<std::thread> callers;
    callers.reserve(threads);
    for (const Row::Work& work : works) callers.emplace_back(call_for_a_while, work);
    for (std::thread& caller : callers) caller.join();
    _exit(0);
  }
  for (int i = 0; i < processes; ++i) {
    if (int status = 0; wait(&status) < 0 || status != 0) {
      throw std::runtime_error("a process that calls " + row.name + " failed");
    }
  }
  return calls / std::chrono::duration<double>(Clock::now() - start).count();
}

void print_table() {
  fmt::print("| row | two processes | eight threads |\n| --- | --: | --: |\n");
  for (const std::string_view name : kRows) {
    const Row& row = row_named(name);
    const double alone = calls_per_second(row, 1, 1);
    fmt::print("| {} | {:.2f} | {:.2f} |\n", name, calls_per_second(row, 2, 1) / alone,
               calls_per_second(row, 1, 8) / alone);
  }
}

}  // namespace
}  // namespace weft::benchmarks

int main() { weft::benchmarks::print_table(); }
