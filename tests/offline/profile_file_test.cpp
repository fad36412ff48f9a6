// Tests saving and loading akin's own profile files, including damaged files and failed writes.
#include <fmt/format.h>

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <limits>

#include <akin/io/json_profile.hpp>
#include <akin/io/report_file.hpp>
#include <akin/model/features.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace made_up;
namespace fs = std::filesystem;

namespace {

const char* const least_file = R"({"format": "akin-profile", "version": 1, "runs": [{"kernels": [
  {"name": "triad", "calls": 10, "seconds": 2, "inclusive_seconds": 2, "batches": [
    {"calls": 10, "seconds": 2, "counts": {"topdown.slots": 100, "topdown.retiring": 25}}]}]}]})";

akin::Profile small_profile() { return profile_of({kernel_at("k", 0.5)}); }

/// Simulates a disk that fills up during a write.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit limit{bytes, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  rlimit old_limit_{};
  void (*old_handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

}  // namespace

TEST_CASE("A profile comes back from its file as it was", "[file]") {
  akin::Kernel kernel =
      kernel_of("größe<\"a\",\n b>", {batch_at(1.0 / 3, 0.1), batch_at(0.2, 0.7)});
  kernel.inclusive_seconds = 7.25;
  kernel.parents = {"main", "solve"};
  kernel.call_times = {1e-10, 3e-3, {{-53, 2}, {344, 18}}};
  akin::Run run = run_of({kernel}, {{"size", "1"}});
  run.origin = {"cpu", "cc 1", {{"sampler", false, "why"}}, {{"topdown", 1}}, {{"host", "h"}}};
  run.warnings = {{"code", "message"}};
  Scratch scratch;
  akin::save(akin::Profile{{run, run_of({timed_kernel("other")}, {{"size", "2"}})}},
             scratch.path("p.json"));

  const akin::Profile loaded = akin::load(scratch.path("p.json"));
  REQUIRE(loaded.runs().size() == 2);
  const akin::Run& back = loaded.runs()[0];
  CHECK(back.labels == run.labels);
  CHECK(back.origin.machine == "cpu");
  CHECK(back.origin.compiler == "cc 1");
  CHECK(back.origin.backends.at(0).name == "sampler");
  CHECK_FALSE(back.origin.backends.at(0).available);
  CHECK(back.origin.backends.at(0).reason == "why");
  CHECK(back.origin.set_versions == run.origin.set_versions);
  CHECK(back.origin.metadata == run.origin.metadata);
  CHECK(back.warnings.at(0).code == "code");
  CHECK(back.warnings.at(0).message == "message");

  const akin::Kernel same = loaded.where({{"size", "1"}})[kernel.name];
  CHECK(same.calls == 20);
  CHECK(same.seconds == 2);
  CHECK(same.inclusive_seconds == 7.25);
  CHECK(same.parents == kernel.parents);
  CHECK(same.call_times.shortest == 1e-10);
  CHECK(same.call_times.longest == 3e-3);
  CHECK(same.call_times.buckets == kernel.call_times.buckets);
  REQUIRE(same.batches.size() == 2);
  CHECK(same.batches[0].counts == kernel.batches[0].counts);

  akin::save(loaded, scratch.path("again.json"));
  CHECK(scratch.read("again.json") == scratch.read("p.json"));
}

TEST_CASE("What JSON can't hold doesn't spoil a file", "[file]") {
  akin::Kernel kernel = kernel_at("latin \xE9", 0.5);
  kernel.batches[0].counts["broken"] = std::numeric_limits<double>::infinity();
  const Scratch scratch;
  akin::save(profile_of({kernel}), scratch.path("p.json"));
  const akin::Counts counts = akin::load(scratch.path("p.json"))["latin \uFFFD"].counts();
  CHECK(counts.count("broken") == 0);
  CHECK(counts.at("topdown.retiring") == 500);
}

TEST_CASE("Format 1 is read however an editor saved it", "[file]") {
  const std::string clean = least_file;
  Scratch scratch;
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, replaced(clean, "\n", " \r\n"), "\n" + clean + "\n\n",
        replaced(clean, R"("name")", R"("note": [], "name")")}) {
    const akin::Kernel triad = akin::load(scratch.write("p.json", text))["triad"];
    CHECK(triad.seconds == 2);
    CHECK(akin::features(triad).at("topdown.retiring") == 0.25);
  }
}

