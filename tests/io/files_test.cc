#include "weft/tests/io/files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <locale>
#include <map>
#include <thread>
#include <vector>

#include "weft/io/codec/sha256.h"
#include "weft/io/digest.h"
#include "weft/tests/support/data.h"
#include "weft/tests/support/long_form.h"
#include "weft/tests/support/matchers.h"

// Every hash here is of a file that NumPy 2.5 wrote.
namespace weft::testing {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using FilesTest = FolderTest;

std::string sha256(std::span<const std::byte> contents) {
  detail::io::Sha256 hash;
  hash.update(contents);
  return hash.finish();
}

std::string from_hex(std::string_view hex) {
  std::string result;
  for (size_t i = 0; i < hex.size(); i += 2) {
    result += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  }
  return result;
}

TEST_F(FilesTest, EveryKindOfOutputGetsNumpysBytes) {
  std::vector<Array> eleven(11);
  for (int i = 0; i < 11; ++i) eleven[i] = array({i}, int64);
  std::map<std::string, Array> many;
  for (int i = 0; i < 65536; ++i)
    many["k" + std::to_string(100000 + i).substr(1)] = zeros({}, uint8);
  const std::pair<Members, std::string> goldens[] = {
      {Members{{"x", arange(3, int32)}},
       "34158ab2ce0ede5cca377b294e725ba5f36ff0e5a3d947d7ea9251b4b0ca7728"},
      {Members(), "8739c76e681f900923b900c9df0ef75cf421d39cabb54650c4b9ad19b6a76d85"},
      {Members{{"s", array(1.5, float64)}},
       "2ffe518c7c26bdce3c73186d7de5a02450ec7600f6e79f9f153de8c7247c0997"},
      {Members{{"e", zeros({0, 3}, float32)}},
       "f02373500730afcd50cbd85ae52a0e15408ff50281b43f9c971a2955ff6e6f34"},
      {Members{{"é", array({2}, uint8)}, {"z", array({1}, uint8)}},
       "647bde5bb929ad83b1af003a645ea12e9d745a9266e94b88810df6f570f48f24"},
      {Members{{"b", array({{1, 0}, {0, 1}}, float64).T()}, {"a", arange(4, int64)}},
       "8100b2068c867208664d483da33a271b4c31e2f77437e340b149de8a5d9f1ddd"},
      {Members{{"a-b", array({1, 2}, float64).view("complex128")},
               {"a", arange(6, float32).reshape({2, 3})},
               {"B", array({true, false})}},
       "0d29207d60d9e1496ffdd6a87fdd9ea50bc91f55dde12b0c830c41aa65a93a22"},
      {eleven, "07dca220abf9347f50915318a4eb3812462627e4ee7bf2ff48eec13665b13e2c"},
      {many, "85350f88d16039c8ef20ba0446b3d1d917c37ce05f791433e11b6c701e2cd3ee"},
  };
  for (const auto& [members, hash] : goldens) {
    std::vector<std::byte> vector(3);
    savez(vector, members);
    savez(folder_ / "file", members);
    EXPECT_EQ(sha256(vector), hash);
    EXPECT_EQ(sha256(bytes(read_file(folder_ / "file"))), hash);
    EXPECT_EQ(sha256(bytes(npz_of(members))), hash);
    EXPECT_EQ(digest(load_npz(vector)), hash);
  }
}

TEST_F(FilesTest, AllArgumentFormsNameTheSameMembers) {
  const Array a = arange(3);
  const Array b = ones({2, 2});
  const std::string expected = digest({{"arr_0", a}, {"arr_1", b}});
  EXPECT_EQ(digest(a, b), expected);
  EXPECT_EQ(digest({a, b}), expected);
  EXPECT_EQ(digest(std::vector{a, b}), expected);
  EXPECT_EQ(digest(Named{{"arr_1", b}, {"arr_0", a}}), expected);
  EXPECT_EQ(digest(std::vector<double>{1, 2}), digest({{"arr_0", array({1, 2}, float64)}}));
  EXPECT_EQ(digest({}), digest());

  const std::string path = folder_ / "file";
  savez(path.c_str(), a, b);
  EXPECT_EQ(digest(load_npz(path)), expected);
  savez_compressed(path, a, b);
  std::ifstream stream(path);
  EXPECT_EQ(digest(load_npz(stream)), expected);
}

TEST_F(FilesTest, LargeMembersKeepTheirSizesAndOffsets) {
  const bool full = runs_long_form();
  const int64_t size = (int64_t{1} << (full ? 32 : 24)) + 16;
  {
    Array big = zeros(size, uint8);
    big.at(-1) = 7;
    savez(folder_ / "file", {{"big", big}, {"tail", arange(3, int64)}});
  }
  const Npz file = load_npz(folder_ / "file");
  EXPECT_THAT(file["tail"], IsArray(arange(3, int64)));
  EXPECT_EQ(digest(file), full
                              ? "24aba5f987a10b1492b61e46d7389d2929205a76fade08c5edbca6eaad166fce"
                              : "4871a84ee8b1bbfc5fc57e68aed6e1a4f79993d88e55d59478d76fc98981aace");
  EXPECT_EQ(std::filesystem::file_size(folder_ / "file"), full ? 4294967944 : 16777756);
}

TEST_F(FilesTest, ACompressedMemberWithZip64SizesLoads) {
  const std::string file = from_hex(
      "504b03042d00000008000000210035fc6563ffffffffffffffff05001400772e6e70790100100094000000000000"
      "0051000000000000009bec17ea1b10c9c850c650ad9e925a9c5ca46ea5a06e9369a2aea3a09e965f54529498179f"
      "5f94920a12774bcc294e058a17672416a402f91aa63a9a3a0ab50a14002e06206004622620660662162006005"
      "04b01022d032d00000008000000210035fc65635100000094000000050000000000000000000000800100000000"
      "772e6e7079504b0506000000000100010033000000880000000000");
  EXPECT_THAT(load_npz(bytes(file))["w"], IsArray(arange(5, int32)));
}

TEST_F(FilesTest, EveryDialectOfNpyLoadsFromEveryKindOfInput) {
  const std::string shorts = from_hex("0300fcff0500");
  const Array three = array({3, -4, 5}, int16);
  const std::pair<std::string, Array> cases[] = {
      {npy_file(header("'>i4'", "(3,)"), from_hex("0000000100000100fffffffe")),
       array({1, 256, -2}, int32)},
      {npy_file(header("'>f8'", "(2,)"), from_hex("3ff8000000000000c002000000000000")),
       array({1.5, -2.25}, float64)},
      {npy_file(header("'>i2'", "(3,)") + " ", from_hex("0003fffc0005")), three},
      {npy_file("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3)}", "\0\3\1\4\2\5"s),
       arange(6, uint8).reshape({2, 3})},
      {npy_file(header("'<i2'", "(3,)"), shorts, 2), three},
      {npy_file(header("'<i2'", "(3,)"), shorts, 3), three},
      {npy_file(header("'=i2'", "(3,)") + std::string(100000, ' '), shorts, 2), three},
      {npy_file(header("u'<i2'", "(3L, 1L)"), shorts), three.reshape({3, 1})},
      {npy_file(header(R"('\x3c\u0069\62')", "((3),)"), shorts), three},
      {npy_file("{\"shape\":(3 , ) ,\n\t\"fortran_order\":False,\"descr\" : \"i2\" , }\n", shorts),
       three},
      {npy_file(header("'|b1'", "(4,)"), "\0\1\2\xff"s), array({false, true, true, true})},
      {npy_file(header("'<f2'", "(2, 0)"), ""), zeros({2, 0}, float16)},
  };
  for (const auto& [file, expected] : cases) {
    SCOPED_TRACE(file.substr(10, 80));
    std::istringstream stream(file);
    const auto path = file_with("file", file);
    for (const Array& loaded :
         {load(bytes(file)), load(stream), load(path), load(path, {.mmap = true})}) {
      EXPECT_EQ(npy_of(loaded), npy_of(expected));
    }
    EXPECT_EQ(read_file(path), file);
  }
}

TEST_F(FilesTest, AZeroDimensionalArraySurvivesByteForByte) {
  std::string text = "{'descr': '<f8', 'fortran_order': False, 'shape': (), }";
  text.resize(117, ' ');
  const std::string file = npy_file(text + "\n", from_hex("0000000000000440"));
  EXPECT_THAT(load(bytes(file)), IsArray(array(2.5, float64)));
  EXPECT_EQ(npy_of(load(bytes(file))), file);
}

TEST_F(FilesTest, ASequenceIsOneFileAfterAnother) {
  const Array a = array({{1, 2}, {3, 4}}, float32);
  const Array b = array({5, 6}, int64);
  std::vector<std::byte> file;
  save_sequence(file, {a, b});
  EXPECT_EQ(sha256(file), "b70b3cd45053397a67310f6e5a031a9a5025fcdc7b5351aafc759c82c40fa270");
  EXPECT_THAT(load_sequence(file), ElementsAre(IsArray(a), IsArray(b)));
  EXPECT_THAT(load_sequence(bytes("")), ElementsAre());
  EXPECT_THROW(load_sequence(std::span(file).first(file.size() - 1)), IoError);

  std::istringstream stream(npy_of(array({true})) + npy_of(b) + npy_of(a));
  stream.exceptions(std::ios::failbit);
  load(stream);
  EXPECT_THAT(load_sequence(stream), ElementsAre(IsArray(b), IsArray(a)));
}

TEST_F(FilesTest, AStoredSaveOrLoadNeedsLittleBeyondItsArrays) {
  constexpr int64_t kSlack = 16'000'000;
  const Array base = arange(6 << 20, int32).reshape({3, 2 << 20});
  for (const Array& view : {base, base.T(), base(slice(), slice(none, none, -1))}) {
    eval(view);
    reset_stats();
    const int64_t before = stats().live_bytes;
    savez(folder_ / "file", view);
    EXPECT_LT(stats().peak_bytes - before, kSlack);
    const Array loaded = load_npz(folder_ / "file")["arr_0"];
    EXPECT_LT(stats().peak_bytes - before, 4 * view.size() + kSlack);
    EXPECT_TRUE(std::ranges::equal(loaded.span<int32_t>(), view.to_vector<int32_t>()));
  }
}

TEST_F(FilesTest, AMappedArrayAllocatesNothingAndIsCopiedByAWrite) {
  save(folder_ / "file", arange(100000, int32));
  reset_stats();
  Array mapped = load(folder_ / "file", {.mmap = true});
  EXPECT_EQ(stats().allocated_bytes, 0);
  mapped.at(1) = -1;
  EXPECT_THAT(mapped(slice(3)), IsArray(array({0, -1, 2}, int32)));
  EXPECT_EQ(load(folder_ / "file").item<int>(1), 1);
}

TEST_F(FilesTest, ThreadsShareAnArchive) {
  const Array a = arange(300000, int32);
  for (const bool compressed : {false, true}) {
    const Npz file = load_npz(file_with("file", npz_of({{"../x", a}, {"keys", -a}}, compressed)));
    EXPECT_THAT(file.keys(), ElementsAre("../x", "keys"));
    EXPECT_TRUE(file.contains("keys") && !file.contains("x") && file.size() == 2);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] { EXPECT_EQ(digest(file), digest({{"../x", a}, {"keys", -a}})); });
    }
  }
}

