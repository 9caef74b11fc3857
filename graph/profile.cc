#include "weft/graph/profile.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <ostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "weft/array/base/fork.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/base/utf8.h"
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

// In microseconds. A kernel has none if its device cannot be waited for.
using Time = std::optional<double>;

struct Total {
  void add(Time microseconds, int64_t bytes) {
    if (microseconds) time = time.value_or(0) + *microseconds;
    traffic += bytes;
    ++calls;
  }

  Time time;
  int64_t traffic = 0;
  int64_t calls = 0;
};
using Totals = std::map<std::string, Total>;

std::string table_of(std::string_view heading, const Totals& totals, double whole_time) {
  if (totals.empty()) return "";
  std::vector<const Totals::value_type*> rows;
  for (const auto& row : totals) rows.push_back(&row);
  const auto cost = [](const auto* row) {
    return std::pair(row->second.time.value_or(-1), row->second.traffic);
  };
  std::string text =
      message("\n{:>10} {:>6} {:>7} {:>9}  {}\n", "ms", "share", "calls", "bytes", heading);
  for (size_t shown = 0; shown < kMostRows && !rows.empty(); ++shown) {
    const auto costliest = std::ranges::max_element(rows, {}, cost);
    const auto& [name, total] = **costliest;
    rows.erase(costliest);
    text += total.time ? message("{:10.3f} {:5.1f}%", *total.time / 1000,
                                 whole_time > 0 ? 100 * *total.time / whole_time : 0)
                       : message("{:>10} {:>6}", "-", "-");
    text += message(" {:7} {:>9}  {}\n", total.calls, detail::format_bytes(total.traffic), name);
  }
  return rows.empty() ? text : text + message("and {} more\n", rows.size());
}

// A cell's name is the user's, and may hold anything.
std::string as_json(std::string_view text) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::string json = "\"";
  while (!text.empty()) {
    const std::optional<char32_t> code = detail::take_code_point(text);
    if (!code) {
      text.remove_prefix(1);
      detail::append_utf8(json, kReplacement);
    } else if (*code < ' ' || *code == '"' || *code == '\\') {
      json += message("\\u{:04x}", static_cast<uint32_t>(*code));
    } else {
      detail::append_utf8(json, *code);
    }
  }
  return json + '"';
}

}  // namespace

class Profile::Recorder final : public detail::LaunchObserver {
 public:
  std::string tables() const {
    const std::lock_guard lock(mutex_);
    const double time = all_.time.value_or(0);
    std::string text = message("{} kernel{}", all_.calls, all_.calls == 1 ? "" : "s");
    if (untimed_calls_ == 0) text += message(" in {:.3f} ms", time / 1000);
    text += message(", reading and writing {}\n", detail::format_bytes(all_.traffic));
    if (untimed_calls_ > 0) {
      text += message("no time is known for {} of them, whose device cannot be waited for\n",
                      untimed_calls_);
    }
    text += table_of("kernel", by_kernel_, time);
    text += table_of("function", by_function_, time);
    return text + table_of("cell", by_cell_, time);
  }

  std::string trace() const {
    const std::lock_guard lock(mutex_);
    std::string text = "{\"traceEvents\": [";
    for (const Span& span : spans_) {
      // A kernel without a time is an instant: that at which it was queued.
      const std::string phase =
          span.time ? message(R"("ph": "X", "dur": {:.3f})", *span.time) : R"("ph": "i")";
      text += message(
          R"({}{{"name": {}, {}, "pid": 1, "tid": {}, "ts": {:.3f}, "args": {{"bytes": {}}}}})",
          &span == spans_.data() ? "\n" : ",\n", as_json(*span.name), phase, span.thread,
          span.start, span.bytes);
    }
    return text + "\n]}\n";
  }

 private:
  struct Span {
    const std::string* name;  // A key of `by_kernel_`.
    int thread;
    double start;
    Time time;
    int64_t bytes;
  };

  void on_launch(const Event& event) override {
    const auto& origins = event.launch.origins;
    const auto [read, written] = traffic_of(event.kernel);
    const int64_t bytes = read + written;
    const detail::Backend::Traits& device = event.kernel.backend->traits();
    const Time time =
        device.can_wait ? Time(Microseconds(event.end - event.start).count()) : Time();
    const std::string where = message(" on {}", device.name);
    std::string name = headline(event.kernel) + where;
    if (!origins.empty()) name += ", from " + to_string(origins);

    const std::lock_guard lock(mutex_);
    all_.add(time, bytes);
    if (!time) ++untimed_calls_;
    auto& [key, total] = *by_kernel_.try_emplace(std::move(name)).first;
    total.add(time, bytes);
    const auto share_among = [&](const char* detail::Origin::* part, Totals& totals) {
      Totals shares;
      for (const detail::Origin& origin : origins) {
        // Calls without a time get rows of their own, so that a row's time covers all its calls.
        if (origin.*part != nullptr) ++shares[time ? origin.*part : origin.*part + where].calls;
      }
      const int64_t whole = std::ssize(origins);
      for (const auto& [label, share] : shares) {
        totals[label].add(time ? Time(*time * share.calls / whole) : Time(),
                          bytes * share.calls / whole);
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
  int64_t untimed_calls_ = 0;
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
  return stream << detail::tables_of(profile);
}

void detail::stop(Profile& profile) { profile.recorder_->stop(); }

std::string detail::tables_of(const Profile& profile) { return profile.recorder_->tables(); }

std::string detail::trace_of(const Profile& profile) { return profile.recorder_->trace(); }

}  // namespace weft
