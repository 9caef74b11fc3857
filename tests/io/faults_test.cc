#include <fcntl.h>
#include <gmock/gmock.h>
#include <grp.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>
#include <vector>

#include "weft/array/borrow.h"
#include "weft/array/prim.h"
#include "weft/tests/io/files.h"

namespace weft::testing {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
namespace fs = std::filesystem;

using FaultsTest = FolderTest;
using FaultsDeathTest = FolderTest;

template <class Exception = IoError, class... Parts>
auto throws(const Parts&... parts) {
  return ThrowsMessage<Exception>(AllOf(HasSubstr(std::string(parts))...));
}

std::string repeat(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

// Overwrites a field of the first record that has this signature.
std::string patch(std::string file, const char* signature, int offset, int width, uint64_t value) {
  return file.replace(file.find(signature) + offset, width, little_endian(value, width));
}

constexpr char kLocal[] = "PK\3\4";
constexpr char kCentral[] = "PK\1\2";
constexpr char kEnd[] = "PK\5\6";

TEST_F(FaultsTest, ABadNpyIsRefusedWithItsCauseBeforeAnyAllocation) {
  const auto typed = [](const std::string& descr) { return npy_file(header(descr, "()"), ""); };
  const auto shaped = [](const std::string& shape) { return npy_file(header("'<f8'", shape), ""); };
  const std::string sound = npy_of(arange(10, float64));
  const std::pair<std::string, std::string> cases[] = {
      {sound.substr(0, 190), "data is short: 80 bytes expected, 62 present"},
      {sound.substr(0, 50), "header is short: 118 bytes expected, 40 present"},
      {sound.substr(0, 9), "header length is short"},
      {sound.substr(0, 3), "signature is short"},
      {"", "empty"},
      {"1,2,3\n", "not .npy data"},
      {npz_of({}), "load_npz"},
      {npy_file("", "", 4), "version 4.0"},
      {npy_file("", "", 0x101), "version 1.1"},
      {"\x93NUMPY\2\0\1\0\0\1"s, "16777217 bytes, and the limit is 16777216"},
      {npy_file("'\xff'", "", 3), "not UTF-8"},
      {npy_file("[]", ""), "not a dict"},
      {npy_file("{'descr': '<f8', 'shape': ()}", ""), "lacks the key 'fortran_order'"},
      {npy_file("{'descr': '<f8', 'shape': (), 'fortran_order': 0}", ""), "True or False"},
      {npy_file("{'descr}", ""), "closing quote"},
      {shaped("(), 'more': 1"), "extra key 'more'"},
      {shaped("(), 'shape': ()"), "extra key 'shape'"},
      {shaped("()} {"), "expected its end"},
      {shaped("(len('a'),)"), "expected a value"},
      {shaped("(3)"), "not a tuple"},
      {shaped("('3',)"), "not an integer"},
      {shaped("(-1,)"), "negative"},
      {shaped("(99999999999999999999,)"), "63 bits"},
      {shaped("(0, 4611686018427387904, 4611686018427387904)"), "63 bits"},
      {shaped("(" + repeat("1,", 65) + ")"), "65 axes, and the limit is 64"},
      {shaped("(1000000000000,)"), "8000000000000 bytes expected, 0 present"},
      {typed(repeat("[", 60000)), "nests more than"},
      {npy_file("[" + repeat("0,", 3'000'000) + "]", "", 2), "more than 3000000 values"},
      {typed("'\\x4'"), "malformed escape"},
      {typed("'<f3'"), "type '<f3' is not supported"},
      {typed("'<c32'"), "type '<c32' is not supported"},
      {typed("'<M8[fortnight]'"), "is not supported"},
      {typed("'<U536870912'"), "is not supported"},
      {typed("'|S2147483647'"), "2147483647 bytes expected, 0 present"},
      {npy_file(header("'|S0'", "(4611686018427387904, 4)"), ""), "63 bits"},
      {typed("['<f4']"), "field '<f4' is malformed"},
      {typed("[('a',)]"), "is malformed"},
      {typed("[(1, '<f4')]"), "name 1 is not text"},
      {typed("[('\\ud800', '<f4')]"), "is not text"},
      {typed("[('a', 4)]"), "type 4 is not supported"},
      {typed("[('a', '<f4'), (('a', 'b'), '<f4')]"), "field 'a' is a duplicate"},
      {typed("[('a', '<f4', -1)]"), "negative"},
      {typed("[('a', '<f4', (4611686018427387904,))]"), "63 bits"},
      {typed("[('a', '|S2147483647'), ('b', '|i1')]"), "the limit is 2147483647"},
      {typed("[('a', [('b', '<f8', (65536,))], (65536,))]"), "the limit is 2147483647"},
      {typed("[('a', '|S0', (2, 2))]"), "have no bytes"},
      {typed(repeat("[('a', ", 65) + "'<f4'" + repeat(")]", 65)), "64 records"},
      {npy_file(header("[" + repeat("('a','i1'),", 300'000) + "]", "()"), "", 2),
       "300000 fields, and the limit is 262144"},
      {typed("'|O'"), "object"},
      {typed(repeat("[('a', ", 64) + "'O', (2,)" + repeat(")]", 64)), "object"},
  };
  for (const auto& [contents, cause] : cases) {
    const std::string& file = contents;
    const fs::path path = file_with("bad.npy", file);
    std::istringstream stream(file);
    reset_stats();
    EXPECT_THAT([&] { load(path); }, throws("load: ", "bad.npy", cause));
    EXPECT_THAT([&] { load(path, {.mmap = true}); }, throws("bad.npy", cause));
    EXPECT_THAT([&] { load(stream); }, throws("the stream", cause));
    EXPECT_THAT([&] { load(bytes(file)); }, throws("the bytes", cause));
    EXPECT_EQ(stats().allocated_bytes, 0);
  }
}

TEST_F(FaultsTest, RecordsThatCouldNotBeReadBackAreNotSaved) {
  const std::string deep =
      npy_file(header(repeat("[('a', ", 64) + "'|i1'" + repeat(")]", 64), "(1,)"), "\1");
  const std::pair<Named, std::string> cases[] = {
      {std::vector<NamedArray>(), "at least one array"},
      {Named{{"", ones(1)}}, "needs a name"},
      {Named{{"\xff", ones(1)}}, "not UTF-8"},
      {Named{{"a", ones(1)}, {"a", ones(1)}}, "'a' is repeated"},
      {Named{{"a", 1}}, "'a' is 0-d"},
      {Named{{"a", ones(2)}, {"b", ones({3, 2})}}, "'b' has 3 rows, but 'a' has 2"},
      {Named{{"a", ones(1, bfloat16)}}, "'a' is bfloat16"},
      {Named{{"a", ones({0, 1 << 30})}}, "the limit is 2147483647"},
      {Named{{"a", load(bytes(deep))}}, "64 records"},
      {Named{{std::string(16 << 20, 'a'), ones(1)}}, "the limit is 16777216"},
  };
  const fs::path path = file_with("old.npy", npy_of(1));
  for (const auto& [arrays, cause] : cases) {
    const Named& named = arrays;
    EXPECT_THAT([&] { save_records(path, named); }, throws<Error>("save_records: ", cause));
  }
  EXPECT_EQ(read_file(path), npy_of(1));
  EXPECT_THAT([&] { load_records(path); }, throws("old.npy", "int32, which has no fields"));
}

// Each of these dtypes counts as about 20 MB.
TEST_F(FaultsTest, RecordDtypesThatNoArrayHasAreDropped) {
  std::string fields;
  for (int i = 0; i < 80'000; ++i) fields += ",('" + std::to_string(i) + "','|i1')";
  const auto loaded = [&](int number) {
    const std::string first = "('" + std::to_string(number) + "a','|i1')";
    return load(bytes(npy_file(header("[" + first + fields + "]", "(0,)"), "", 2)));
  };
  const Array kept = loaded(0);
  const DType text = "U5";
  const DType dropped = loaded(1).dtype();
  for (int i = 2; i < 20; ++i) ASSERT_NE(loaded(i).dtype(), dropped);
  EXPECT_TRUE(kept.dtype().name().starts_with("[('0a"));
  EXPECT_EQ(text.name(), "<U5");
  EXPECT_THAT([&] { zeros(1, dropped); }, throws<DTypeError>("no longer known"));
  EXPECT_EQ(loaded(1).dtype(), dropped);
  EXPECT_TRUE(dropped.name().starts_with("[('1a"));
}

TEST_F(FaultsTest, ABadDirectoryRefusesTheArchive) {
  const std::string sound = npz_of({{"a", 1}, {"a.npy", 2}});
  std::string duplicate = sound;  // The names become `a.npy` and `a`, with a comment.
  duplicate.replace(duplicate.rfind(kCentral) + 28, 6, "\1\0\0\0\10\0"s);
  std::string twice = npz_of({{"a", 1}, {"b", 2}});
  twice[twice.rfind("b.npy")] = 'a';
  const std::string roomy = npz_of({{std::string(100, 'a'), 1}});
  const std::string huge = "PK\6\6" + std::string(28, '\0') + little_endian((1 << 24) + 1, 8) +
                           std::string(16, '\0') + "PK\6\7" + little_endian(0, 4) +
                           little_endian(4, 8) + little_endian(1, 4);
  const std::pair<std::string, std::string> cases[] = {
      {"", "empty"},
      {npy_of(1), "which load reads"},
      {sound.substr(0, sound.size() - 1), "no zip directory"},
      {patch(sound, kEnd, 10, 2, 1), "declares 1 entries, but holds more"},
      {patch(sound, kEnd, 10, 2, 3), "declares 3 entries, which its 106 bytes cannot hold"},
      {patch(roomy, kEnd, 10, 2, 2), "declares 2 entries, but holds 1"},
      {patch(sound, kEnd, 12, 4, 1 << 30), "leaves the file"},
      {patch(sound, kEnd, 16, 4, 0), "directory is corrupt"},
      {patch(sound, kCentral, 28, 2, 5000), "directory is short"},
      {kLocal + huge + npz_of({}), "16777217 members, and the limit is 16777216"},
      {duplicate, "key 'a' is a duplicate"},
      {twice, "key 'a' is a duplicate"},
  };
  for (const auto& [contents, cause] : cases) {
    const fs::path path = file_with("bad.npz", contents);
    EXPECT_THAT([&] { load_npz(path); }, throws("load_npz: ", "bad.npz", cause));
  }
}

TEST_F(FaultsTest, ABadMemberIsRefusedByKeyAndTheOthersLoad) {
  const Members members = {{"a", arange(100, int32)}, {"b", 7}};
  const std::string stored = npz_of(members);
  const std::string deflated = npz_of(members, true);
  const std::pair<std::string, std::string> cases[] = {
      {patch(stored, "NUMPY", 200, 1, 99), "bad CRC"},
      {patch(deflated, kCentral, 16, 4, 0), "bad CRC"},
      {patch(stored, kCentral, 8, 2, 1), "encrypted"},
      {patch(stored, kCentral, 10, 2, 12), "method 12"},
      {patch(stored, kCentral, 20, 4, 529), "overlaps"},
      {patch(stored, kLocal, 28, 2, 21), "overlaps"},
      {patch(stored, kCentral, 42, 4, 1 << 30), "leaves the file"},
      {patch(stored, kCentral, 42, 4, 1), "local header is corrupt"},
      {patch(stored, kLocal, 30, 1, 'c'), "another name"},
      {patch(stored, kCentral, 24, 4, 1 << 30), "declares 1073741824 bytes, but stores 528"},
      {patch(stored, "NUMPY", 0, 1, 0), "not .npy data"},
      {patch(stored, "<i4", 1, 1, 'O'), "object"},
      {patch(stored, "(100,", 1, 1, '9'), "3600 bytes expected, 400 present"},
      {patch(stored, "(100,", 3, 1, ' '), "40 bytes expected, 400 present"},
      {patch(deflated, kCentral, 24, 4, 1 << 30), "over 1032 times"},
      {patch(deflated, kCentral, 24, 4, 527), "more than the 527 bytes"},
      {patch(deflated, kCentral, 24, 4, 529), "less than the 529 bytes"},
      {patch(deflated, kLocal, 55, 1, 0xFF), "compressed data is corrupt"},
  };
  for (const auto& [contents, cause] : cases) {
    const Npz file = load_npz(file_with("bad.npz", contents));
    EXPECT_THAT([&] { file["a"]; }, throws("bad.npz', key 'a': ", cause));
    EXPECT_EQ(file["b"].item<int>(), 7);
  }
  EXPECT_THAT([&] { load_npz(bytes(stored))["c"]; }, throws("no key 'c'", "has 'a', 'b'"));
}

TEST_F(FaultsTest, MembersAtOneOffsetAreBothRefused) {
  std::string contents = npz_of({{"a", 1}, {"b", 2}});
  contents.replace(contents.rfind(kCentral) + 42, 4, little_endian(0, 4));
  const Npz file = load_npz(bytes(contents));
  EXPECT_THAT([&] { file["a"]; }, throws("key 'a'", "overlaps"));
  EXPECT_THAT([&] { file["b"]; }, throws("key 'b'", "overlaps"));
}

TEST_F(FaultsTest, InflationIsBoundedByMaxBytesAndByTheDeclaredSize) {
  const std::string file = npz_of({{"a", zeros(1 << 24, uint8)}}, true);
  const std::string lying = patch(file, kCentral, 24, 4, 1 << 19);
  reset_stats();
  EXPECT_THAT([&] { load_npz(bytes(file), {.max_bytes = 1 << 24})["a"]; },
              throws("16777344 bytes, and max_bytes is 16777216"));
  EXPECT_THAT([&] { load_npz(bytes(lying))["a"]; }, throws("key 'a'", "more than the 524288"));
  EXPECT_LT(stats().allocated_bytes, 1 << 20);
  EXPECT_EQ(load_npz(bytes(file))["a"].size(), 1 << 24);
}

TEST_F(FaultsTest, DamageGivesAnIoErrorOrTheSoundArray) {
  const Array original = arange(40, int16).reshape({5, 8});
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string file = npz_of({{"a", original}}, round % 2 == 0);
    for (int i = 0; i <= round % 3; ++i) file[random() % file.size()] = static_cast<char>(random());
    try {
      ASSERT_EQ(npy_of(load_npz(bytes(file))["a"]), npy_of(original)) << round;
    } catch (const IoError& error) {
      ASSERT_THAT(error.what(), HasSubstr("load_npz: the bytes"));
    }
  }
}

TEST_F(FaultsTest, AGarbledHeaderGivesAnIoErrorOrAnArrayThatTheDataCanHold) {
  const std::string tokens[] = {"(", ")", "[",  "]", "{", "}", ",",
                                ":", "'", "\\", "-", "9", "u", "L"};
  std::mt19937 random(2);
  for (int round = 0; round < 4000; ++round) {
    std::string text = header(round % 2 == 0 ? "'<i2'" : "[('a', [('b', '<i2', (2,))])]", "(2, 3)");
    for (int i = 0; i <= round % 3; ++i) {
      const size_t place = random() % text.size();
      const size_t dropped = random() % 2;
      text.replace(place, dropped, tokens[random() % std::size(tokens)]);
    }
    try {
      ASSERT_LE(load(bytes(npy_file(text, std::string(64, 'x')))).size(), 32) << text;
    } catch (const IoError& error) {
      ASSERT_THAT(error.what(), HasSubstr("load: the bytes"));
    }
  }
}

TEST_F(FaultsTest, BadArgumentsAreRefusedBeforeAnythingIsWritten) {
  std::ostringstream out;
  const auto with_key = [&](const std::string& key) {
    return [&out, key] { savez(out, {{"a", 1}, {key, 2}}); };
  };
  EXPECT_THAT(with_key("a"), throws<ValueError>("savez: ", "'a' is repeated"));
  EXPECT_THAT(with_key("\x1b[0m\u202e\u202c\0"s),
              throws<ValueError>(R"('\x1b[0m\u202e\u202c\x00')", "NUL"));
  for (const char* key : {"\xff", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_THAT(with_key(key), throws<ValueError>("'\\x", "not UTF-8"));
  }
  EXPECT_THAT(with_key(std::string(65532, 'k')), throws<ValueError>("65532", "limit is 65531"));
  EXPECT_THAT([&] { savez(out, 1, ones(2, bfloat16)); },
              throws<DTypeError>("'arr_1' is bfloat16", "astype", "view"));
  EXPECT_THAT([&] { save(folder_.string() + "/a\0b"s, 1); }, throws<ValueError>("save: ", "NUL"));
  EXPECT_THAT([&] { load(bytes(""), {.mmap = true}); }, throws<ValueError>("mmap", "regular file"));
  EXPECT_EQ(out.str(), "");
  EXPECT_TRUE(fs::is_empty(folder_));
}

TEST_F(FaultsTest, ArraysAreComputedBeforeAnythingIsWritten) {
  const Array sound = arange(100000);
  const Array pending = detail::prim::map(detail::ScalarOp::kPower, sound, -sound);
  std::ostringstream out;
  EXPECT_THROW(save(out, pending), ValueError);
  EXPECT_THROW(save_sequence(out, {sound, pending}), ValueError);
  EXPECT_THROW(save_records(out, {{"a", sound}, {"b", pending}}), ValueError);
  EXPECT_THROW(savez(out, sound, pending), ValueError);
  EXPECT_THROW(savez_compressed(out, sound, pending), ValueError);
  EXPECT_TRUE(out.str().empty());
}

TEST_F(FaultsTest, FailuresOfTheSystemOrAStreamAreIoErrors) {
  EXPECT_THAT([&] { load(folder_ / "none"); }, throws("none", "No such file"));
  EXPECT_THAT([&] { load_npz(folder_); }, throws("cannot read", "directory"));
  EXPECT_THAT([&] { save(folder_, 1); }, throws("cannot open", "directory"));
  EXPECT_THAT([&] { save(folder_ / "none/a", 1); }, throws("none/a", "No such file"));
  for (const std::ios::iostate thrown : {std::ios::goodbit, std::ios::badbit}) {
    std::ofstream closed;
    closed.exceptions(thrown);
    EXPECT_THAT([&] { save(closed, 1); }, throws("the stream", "cannot write"));
    std::ifstream unreadable(folder_);
    unreadable.exceptions(thrown);
    EXPECT_THAT([&] { load_sequence(unreadable); }, throws("the stream", "cannot read"));
  }
}

// Growing a file past this limit raises SIGXFSZ and, if that is ignored, fails as a full disk does.
void save_past_size_limit(const fs::path& path) {
  const rlimit no_core = {0, 0};
  const rlimit small_files = {4096, 4096};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &small_files);
  try {
    savez(path, arange(10000));
  } catch (const IoError&) {
    std::_Exit(3);
  }
}

TEST_F(FaultsDeathTest, AFailedOrKilledSaveLeavesTheOldFile) {
  const fs::path path = file_with("file", "old");
  EXPECT_EXIT((std::signal(SIGXFSZ, SIG_IGN), save_past_size_limit(path)),
              ::testing::ExitedWithCode(3), "");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  EXPECT_EXIT((std::signal(SIGXFSZ, SIG_DFL), save_past_size_limit(path)),
              ::testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read_file(path), "old");
  if (const int unnamed = open(folder_.c_str(), O_TMPFILE | O_WRONLY, 0600); unnamed >= 0) {
    close(unnamed);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  }
}

constexpr uid_t kOwner = 1001;
constexpr gid_t kTeam = 2000;

// Exits with 3 after an IoError.
void save_as(uid_t user, gid_t other_group, const fs::path& path) {
  if (chdir(path.parent_path().c_str()) != 0 || setgroups(1, &other_group) != 0 ||
      setgid(user) != 0 || setuid(user) != 0) {
    std::_Exit(1);
  }
  try {
    save(path.filename(), 1);
  } catch (const IoError&) {
    std::_Exit(3);
  }
  std::_Exit(0);
}

TEST_F(FaultsDeathTest, ASaveByAnotherUserChangesNobodysRightToRead) {
  using ::testing::ExitedWithCode;
  fs::permissions(folder_, fs::perms::all);
  const fs::path path = file_with("file", "old");
  const auto give_to_team = [&](mode_t mode) {
    return chown(path.c_str(), kOwner, kTeam) == 0 && chmod(path.c_str(), mode) == 0;
  };
  const auto group_and_mode = [&] {
    struct stat status = {};
    stat(path.c_str(), &status);
    return std::vector<unsigned>{status.st_gid, status.st_mode & 07777};
  };
  if (!give_to_team(0660)) GTEST_SKIP() << "only root can act as other users";

  EXPECT_EXIT(save_as(kOwner, kTeam + 1, path), ExitedWithCode(3), "");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EXIT(save_as(kOwner + 1, kTeam, path), ExitedWithCode(0), "");
  EXPECT_THAT(group_and_mode(), ElementsAre(kTeam, 0660));
  ASSERT_TRUE(give_to_team(0664));
  EXPECT_EXIT(save_as(kOwner, kTeam + 1, path), ExitedWithCode(0), "");
  EXPECT_THAT(group_and_mode(), ElementsAre(kOwner, 0644));
}

TEST_F(FaultsTest, TheAccessListAndUserAttributesCarryOver) {
  const auto entry = [](int tag, int rights, uint32_t id = ~0u) {
    return little_endian(tag, 2) + little_endian(rights, 2) + little_endian(id, 4);
  };
  // Linux's form of `user::rw- user:<this one>:r-- group::--- mask::r-- other::---`.
  const std::string list = little_endian(2, 4) + entry(1, 6) + entry(2, 4, getuid()) + entry(4, 0) +
                           entry(16, 4) + entry(32, 0);
  const std::pair<const char*, std::string> attributes[] = {{"system.posix_acl_access", list},
                                                            {"user.origin", "survey"}};
  const fs::path path = file_with("file", "old");
  for (const auto& [name, value] : attributes) {
    if (setxattr(path.c_str(), name, value.data(), value.size(), 0) != 0) {
      GTEST_SKIP() << "the file system has no " << name;
    }
  }
  save(path, 1);
  for (const auto& [name, value] : attributes) {
    std::string found(value.size(), '\0');
    getxattr(path.c_str(), name, found.data(), found.size());
    EXPECT_EQ(found, value) << name;
  }
}

TEST_F(FaultsTest, EverySaveThroughADescriptorReachesItsFile) {
  const fs::path path = file_with("file", "old");
  const int descriptor = open(path.c_str(), O_WRONLY);
  for (const int value : {1, 2}) {
    save("/dev/fd/" + std::to_string(descriptor), value);
    EXPECT_EQ(load(path).item<int>(), value);
  }
  close(descriptor);
}

TEST_F(FaultsTest, TheModeCarriesOverAndAReadOnlyTargetIsRefused) {
  const fs::path path = file_with("file", "old");
  save(folder_ / "new", 1);
  EXPECT_EQ(fs::status(folder_ / "new").permissions(), fs::status(path).permissions());
  fs::permissions(path, fs::perms(0670));
  save(path, 1);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0670));
  fs::permissions(path, fs::perms(0444));
  EXPECT_THAT([&] { save(path, 2); }, throws("read-only"));
  EXPECT_EQ(load(path).item<int>(), 1);
}

TEST_F(FaultsTest, ASymlinkStaysAndItsTargetIsReplaced) {
  fs::create_symlink("target", folder_ / "inner");
  fs::create_symlink(folder_ / "inner", folder_ / "outer");
  for (const int value : {1, 2}) {
    save(folder_ / "outer", value);
    EXPECT_TRUE(fs::is_symlink(folder_ / "outer") && fs::is_symlink(folder_ / "inner"));
    EXPECT_EQ(load(folder_ / "target").item<int>(), value);
  }
  fs::create_symlink("loop", folder_ / "loop");
  EXPECT_THAT([&] { save(folder_ / "loop", 1); }, throws("symbolic links"));
}

TEST_F(FaultsTest, APipeCarriesTheSameBytesAndStaysAPipe) {
  const fs::path pipe = folder_ / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Array a = arange(100000);
  auto written = std::async(std::launch::async, [&] { savez(pipe, a); });
  EXPECT_TRUE(read_file(pipe) == npz_of({a}));
  written.get();
  written = std::async(std::launch::async, [&] { savez(pipe, a); });
  EXPECT_TRUE(npy_of(load_npz(pipe)["arr_0"]) == npy_of(a));
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(FaultsTest, ReplacingAFileLeavesItsReadersOnTheOldContents) {
  const fs::path path = folder_ / "file";
  save(path, arange(100000));
  const Array mapped = load(path, {.mmap = true});
  savez(path, {{"a", mapped(slice(-2, none))}});
  const Npz archive = load_npz(path);
  savez_compressed(path, archive);
  save(path, 0);
  EXPECT_EQ(mapped.item<int>(-1), 99999);
  EXPECT_THAT(archive["a"].to_vector<int>(), ElementsAre(99998, 99999));
}

TEST_F(FaultsTest, AnArchiveThatShrinksWhileOpenIsAnIoError) {
  // Over 8 MiB, from where threads share a read.
  const Array noise = arange(9 << 17, uint64) * uint64_t{0x9e3779b97f4a7c15};
  for (const bool compressed : {false, true}) {
    const fs::path path = file_with("a.npz", npz_of({{"x", noise}}, compressed));
    const Npz archive = load_npz(path);
    fs::resize_file(path, fs::file_size(path) - 1000);
    EXPECT_THAT([&] { archive["x"]; }, throws("the file shrank"));
  }
}

TEST(BorrowTest, MemoryIsReadThroughStridesAndReleasedOnce) {
  const int16_t values[] = {0, 1, 2, 3, 4, 5, 0};
  const auto* data = reinterpret_cast<const std::byte*>(values);
  int releases = 0;
  const auto release = [&] { ++releases; };
  {
    const Array flipped = detail::borrow_host(data + 4, {2, 3}, {3, -1}, int16, release);
    EXPECT_THAT(flipped.to_vector<int>(), ElementsAre(2, 1, 0, 5, 4, 3));
    EXPECT_EQ(releases, 0);
  }
  EXPECT_EQ(releases, 1);
  const Array unaligned = detail::borrow_host(data + 3, {2}, {-1}, int16, release);
  EXPECT_EQ(releases, 2);
  EXPECT_THAT(unaligned.to_vector<int>(), ElementsAre(512, 256));
  EXPECT_THROW(detail::borrow_host(data, {3}, {INT64_MAX}, int16, release), ValueError);
  EXPECT_EQ(releases, 3);
}

}  // namespace
}  // namespace weft::testing