TEST_CASE("A file that can't be read is named, with the cause", "[file]") {
  Scratch scratch;
  const auto refuses = [&](const std::string& text, const char* cause) {
    const std::string path = scratch.write("bad.json", text);
    CHECK_THROWS_WITH(akin::load(path), Says(path) && Says(cause));
    CHECK(scratch.read("bad.json") == text);
  };
  refuses("", "it is empty");
  refuses(" \n", "it is empty");
  refuses("kernel,time\na,1\n", "not an akin profile: it begins with 'kernel,time'");
  refuses(R"({"benchmarks": []})", "it is JSON, but not an akin profile");
  refuses({"\x1F\x8B\x08\0", 4}, "compressed");
  refuses("__rec=node,id=12\n", "akin::load_any");
  refuses(replaced(least_file, R"("version": 1)", R"("version": 2)"), "use a newer akin");
  refuses(replaced(least_file, "25", R"("25")"),
          ".runs[0].kernels[0].batches[0].counts.topdown.retiring must be a number");
  refuses(replaced(least_file, "25", "1e300"), "plausible size");
  refuses(replaced(least_file, "10,", "-10,"), ".calls must be zero or more");
  refuses(replaced(least_file, "name", "title"), ".kernels[0].name is missing");
  refuses(replaced(least_file, "25", std::string(100'000, '[') + std::string(100'000, ']')),
          "more than 64 levels");
  CHECK_THROWS_WITH(akin::load(scratch.path("absent")), Says("absent': No such file"));
  CHECK_THROWS_WITH(akin::load(scratch.path("")), Says("Is a directory"));
}

TEST_CASE("A profile that is cut anywhere is called truncated", "[file]") {
  const std::string whole = least_file;
  Scratch scratch;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    CHECK_THROWS_WITH(akin::load(scratch.write("cut.json", whole.substr(0, size))),
                      Says("cut.json': it is truncated"));
  }
}

TEST_CASE("A file over the size limit is refused unread", "[file]") {
  Scratch scratch;
  const std::string path = scratch.write("huge.json", least_file);
  fs::resize_file(path, (1U << 30) + 1);  // a hole, which would be called binary if it were read
  CHECK_THROWS_WITH(akin::load(path), Says("larger than 1 GiB"));
}

TEST_CASE("Saving replaces a file in one step, through a link, and keeps its mode", "[file]") {
  Scratch scratch;
  const std::string path = scratch.write("p.json", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, mode);
  fs::create_symlink("p.json", scratch.path("latest"));
  std::ifstream earlier_reader{path};

  akin::save(small_profile(), scratch.path("latest"));
  std::string seen;
  earlier_reader >> seen;
  CHECK(seen == "old");
  CHECK(akin::load(path).contains("k"));
  CHECK(fs::is_symlink(scratch.path("latest")));
  CHECK(fs::status(path).permissions() == mode);
  CHECK(scratch.file_count() == 2);
}

TEST_CASE("A save that fails half way leaves the old file and nothing else", "[file]") {
  Scratch scratch;
  const std::string path = scratch.write("p.json", "old");
  const auto save_to_a_full_disk = [&] {
    const FileSizeLimit limit{100};
    akin::save(small_profile(), path);
  };
  CHECK_THROWS_WITH(save_to_a_full_disk(), Says(path) && Says("File too large"));
  CHECK(scratch.read("p.json") == "old");
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("A process that is killed while it saves leaves the old profile whole", "[file]") {
  const Scratch scratch;
  const std::string path = scratch.path("p.json");
  akin::save(small_profile(), path);
  const std::string old = scratch.read("p.json");
  const rlim_t bytes_written = GENERATE(0U, 1U, 400U);
  const pid_t child = fork();
  if (child == 0) {
    const FileSizeLimit limit{bytes_written};
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    akin::save(profile_of({kernel_at("new", 0.1)}), path);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  CHECK(scratch.read("p.json") == old);
  CHECK(fs::file_size(scratch.path(fmt::format(".akin-{}-0.tmp", child))) == bytes_written);
}

TEST_CASE("A report's path can be checked first, which changes nothing", "[file]") {
  Scratch scratch;
  akin::check_writable(scratch.path("new"));
  CHECK(std::filesystem::is_empty(scratch.path("")));
  const std::string path = scratch.write("page", "old");
  akin::check_writable(path);
  CHECK(scratch.read("page") == "old");
  akin::save_report("new", path);
  CHECK(scratch.read("page") == "new");
  CHECK_THROWS_WITH(akin::check_writable(scratch.path("absent/page")), Says("can't write"));
  CHECK_THROWS_WITH(akin::save_report("", scratch.path("absent/page")), Says("can't write"));
}

TEST_CASE("An unwritable path is named, with the cause", "[file]") {
  Scratch scratch;
  fs::permissions(scratch.write("kept.json", "old"), fs::perms::owner_read);
  const auto refuses = [&](const char* name, const char* cause) {
    CHECK_THROWS_WITH(akin::save(small_profile(), scratch.path(name)),
                      Says("can't write '" + scratch.path(name)) && Says(cause));
  };
  refuses("kept.json", "read-only");
  refuses("kept.json/p.json", "Not a directory");
  refuses("absent/p.json", "No such file or directory");
  refuses("", "Is a directory");
  CHECK(scratch.read("kept.json") == "old");
  CHECK(scratch.file_count() == 1);
}
