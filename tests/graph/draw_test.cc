#include "weft/graph/draw.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>

#include "weft/graph/inspect.h"

namespace weft::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using namespace std::string_literals;

std::string read(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

int count(const std::string& text, const std::string& part) {
  int found = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

Array example() {
  const Array v = variable({2, -3, 4}, "v");
  const Array c = constant({1, 2, 4}, "c");
  const Array s = named(v + c, "s");
  return named(s * s, "y");
}

TEST(ToDotTest, RunsLeftToRightWithAColorForEachKind) {
  EXPECT_EQ(to_dot(example()), R"dot(digraph weft {
  rankdir=LR;
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];
  n0 [label="v\n(3,) float32", fillcolor="lightblue"];
  n1 [label="c\n(3,) int32", fillcolor="orange"];
  n2 [label="s\nadd\n(3,) float32", fillcolor="#d5a6f9"];
  n0 -> n2;
  n1 -> n2;
  n3 [label="y\nmultiply\n(3,) float32", fillcolor="#d5a6f9"];
  n2 -> n3;
  n2 -> n3;
}
)dot");
}

class DrawTest : public ::testing::Test {
 protected:
  DrawTest() {
    fs::create_directories(folder_);
    use(graphviz());
  }
  ~DrawTest() override { fs::remove_all(folder_); }

  static fs::path graphviz() { return fs::absolute(std::getenv("GRAPHVIZ_UNDER_TEST")); }
  static void use(const fs::path& program) { setenv("WEFT_DOT", program.c_str(), 1); }

  void use_script(const std::string& commands) const {
    const fs::path script = folder_ / "script";
    std::ofstream(script) << "#!/bin/sh\n" << commands << '\n';
    fs::permissions(script, fs::perms::owner_all);
    use(script);
  }

  std::string draw(const Array& y, const std::string& name = "graph.svg") const {
    draw_graph(y, folder_ / name);
    return read(folder_ / name);
  }

  const fs::path folder_ = fs::path(::testing::TempDir()) / "drawings";
};

TEST_F(DrawTest, TheSuffixChoosesSvgOrPng) {
  const std::string svg = draw(example());
  EXPECT_EQ(count(svg, "class=\"node\""), 4);
  EXPECT_EQ(count(svg, "class=\"edge\""), 4);
  EXPECT_THAT(svg, AllOf(HasSubstr("fill=\"lightblue\""), HasSubstr("fill=\"orange\""),
                         HasSubstr("fill=\"#d5a6f9\""), HasSubstr(">(3,) int32<")));
  EXPECT_THAT(draw(example(), "graph.png"), StartsWith("\x89PNG\r\n"));
  EXPECT_THROW(draw(example(), "graph.pdf"), ValueError);
}

TEST_F(DrawTest, AnyNameIsShownAsTextAndAddsNoNode) {
  const std::pair<std::string, std::string> names_and_xml[] = {
      {R"(a"]; x [label="b)", "a&quot;]; x [label=&quot;b"},
      {R"(\N\G\n\)", R"(\N\G\n\)"},
      {"&lt; &#65; & <b>", "&amp;lt; &amp;#65; &amp; &lt;b&gt;"},
      {"{a|b} μ 😀", "{a|b} μ 😀"},
      {"a\0\n\x1b\x7f!"s, "a����!"},
      {"\xff \xc0\x80 \xed\xa0\x80 \xef\xbf\xbf \xe2\x82", "� �� ��� � ��"},
      {std::string(100'000, 'x'), std::string(100, 'x') + "…"},
  };
  for (const auto& [name, xml] : names_and_xml) {
    const std::string svg = draw(variable(1, name));
    EXPECT_THAT(svg, HasSubstr(">" + xml + "</text>"));
    EXPECT_EQ(count(svg, "class=\"node\""), 1) << xml;
  }
}

TEST_F(DrawTest, APathIsUsedAsGiven) {
  EXPECT_THAT(draw(example(), "-o $HOME; 'a b'.svg"), HasSubstr("<svg"));
  EXPECT_THROW(draw(example(), "a\0.svg"s), ValueError);
  EXPECT_THAT([&] { draw(example(), "absent/graph.svg"); },
              ThrowsMessage<IoError>(HasSubstr("absent/graph.svg")));
}

TEST_F(DrawTest, ReplacesTheFileBehindALinkAndKeepsItsMode) {
  std::ofstream(folder_ / "real.svg") << "earlier";
  fs::permissions(folder_ / "real.svg", fs::perms::owner_all);
  fs::create_symlink("real.svg", folder_ / "graph.svg");
  draw(example());
  EXPECT_THAT(read(folder_ / "real.svg"), HasSubstr("<svg"));
  EXPECT_EQ(fs::status(folder_ / "real.svg").permissions(), fs::perms::owner_all);
}

TEST_F(DrawTest, GraphvizIsFoundOnThePathOrElseTheErrorSaysWhatToInstall) {
  const std::string path = std::getenv("PATH");
  unsetenv("WEFT_DOT");
  setenv("PATH", graphviz().parent_path().c_str(), 1);
  EXPECT_THAT(draw(example()), HasSubstr("<svg"));
  setenv("PATH", folder_.c_str(), 1);
  EXPECT_THAT([&] { draw(example()); }, ThrowsMessage<IoError>(HasSubstr("install Graphviz")));
  setenv("PATH", path.c_str(), 1);
}

TEST_F(DrawTest, AFailureLeavesAnEarlierFileWholeAndNothingElse) {
  const std::string earlier = draw(example());
  use_script("echo half; echo out of ink >&2; exit 1");
  EXPECT_THAT([&] { draw(example()); }, ThrowsMessage<IoError>(HasSubstr("out of ink")));
  use_script("exit 0");
  EXPECT_THAT([&] { draw(example()); }, ThrowsMessage<IoError>(HasSubstr("drew nothing")));
  EXPECT_EQ(read(folder_ / "graph.svg"), earlier);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
}

TEST_F(DrawTest, OverTenThousandNodesAreLeftToToDot) {
  Array y = variable(1);
  for (int i = 1; i < 10'000; ++i) y = -y;
  use_script("cat");
  EXPECT_EQ(draw(y), to_dot(y));
  EXPECT_THAT([&] { draw(-y); },
              ThrowsMessage<ValueError>(AllOf(HasSubstr("10001"), HasSubstr("to_dot"))));
  EXPECT_EQ(count(to_dot(-y), "label="), 10'001);
}

}  // namespace
}  // namespace weft::testing
