// Tests the feed that samples an unmodified program through the preloaded library.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <filesystem>
#include <optional>
#include <thread>

#include <akin/detail/sampler/program/signal_feed.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace signal_feed_test {

using namespace std::chrono_literals;
using namespace akin::detail;
using namespace akin::detail::sampler;
using Words = std::vector<std::string>;

const std::string host = AKIN_UNMODIFIED_HOST;

/// What was heard of one process, up to its end or `exec`.
struct Image {
  pid_t process = 0;
  std::map<pid_t, int> samples_of_thread;
  /// The file of each sample's code, without repeats.
  Words files;
  std::vector<std::pair<Span, std::string>> mappings;
  bool has_stack = false;
  bool has_ended = false;

  [[nodiscard]] bool ran(const std::string& file) const {
    return std::count(files.begin(), files.end(), std::filesystem::canonical(file)) > 0;
  }
};

class Counter final : public FeedListener {
 public:
  void on_sample(pid_t process, pid_t thread, const Sample& sample) override {
    Image& image = image_of(process);
    ++image.samples_of_thread[thread];
    image.has_stack = image.has_stack || sample.stack_size > 0;
    std::string file;
    for (const auto& [span, path] : image.mappings) {
      if (span.holds(sample.ip)) file = path;
    }
    if (image.files.empty() || image.files.back() != file) image.files.push_back(file);
  }
  void on_end(pid_t process) override { image_of(process).has_ended = true; }
  void on_fork(pid_t /*parent*/, pid_t /*child*/) override {}
  void on_mapping(pid_t process, const CodeMapping& code) override {
    image_of(process).mappings.emplace_back(code.span, code.path);
  }

  /// The threads that have more samples than a passing tick gives.
  [[nodiscard]] int busy_threads() const {
    int count = 0;
    for (const Image& image : images) {
      for (const auto& entry : image.samples_of_thread) count += entry.second >= 3 ? 1 : 0;
    }
    return count;
  }

  std::vector<Image> images;

 private:
  Image& image_of(pid_t process) {
    for (Image& image : images) {
      if (image.process == process && !image.has_ended) return image;
    }
    images.emplace_back().process = process;
    return images.back();
  }
};

/// A program that runs under a feed, or without one if that is null.
class Program {
 public:
  Program(SignalFeed* feed, Words words) : feed_{feed} {
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    std::map<std::string, std::string> variables;
    if (feed != nullptr) variables = feed->variables();
    const std::string output = scratch_.path("output");
    id = fork();
    if (id != 0) return;
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    dup2(open(output.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    execvp(argv[0], argv.data());
    _exit(127);
  }

  /// Reads the feed until the program ends or stops.
  Program& follow() {
    for (bool is_running = true; is_running; std::this_thread::sleep_for(5ms)) {
      is_running = waitpid(id, &status, WNOHANG | WUNTRACED) == 0;
      if (feed_ != nullptr) feed_->read(heard);
    }
    return *this;
  }

  /// Reads nothing until the program ends or stops.
  void wait() { waitpid(id, &status, WUNTRACED); }

  [[nodiscard]] std::string output() const { return scratch_.read("output"); }

  pid_t id = 0;
  int status = -1;
  Counter heard;

 private:
  SignalFeed* feed_;
  Scratch scratch_;
};

/// Checks that the program does the same with the feed as without, and returns what was heard.
Counter run_unharmed(const Words& words) {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program plain{nullptr, words};
  Program sampled{&feed, words};
  CHECK(sampled.follow().status == 0);
  CHECK(plain.follow().status == 0);
  CHECK(sampled.output() == plain.output());
  CHECK(feed.refusals().empty());
  return sampled.heard;
}

/// Sets or unsets a variable while it lives.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_{name} {
    if (has_environment(name)) before_ = environment(name);
    set(value);
  }
  ~Variable() { set(before_ ? before_->c_str() : nullptr); }

 private:
  void set(const char* value) const {
    value != nullptr ? setenv(name_, value, 1) : unsetenv(name_);
  }

  const char* name_;
  std::optional<std::string> before_;
};

/// Returns a feed whose file has room for only a few rings.
std::unique_ptr<SignalFeed> feed_with_slots(std::size_t slots) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const std::unique_ptr<rlimit, void (*)(rlimit*)> restore{
      &before, [](rlimit* limit) { setrlimit(RLIMIT_FSIZE, limit); }};
  const rlimit small{SharedTable::ring_offset(slots), before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  return std::make_unique<SignalFeed>(AKIN_PRELOAD, 1ms);
}

TEST_CASE("The signal feed says why it can't work", "[signal_feed]") {
  Scratch scratch;
  CHECK_THROWS_WITH(SignalFeed(scratch.path("none.so"), 1ms), Says("none.so") && Says("install"));
  for (const char* name : {"a b.so", "a:b.so", "$LIB.so"})
    CHECK_THROWS_WITH(SignalFeed(scratch.write(name, ""), 1ms), Says("another folder"));
  CHECK_THROWS_WITH(feed_with_slots(0), Says("ulimit -f"));
  CHECK(SignalFeed(AKIN_PRELOAD, 1ns).period() == tick_length());
  CHECK(SignalFeed(AKIN_PRELOAD, 2s).period() == 2s);
}

