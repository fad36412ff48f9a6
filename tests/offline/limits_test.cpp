// Input past a limit is refused by the built command, within bounds on its memory and time.
#include <fmt/format.h>

#include <akin/model/error.hpp>

#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

std::string repeated(const std::string& piece, std::size_t times) {
  std::string text;
  text.reserve(piece.size() * times);
  while (times-- > 0) text += piece;
  return text;
}

void check_refused(const std::string& text, const std::string& cause,
                   const std::string& command = "show", int megabytes = 1500) {
  Scratch scratch;
  scratch.write("input", text);
  const Outcome outcome =
      run_in(scratch, fmt::format("ulimit -v {} && ulimit -t 30 && {} {} input", 1000 * megabytes,
                                  for_shell(AKIN_COMMAND), command));
  CHECK(outcome.exit_code == 2);
  CHECK_THAT(outcome.errors, Says("can't read 'input'") && Says(cause));
}

const char* const region_attribute =
    "__rec=node,id=12,attr=10,data=256,parent=3\n__rec=node,id=13,attr=8,data=region,parent=12\n";

}  // namespace

TEST_CASE("JSON past a limit is refused", "[limits]") {
  const std::string deep = R"({"labels": )" + repeated("[", 1'000'000);
  check_refused(deep, "more than 64 levels");
  check_refused(deep, "more than 64 levels", "agreement input");
  check_refused(repeated(R"({"a":)", 1'000'000), "more than 64 levels");
  check_refused(R"({"runs": [)" + repeated(R"({"inclusive_seconds": 1},)", 1'000'001),
                "more than 1000000 kernels");
  check_refused(R"({"runs": [)" + repeated(repeated("0,", 1000), 50'000),
                "more than 50000000 values");
  check_refused(R"({"note": "\")" + repeated("[", 100) + R"("})", "not an akin profile");
}

TEST_CASE("A Caliper file past a limit is refused", "[limits]") {
  check_refused("__rec=node,id=12,attr=8,data=a,parent=12\n", "line 1: node 12 is its own parent");
  check_refused("__rec=node,id=12,attr=8,data=a,parent=13\n",
                "node 13 is used before it is defined");
  check_refused("__rec=ctx" + repeated(",", 1'000'000) + "\n",
                "more than 100000 values in one line");

  std::string chain = region_attribute + std::string{"__rec=node,id=14,attr=13,data=r\n"};
  for (int id = 15; id < 1014; ++id)
    chain += fmt::format("__rec=node,id={},attr=13,data=r,parent={}\n", id, id - 1);
  check_refused(chain + "__rec=node,id=1014,attr=13,data=r,parent=1013\n", "1000 levels");
  // Each record puts 999 regions below a new one.
  for (int id = 2000; id < 3100; ++id)
    chain += fmt::format("__rec=node,id={0},attr=13,data={0}\n__rec=ctx,ref={0}=1012\n", id);
  check_refused(chain, "more than 1000000 regions");
}

TEST_CASE("A table past a limit is refused", "[limits]") {
  const std::string command = GENERATE("show", "portability");
  check_refused("name,x\n" + repeated("k,1\n", 1'000'001), "more than 1000000 rows", command);
  check_refused("name" + repeated(",x", 1000) + "\nk" + repeated(",1", 1000),
                "more than 1000 columns", command);
  check_refused("name" + repeated(",", 10'000'000), "more than 100000 values in one line", command);
}

TEST_CASE("A file that doesn't fit in memory is named", "[limits]") {
  check_refused("name,x\n" + repeated("k,1\n", 1'000'000), "there is not enough memory", "show",
                150);
}

TEST_CASE("A table is shown within ten times its size in memory", "[limits]") {
  std::string text = "kernel";
  for (int column = 0; column < 400; ++column) text += fmt::format(",c{}", column);
  const std::string values = repeated(",0.125", 400);
  for (int row = 0; row < 2600; ++row) text += fmt::format("\nk{}{}", row, values);
  Scratch scratch;
  scratch.write("input", text);
  const Outcome outcome = run_in(scratch, fmt::format("ulimit -d {} && {} show input",
                                                      text.size() / 100, for_shell(AKIN_COMMAND)));
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.output, Says("2600 kernels") && Says("too many values to print"));
}
