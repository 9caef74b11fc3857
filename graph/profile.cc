#include "weft/graph/profile.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "weft/array/base/fork.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/runtime/observer.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/printer.h"
#include "weft/array/types/message.h"
#include "weft/system/bytes.h"
#include "weft/system/write_file.h"

namespace weft {
namespace {

using detail::message;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr size_t kMostSpans = 1'000'000;
constexpr size_t kMostRows = 20;

struct Total {
  void add(double microseconds, int64_t bytes) {
    time += microseconds;
    traffic += bytes;
    ++calls;
  }

  double time = 0;
  int64_t traffic = 0;
  int64_t calls = 0;
};
using Totals = std::map<std::string, Total>;

std::string table_of(std::string_view heading, const Totals& totals, double whole_time) {
  std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.time; });
  std::string text =
      message("\n{:>10} {:>6} {:>7} {:>9}  {}\n", "ms", "share", "calls", "bytes", heading);
  for (const auto& [name, total] : std::span(rows).first(std::min(rows.size(), kMostRows))) {
    text += message("{:10.3f} {:5.1f}% {:7} {:>9}  {}\n", total.time / 1000,
                    whole_time > 0 ? 100 * total.time / whole_time : 0, total.calls,
                    detail::format_bytes(total.traffic), name);
  }
  return rows.size() > kMostRows ? text + message("and {} more\n", rows.size() - kMostRows) : text;
}

// A cell's name is the user's, and may hold anything.
std::string as_json(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

class Profile::Recorder final : public detail::LaunchObserver {
 public:
  std::string tables() const {
    const std::lock_guard lock(mutex_);
    std::string text = message("{} kernels in {:.3f} ms, reading and writing {}\n", all_.calls,
                               all_.time / 1000, detail::format_bytes(all_.traffic));
    if (!by_kernel_.empty()) text += table_of("kernel", by_kernel_, all_.time);
    if (!by_function_.empty()) text += table_of("function", by_function_, all_.time);
    if (!by_cell_.empty()) text += table_of("cell", by_cell_, all_.time);
    return text;
  }

  std::string trace() const {
    const std::lock_guard lock(mutex_);
    std::string text = "{\"traceEvents\": [";
    for (const Span& span : spans_) {
      text += message(
          R"({}{{"name": {}, "ph": "X", "pid": 1, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, "args": {{"bytes": {}}}}})",
          &span == spans_.data() ? "\n" : ",\n", as_json(*span.name), span.thread, span.start,
          span.time, span.bytes);
    }
    return text + "\n]}\n";
  }

 private:
  struct Span {
    const std::string* name;  // A key of `by_kernel_`.
    int thread;
    double start;
    double time;
    int64_t bytes;
  };

  void on_launch(const Event& event) override {
    const auto& origins = event.launch.origins;
    const auto [read, written] = traffic_of(event.kernel);
    const int64_t bytes = read + written;
    const double time = Microseconds(event.end - event.start).count();
    std::string name =
        message("{} on {}", headline(event.kernel), event.kernel.backend->traits().name);
    if (!origins.empty()) name += ", from " + to_string(origins);

    const std::lock_guard lock(mutex_);
    all_.add(time, bytes);
    auto& [key, total] = *by_kernel_.try_emplace(std::move(name)).first;
    total.add(time, bytes);
    const auto share_among = [&](const char* detail::Origin::* part, Totals& totals) {
      std::map<std::string, int> counts;
      for (const detail::Origin& origin : origins) {
        if (origin.*part != nullptr) ++counts[origin.*part];
      }
      for (const auto& [label, count] : counts) {
        totals[label].add(time * count / origins.size(), bytes * count / origins.size());
      }
    };
    share_among(&detail::Origin::function, by_function_);
    share_among(&detail::Origin::cell, by_cell_);

    if (spans_.size() == kMostSpans) return;
    const int thread =
        threads_.try_emplace(std::this_thread::get_id(), threads_.size() + 1).first->second;
    spans_.push_back({&key, thread, Microseconds(event.start - birth_).count(), time, bytes});
  }

  const Clock::time_point birth_ = Clock::now();
  mutable detail::ForkSafeMutex mutex_;
  Total all_;
  Totals by_kernel_;
  Totals by_function_;
  Totals by_cell_;
  std::map<std::thread::id, int> threads_;
  std::vector<Span> spans_;
};

Profile::Profile() : recorder_(std::make_unique<Recorder>()) { recorder_->start(); }

Profile::~Profile() { recorder_->stop(); }

void Profile::save(const std::filesystem::path& path) const {
  const detail::OpScope scope("save");
  const std::string text = recorder_->trace();
  detail::io::write_file(path,
                         [&](const detail::io::Sink& sink) { sink(detail::io::as_bytes(text)); });
}

std::ostream& operator<<(std::ostream& stream, const Profile& profile) {
  return stream << profile.recorder_->tables();
}

}  // namespace weft