TEST_F(FilesTest, EachOfManyMembersIsFoundByItsKey) {
  constexpr int kCount = 70'000;
  std::map<std::string, Array> many;
  for (int i = 0; i < kCount; ++i) many[std::to_string(i)] = array(i);
  const Npz file = load_npz(bytes(npz_of(many)));
  for (int i = 0; i < kCount; ++i) ASSERT_TRUE(file.contains(std::to_string(i))) << i;
  EXPECT_FALSE(file.contains(std::to_string(kCount)));
  EXPECT_EQ(file["69999"].item<int>(), 69'999);
}

TEST_F(FilesTest, ALocaleChangesNoByte) {
  struct Grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\1"; }
  };
  const std::vector<Array> arrays(11, zeros(1234));
  const std::string expected = npz_of(arrays);
  const std::locale previous = std::locale::global({std::locale::classic(), new Grouping});
  std::stringstream stream;
  savez(stream, arrays);
  const Array last = load_npz(stream)["arr_10"];
  std::locale::global(previous);
  EXPECT_TRUE(stream.str() == expected);
  EXPECT_THAT(last, IsArray(arrays[10]));
}

TEST_F(FilesTest, ARecordFileHoldsARowOfEachArrayInEachRecord) {
  const Array a = array({{1, 3}, {2, 4}}, float32).T();
  const Array b = array({5, 6}, int64);
  std::vector<std::byte> file;
  save_records(file, {{"b", b}, {"a", a}});
  EXPECT_EQ(sha256(file), "5b4c9e3443bc755536b6d2a93231f2e7cfc5da538d0f1e8c3a20e8e0bbdd13c5");
  EXPECT_EQ(digest(load_records(file)), digest({{"a", a}, {"b", b}}));
  EXPECT_THAT([&] { return load(file).field("c"); },
              ThrowsMessage<ValueError>(HasSubstr("[('a', '<f4', (2,)), ('b', '<i8')]")));
  EXPECT_THAT([&] { return load(file) * 2; }, ThrowsMessage<DTypeError>(HasSubstr("field(name)")));
}

