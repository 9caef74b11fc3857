#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>

namespace weft {

class Profile;

namespace detail {

// For JavaScript, which has no streams, files or destructors.
void stop(Profile& profile);
std::string tables_of(const Profile& profile);
std::string trace_of(const Profile& profile);

}  // namespace detail

// While it lives, records the kernels that any thread runs, on any device. Work that is still
// pending has run none. A GPU is waited for after each kernel, so that its time can be told, and
// small arrays take a slower path, so a program runs more slowly meanwhile.
//
//   np::Profile profile;
//   np::eval(step(x, y));
//   std::cout << profile;
class Profile {
 public:
  Profile();
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  // Writes the first million kernels in Chrome's trace format, which Perfetto shows as a timeline.
  void save(const std::filesystem::path& path) const;

  // Tables of time, calls and bytes so far, the slowest first: by kernel, by the function that was
  // called, and by cell. A kernel that fuses several functions counts equally for each.
  friend std::ostream& operator<<(std::ostream& stream, const Profile& profile);

 private:
  friend void detail::stop(Profile& profile);
  friend std::string detail::tables_of(const Profile& profile);
  friend std::string detail::trace_of(const Profile& profile);

  class Recorder;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace weft
