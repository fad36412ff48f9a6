// Every later akin must open the files in tests/formats, whole. Never change one of them.
#include <akin/analysis/similarity.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/features.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

TEST_CASE("A profile of format 1 means what it meant", "[file]") {
  const akin::Profile both = akin::load(AKIN_TESTS "/formats/version1.akin.json");
  const akin::Profile serial = both.where({{"variant", "serial"}});
  const akin::Kernel& triad = serial["triad"];
  CHECK(triad.calls == 400);
  CHECK(triad.seconds == Approx(0.639222));
  CHECK(triad.parents == std::vector<std::string>{"step"});
  CHECK(triad.counts().at("perf.task-clock") == Approx(395468470));
  const auto features = akin::features(triad);
  CHECK(features.at("roofline.intensity") == Approx(2.0 / 24));
  CHECK(features.at("roofline.bandwidth_share") == Approx(0.599).margin(0.001));
  CHECK(features.at("sampled.loads") == Approx(0.4).margin(0.001));

  const akin::Profile parallel = both.where({{"variant", "mpi"}});
  CHECK(parallel["triad"].calls == 2400);
  CHECK(parallel.warnings().at(0).code == "missing_ranks");
  CHECK(parallel.runs().at(0).ranks->unlike.at(0).rank == 2);
  CHECK(akin::similarity(triad, parallel["triad"]) > 0.9);
  CHECK(akin::similarity(triad, parallel["sort \"gr\u00f6\u00dfe\""]) < 0.5);
}

TEST_CASE("A profile of format 1 loses nothing when it is saved again", "[file]") {
  const std::string path = AKIN_TESTS "/formats/version1.akin.json";
  const akin::Profile profile = akin::load(path);
  const Scratch scratch;
  akin::save(profile, scratch.path("saved"));
  const nlohmann::json saved = nlohmann::json::parse(scratch.read("saved")).flatten();
  const nlohmann::json original = nlohmann::json::parse(text_of(path)).flatten();
  for (const auto& entry : original.items()) {
    if (entry.key() == "/version") continue;
    CAPTURE(entry.key());
    REQUIRE(saved.contains(entry.key()));
    CHECK(saved.at(entry.key()) == entry.value());
  }
}
