// What the environment says: switches, and the name of each rank's file.
#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/settings.hpp>

#include "support/catch.hpp"

namespace launching {

std::string path_with(const std::map<const char*, const char*>& variables, const char* pattern) {
  for (const auto& [name, value] : variables) setenv(name, value, 1);
  std::string path = akin::detail::output_path(pattern);
  for (const auto& variable : variables) unsetenv(variable.first);
  return path;
}

TEST_CASE("Ranks never share a file, and a process alone keeps its name", "[launcher]") {
  CHECK(path_with({{"PMI_RANK", "3"}}, "a.b/app.akin.json") == "a.b/app.3.akin.json");
  CHECK(path_with({{"PMIX_RANK", "3"}}, "a.b/.out") == "a.b/.out.3");
  CHECK(path_with({{"PMI_RANK", "3"}}, "app-%r.json") == "app-3.json");
  CHECK(path_with({{"PMI_RANK", "3"}}, "%p") == std::to_string(getpid()) + ".3");
  CHECK(path_with({{"PMI_RANK", "3"}}, "/dev/stdout") == "/dev/stdout");
  CHECK(path_with({{"SLURM_PROCID", "0"}, {"SLURM_STEP_NUM_TASKS", "2"}}, "out") == "out.0");
  CHECK(path_with({{"SLURM_PROCID", "0"}, {"PMI_RANK", "1"}}, "out") == "out.1");
  CHECK(path_with({{"SLURM_PROCID", "0"}, {"MV2_COMM_WORLD_RANK", "2"}}, "out") == "out.2");
  CHECK(path_with({{"MV2_COMM_WORLD_RANK", "0"}, {"MV2_COMM_WORLD_SIZE", "2"}}, "out") == "out.0");
  CHECK(path_with({{"SLURM_PROCID", "0"}}, "out") == "out");
  CHECK(path_with({{"PMI_RANK", "0"}, {"PMI_SIZE", "1"}}, "out") == "out");
}

TEST_CASE("A doubled percent sign is no field", "[launcher]") {
  CHECK(path_with({{"PMI_RANK", "3"}}, "10%%p/50%%r/out") == "10%p/50%r/out.3");
  CHECK(path_with({{"PMI_RANK", "3"}}, "%%%r") == "%3");
}

TEST_CASE("A switch takes the usual words, and any other leaves it as it is", "[launcher]") {
  const auto is_on = [](const char* value, bool by_default) {
    return akin::detail::parse_switch("AKIN_TEST_SWITCH", value, by_default);
  };
  for (const char* word : {"1", "ON", "true", " yes"}) CHECK(is_on(word, false));
  for (const char* word : {"0", "off", "False", "no"}) CHECK_FALSE(is_on(word, true));
  for (const char* word : {"", "perhaps"}) CHECK((is_on(word, true) && !is_on(word, false)));
}

}  // namespace launching