TEST_CASE("The preloaded library needs only libc", "[signal_feed]") {
  const Outcome libraries = run_in(Scratch{}, "ldd " + for_shell(AKIN_PRELOAD));
  CHECK_THAT(libraries.output,
             Says("libc.so") && !Says("++") && !Says("san.so") && !Says("libgcc"));
}

TEST_CASE("Each thread and forked child is sampled under its own ids", "[signal_feed]") {
  const Counter heard = run_unharmed({host, "fork"});
  REQUIRE(heard.images.size() == 2);
  CHECK(heard.images[0].samples_of_thread.size() + heard.images[1].samples_of_thread.size() == 3);
  CHECK(heard.busy_threads() == 3);
  for (const Image& image : heard.images) {
    CHECK(image.samples_of_thread.count(image.process) == 1);
    CHECK((image.has_stack && image.has_ended));
  }
}

TEST_CASE("Samples outlive their program, however it ends", "[signal_feed]") {
  const std::string way = GENERATE("spin", "_exit", "kill");
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, way}};
  program.wait();
  CHECK(program.status == (way == "kill" ? SIGKILL : way == "_exit" ? 7 << 8 : 0));
  feed.read(program.heard);
  feed.read(program.heard);
  REQUIRE(program.heard.images.size() == 1);
  CHECK(program.heard.busy_threads() == 1);
  CHECK(program.heard.images[0].has_ended);
  if (way != "kill") CHECK(program.heard.images[0].ran(host));
}

TEST_CASE("An exec ends a process's samples before the next program's begin", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, "exec", host, "spin"}};
  program.wait();
  feed.read(program.heard);
  REQUIRE(program.heard.images.size() == 2);
  CHECK(program.heard.busy_threads() == 2);
  for (const Image& image : program.heard.images)
    CHECK((image.process == program.id && image.has_ended && image.ran(host)));
}

TEST_CASE("An exec of a program that isn't sampled is an end too", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, "exec", "/lib64/ld-linux-x86-64.so.2", host, "plugins"}};
  program.follow();
  kill(program.id, SIGKILL);
  REQUIRE(program.heard.images.size() == 1);
  CHECK(program.heard.images[0].has_ended);
  CHECK(WIFSTOPPED(program.status));
  program.wait();
}

TEST_CASE("A sampled program has the user's environment and descriptors", "[signal_feed]") {
  const char* list = GENERATE(static_cast<const char*>(nullptr), "", "libm.so.6", ":libm.so.6 ");
  const Variable preload{"LD_PRELOAD", list};
  const Variable options{"ASAN_OPTIONS", list};
  const Variable last{"AFTER_THOSE", "1"};
  CHECK(run_unharmed({host, "state"}).busy_threads() == 1);
  CHECK(run_unharmed({host, "child", "execv"}).busy_threads() == 1);
  CHECK(run_unharmed({host, "child", "system"}).busy_threads() == 1);
}

TEST_CASE("A child is sampled and unchanged, however it is started", "[signal_feed]") {
  const std::string way = GENERATE("execve", "execvp", "execvpe", "execl", "execle", "execlp",
                                   "fexecve", "posix_spawn", "posix_spawnp", "popen", "vfork");
  CAPTURE(way);
  CHECK(run_unharmed({host, "child", way}).busy_threads() == 1);
}

TEST_CASE("Scripts and an emptied environment pass sampling on", "[signal_feed]") {
  Scratch scratch;
  const std::string script =
      scratch.write("script", "#! /bin/sh -e\n" + for_shell(host) + " state");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  CHECK(SignalFeed::can_sample(script));
  CHECK(run_unharmed({"env", "-i", script}).busy_threads() == 1);
  CHECK(run_unharmed({"bash", "-c", "(\"$0\" state); :", host}).busy_threads() == 1);
}

TEST_CASE("A line of a process's maps gives its code", "[signal_feed]") {
  const CodeMapping code =
      CodeMapping::parse("1000-2f00 r-xp 00001a00 fe:00 42    /my app").value();
  CHECK(code.span.begin == 0x1000);
  CHECK(code.span.end == 0x2f00);
  CHECK(code.offset == 0x1a00);
  CHECK(code.inode == 42);
  CHECK(code.path == "/my app");
  CHECK(CodeMapping::parse("1000-2000 rwxp 00000000 00:00 0 ").value().path.empty());
  CHECK_FALSE(CodeMapping::parse("1000-2000 rw-p 00000000 fe:00 42 /x"));
  CHECK_FALSE(CodeMapping::parse("1000-2"));
}

