#include "weft/graph/distributed/communicator.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

// MPI counts in `int`. A piece this long is past where any network gains from a longer.
constexpr int64_t kPieceBytes = 16 << 20;

template <class Byte, class Send>
void in_pieces(Byte* data, int64_t bytes, const Send& send) {
  for (int64_t done = 0; done < bytes; done += kPieceBytes) {
    send(data + done, static_cast<int>(std::min(kPieceBytes, bytes - done)));
  }
}

using Bytes = std::span<const std::byte>;

// Sends `part_for(rank)` to each rank, all at once. What each sends here is as long as this rank's
// own part, and lands in its `bytes` of `to`, which are filled up with zeros.
template <class PartFor>
void trade_parts(MPI_Comm ranks, int self, int size, const PartFor& part_for, std::byte* to,
                 int64_t bytes) {
  constexpr int kTag = 0;
  const int64_t received = std::ssize(part_for(self));
  std::vector<MPI_Request> requests;
  for (int step = 0; step < size; ++step) {
    const int rank = (self + step) % size;
    in_pieces(to + rank * bytes, received, [&](std::byte* piece, int count) {
      MPI_Irecv(piece, count, MPI_BYTE, rank, kTag, ranks, &requests.emplace_back());
    });
    const Bytes part = part_for(rank);
    in_pieces(part.data(), std::ssize(part), [&](const std::byte* piece, int count) {
      MPI_Isend(piece, count, MPI_BYTE, rank, kTag, ranks, &requests.emplace_back());
    });
    std::fill_n(to + rank * bytes + received, bytes - received, std::byte{0});
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

constexpr std::string_view kLeaving = "~World";

struct Announcement {
  bool leaves() const { return beginning.data() == kLeaving; }

  size_t hash;
  std::array<char, 120> beginning;  // Ends with a null.
};

// What every rank is about to do.
std::vector<Announcement> announce(MPI_Comm ranks, int size, std::string_view call) {
  Announcement mine = {std::hash<std::string_view>()(call), {}};
  call.copy(mine.beginning.data(), mine.beginning.size() - 1);
  std::vector<Announcement> all(size);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, ranks);
  return all;
}

bool mpi_has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

// Returns whether it had to.
bool start_mpi() {
  if (mpi_has_ended()) throw ValueError("MPI has ended, and starts only once in a process");
  int started = 0;
  int threads = 0;
  MPI_Initialized(&started);
  if (started == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threads);
  return started == 0;
}

void check_this_thread_may_call() {
  int threads = 0;
  int is_main = 0;
  MPI_Query_thread(&threads);
  MPI_Is_thread_main(&is_main);
  if (is_main == 0 && threads < MPI_THREAD_SERIALIZED) {
    throw ValueError("MPI runs below MPI_THREAD_SERIALIZED, so only its main thread may call it");
  }
}

// For all communicators, since MPI need not allow two calls at once.
constinit std::mutex turn;

}  // namespace

struct Communicator::Link {
  bool started_mpi = start_mpi();
  MPI_Comm ranks = MPI_COMM_NULL;
};

Communicator::Communicator() {
  const std::lock_guard lock(turn);
  link_ = std::make_unique<Link>();
  check_this_thread_may_call();
  MPI_Comm_dup(MPI_COMM_WORLD, &link_->ranks);
  MPI_Comm_set_errhandler(link_->ranks, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(link_->ranks, &rank_);
  MPI_Comm_size(link_->ranks, &size_);
}

Communicator::~Communicator() = default;

void Communicator::close(bool cleanly) {
  const std::lock_guard lock(turn);
  const std::unique_ptr<Link> link = std::move(link_);
  if (!cleanly || link == nullptr || mpi_has_ended()) return;
  if (!std::ranges::all_of(announce(link->ranks, size_, kLeaving), &Announcement::leaves)) return;
  MPI_Comm_free(&link->ranks);
  if (link->started_mpi) MPI_Finalize();
}

void Communicator::lock() {
  std::unique_lock lock(turn);
  if (link_ == nullptr || mpi_has_ended()) throw ValueError("the World has ended");
  check_this_thread_may_call();
  lock.release();
}

void Communicator::unlock() { turn.unlock(); }

void Communicator::agree_on(std::string_view call) {
  const std::vector<Announcement> all = announce(link_->ranks, size_, call);
  const auto other =
      std::ranges::find_if(all, [&](const auto& one) { return one.hash != all[0].hash; });
  if (other == all.end()) return;
  // Nobody may wait for a rank that has left.
  if (std::ranges::any_of(all, &Announcement::leaves)) link_ = nullptr;
  throw ValueError(message("rank 0 called {}, but rank {} {}", all[0].beginning.data(),
                           other - all.begin(), other->beginning.data()));
}

void Communicator::gather(const std::byte* from, std::byte* to, int64_t bytes) {
  const auto whole = [&](int) { return Bytes(from, from + bytes); };
  trade_parts(link_->ranks, rank_, size_, whole, to, bytes);
}

void Communicator::deal(Bytes from, std::byte* to, int64_t bytes) {
  const auto start_of = [&](int rank) {
    return from.data() + std::min<int64_t>(rank * bytes, std::ssize(from));
  };
  const auto part_for = [&](int rank) { return Bytes(start_of(rank), start_of(rank + 1)); };
  trade_parts(link_->ranks, rank_, size_, part_for, to, bytes);
}

void Communicator::broadcast(const std::byte* from, std::byte* to, int64_t bytes, int root) {
  if (rank_ == root) std::copy_n(from, bytes, to);
  in_pieces(to, bytes, [&](std::byte* piece, int count) {
    MPI_Bcast(piece, count, MPI_BYTE, root, link_->ranks);
  });
}

}  // namespace weft::detail
