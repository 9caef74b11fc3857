#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace weft::detail {

// Moves bytes, of any count, among the processes of an MPI job. Its messages never mix with those
// of the program around it. An error in MPI ends the job.
class Communicator {
 public:
  Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();  // Makes no MPI call.

  // Only a clean end waits for the other ranks, and it ends MPI only if they all end too.
  void close(bool cleanly);

  int rank() const { return rank_; }
  int size() const { return size_; }

  // One thread at a time makes the calls below. Once this is closed, locking is a ValueError.
  void lock();
  void unlock();

  // Waits for every rank, and throws a ValueError on all of them unless they pass the same text.
  void agree_on(std::string_view call);

  // `to` gets `bytes` from each rank, in order.
  void gather(const std::byte* from, std::byte* to, int64_t bytes);

  // Cuts `from` into parts of `bytes`, filled up with zeros, and sends one to each rank. `to` gets
  // this rank's part from each, in order.
  void deal(std::span<const std::byte> from, std::byte* to, int64_t bytes);

  void broadcast(const std::byte* from, std::byte* to, int64_t bytes, int root);

 private:
  struct Link;

  std::unique_ptr<Link> link_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace weft::detail