TEST_CASE("A static or setuid child doesn't get the variables", "[signal_feed]") {
  const Scratch scratch;
  const std::string setuid = scratch.path("setuid");
  std::filesystem::copy_file(host, setuid);
  std::filesystem::permissions(setuid,
                               std::filesystem::perms::owner_all | std::filesystem::perms::set_uid);
  CHECK(SignalFeed::can_sample("env"));
  for (const std::string& program : Words{AKIN_UNMODIFIED_STATIC_HOST, setuid}) {
    CHECK_FALSE(SignalFeed::can_sample(program));
    CHECK(run_unharmed({"env", program, "state"}).busy_threads() == 0);
  }
}

TEST_CASE("Samples don't disturb a program's fibers, signals or sleep", "[signal_feed]") {
  CHECK(run_unharmed({host, "fiber"}).busy_threads() == 2);
  CHECK(run_unharmed({host, "hand-made-fiber"}).busy_threads() == 1);
  CHECK(run_unharmed({host, "withdrawn"}).busy_threads() == 2);
  CHECK(run_unharmed({host, "sleep"}).busy_threads() == 1);
}

TEST_CASE("A thread keeps the start routine by which OpenMP's workers are known", "[signal_feed]") {
  CHECK(run_unharmed({host, "start-routine"}).busy_threads() == 1);
}

TEST_CASE("A program that sets up a sandbox is sampled until then", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, "sandbox"}};
  CHECK(program.follow().status == 0);
  CHECK(program.heard.busy_threads() == 1);
  CHECK_THAT(feed.refusals().at(0), Catch::Contains("sandbox"));
}

TEST_CASE("A thread isn't sampled while its signal stack is too small", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, "small-signal-stack"}};
  CHECK(program.follow().status == 0);
  CHECK(program.heard.busy_threads() == 1);
  CHECK(feed.refusals() == Words{small_signal_stack});
}

TEST_CASE("Signal stacks leave a limited address space to the program", "[signal_feed]") {
  const std::string print_size = "ulimit -v 1000000; exec cat /proc/self/statm";
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program plain{nullptr, {"sh", "-c", print_size}};
  Program sampled{&feed, {"sh", "-c", print_size}};
  const long pages = std::stol(sampled.follow().output()) - std::stol(plain.follow().output());
  CHECK((pages > 0 && pages < 512));
}

TEST_CASE("The rings of threads and processes that have ended are reused", "[signal_feed]") {
  CHECK(run_unharmed({host, "short-threads"}).busy_threads() >= 1);
  const auto feed = feed_with_slots(8);
  Program program{feed.get(), {host, "short-processes", "300"}};
  CHECK(program.follow().status == 0);
  CHECK(program.heard.images.size() > 8);
  CHECK(program.heard.busy_threads() == 3);
}

TEST_CASE("A full table only loses samples", "[signal_feed]") {
  const auto feed = feed_with_slots(1);
  Program program{feed.get(), {host, "fork"}};
  CHECK(program.follow().status == 0);
  CHECK(program.heard.busy_threads() == 1);
  REQUIRE(feed->refusals().size() == 1);
  CHECK_THAT(feed->refusals()[0], Says("no buffer"));
}

TEST_CASE("An unloaded library is reported, and so is one that takes its place", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {host, "plugins", AKIN_FIRST_PLUGIN, AKIN_SECOND_PLUGIN}};
  program.wait();
  feed.read(program.heard);
  kill(program.id, SIGKILL);
  program.wait();
  REQUIRE(program.heard.images.size() == 1);
  CHECK(program.heard.images[0].ran(AKIN_FIRST_PLUGIN));
  CHECK(program.heard.images[0].ran(AKIN_SECOND_PLUGIN));
}

TEST_CASE("A program's own signal source and setuid work beside the feed", "[signal_feed]") {
  SignalFeed feed{AKIN_PRELOAD, 1ms};
  Program program{&feed, {"timeout", "-s", "KILL", "60", AKIN_SAMPLING_HOST}};
  CHECK(program.follow().status == 0);
  CHECK(program.output() == "sampled\n");
  CHECK(program.heard.busy_threads() == 1);
}

TEST_CASE("A program's timers stop when the feed is destroyed", "[signal_feed]") {
  auto feed = std::make_unique<SignalFeed>(AKIN_PRELOAD, 1ms);
  Program program{feed.get(), {host, "outlive"}};
  program.wait();
  feed.reset();
  kill(program.id, SIGCONT);
  program.wait();
  CHECK(program.status == 0);
  CHECK(program.output().empty());
}

TEST_CASE("A program's timers stop when its reader is killed", "[signal_feed]") {
  prctl(PR_SET_CHILD_SUBREAPER, 1L);
  Scratch scratch;
  const pid_t reader = fork();
  if (reader == 0) {
    setenv("TMPDIR", scratch.path("").c_str(), 1);
    SignalFeed feed{AKIN_PRELOAD, 1ms};
    Program program{&feed, {host, "outlive"}};
    program.wait();
    scratch.write("id", std::to_string(program.id));
    raise(SIGKILL);
  }
  waitpid(reader, nullptr, 0);
  const pid_t program = std::stoi(scratch.read("id"));
  kill(program, SIGCONT);
  int status = -1;
  waitpid(program, &status, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 0L);
  CHECK(status == 0);
}

}  // namespace signal_feed_test