TEST_F(FilesTest, RecordsOfAnySizeAreSavedInLittleMemory) {
  for (const int64_t rows : {3, 100'000}) {
    const Array wide = arange(6'000'000, int32).reshape({-1, rows}).T();
    const Array narrow = arange(rows, int32).astype(int8);
    eval(wide, narrow);
    reset_stats();
    const int64_t before = stats().live_bytes;
    save_records(folder_ / "file", {{"wide", wide}, {"narrow", narrow}});
    EXPECT_LT(stats().peak_bytes - before, 16'000'000);
    EXPECT_EQ(digest(load_records(folder_ / "file")), digest({{"wide", wide}, {"narrow", narrow}}));
    save(folder_ / "again", load(folder_ / "file"));
    EXPECT_TRUE(read_file(folder_ / "again") == read_file(folder_ / "file"));
  }
}

TEST_F(FilesTest, EveryDialectOfRecordsLoads) {
  const std::string file = npy_file(
      header(R"([(u'\xe9\n', '>u2', 2L), ('', '|V1'), ('', '|V2'), (("T", "it's"), '|b1', ())])",
             "()"),
      from_hex("00010100aabbcc07"));
  const Array record = load(bytes(file));
  EXPECT_EQ(record.dtype().name(),
            R"([('é\n', '<u2', (2,)), ('', '|V3'), (('T', "it's"), '|b1')])");
  EXPECT_THAT(record.field("é\n"), IsArray(array({1, 256}, uint16)));
  EXPECT_THAT(record.field("T"), IsArray(true));
  EXPECT_TRUE(npy_of(record).ends_with(from_hex("01000001aabbcc01")));
}

TEST(ManifestTest, FilesFromOtherWritersLoadAsNumpyReadsThem) {
  const auto manifest = data_file("npy/manifest.tsv");
  if (!manifest) GTEST_SKIP() << "needs WEFT_DATA";
  std::ifstream lines(*manifest);
  std::string line;
  std::getline(lines, line);
  int loaded = 0;
  while (std::getline(lines, line)) {
    SCOPED_TRACE(line);
    std::istringstream row(line);
    std::string cells[6];
    for (std::string& cell : cells) std::getline(row, cell, '\t');
    const std::string &member = cells[1], &descr = cells[2], &shape = cells[4], &hash = cells[5];
    const auto path = manifest->parent_path() / cells[0];
    const auto read = [&] { return member.empty() ? load(path) : load_npz(path)[member]; };
    if (hash == "refuse") {
      EXPECT_THAT(read, ThrowsMessage<IoError>(HasSubstr("object")));
    } else {
      const Array array = read();
      EXPECT_EQ(array.dtype().name(), descr[0] == '[' ? descr : DType(descr.substr(1)).name());
      EXPECT_EQ(detail::to_string(array.shape()), shape);
      EXPECT_EQ(sha256(detail::bytes_of(detail::contiguous(array))), hash);
      ++loaded;
    }
  }
  EXPECT_GT(loaded, 60);
}

}  // namespace
}  // namespace weft::testing
