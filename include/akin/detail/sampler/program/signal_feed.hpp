// Takes samples of another program with CPU-time timers, for machines that refuse perf. The timers
// are set by libakin-preload.so, which the program loads.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/sampler/program/feed.hpp>
#include <akin/detail/sampler/program/preloadable.hpp>
#include <akin/detail/sampler/program/program_path.hpp>
#include <akin/detail/sampler/program/shared_file.hpp>
#include <akin/detail/sampler/sources/thread_timer.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail::sampler {

/// Its destruction stops the program's timers.
class SignalFeed final : public Feed {
 public:
  /// Requires that the signal source is available. Throws an error that gives the cause and the
  /// remedy if the library can't be preloaded.
  SignalFeed(std::string preload_library, std::chrono::nanoseconds period)
      : library_{usable_library(std::move(preload_library))},
        period_{std::max(period, tick_length())},
        file_{period_} {}

  /// Whether the program that `execvp` finds for this name would load the library. A static, setuid
  /// or 32-bit program would not, and should not get the variables.
  [[nodiscard]] static bool can_sample(const std::string& program) {
    return is_preloadable(path_of_program(program).c_str(), own_loader());
  }

  /// Returns the variables to set in the child before its `exec`. They extend this process's own
  /// values, so they must not be set in this process.
  [[nodiscard]] std::map<std::string, std::string> variables() const {
    const auto with_item = [](const char* name, const std::string& item) {
      return std::pair{name, has_environment(name) ? item + ':' + environment(name) : item};
    };
    return {with_item(preload_variable, library_),
            with_item(asan_variable, asan_item),
            {shared_file_variable, file_.address()}};
  }

  [[nodiscard]] std::chrono::nanoseconds period() const override { return period_; }

  [[nodiscard]] std::chrono::nanoseconds time_to_fill() const override {
    return period_ * static_cast<long>(RingLayout::data_size / RingLayout::slot_size);
  }

  /// The variables do all that is needed.
  void attach(pid_t /*child*/) override {}

  void read(FeedListener& listener) override {
    // A member that is found absent has written all that it ever will, so presence comes first.
    // Newer members are left for the next call, lest they overtake the program that they replace.
    const std::set<Member> members = file_.members();
    std::set<Member> ended;
    std::map<pid_t, Member> latest;
    for (const Member member : members) {
      if (!file_.is_present(member)) ended.insert(member);
      const Member replaced = std::exchange(latest[process_of(member)], member);
      if (replaced != 0) ended.insert(replaced);
    }
    std::map<Member, SharedFile::Output> outputs = file_.take_output(members);
    for (const Member member : members) {
      pass_on(member, outputs[member], listener);
      if (ended.count(member) == 0) continue;
      file_.free_slots(member);
      maybe_unloaded_.erase(member);
      listener.on_end(process_of(member));
    }
  }

  /// Returns the reasons why some threads were not sampled, each with its remedy.
  [[nodiscard]] std::vector<std::string> refusals() const {
    std::vector<std::string> found;
    if (file_.has_occurred(Obstacle::ring))
      found.emplace_back("there was no buffer for its samples; run fewer threads, or allow perf");
    if (file_.has_occurred(Obstacle::stack)) found.emplace_back(no_signal_stack);
    if (file_.has_occurred(Obstacle::timer)) found.emplace_back(no_timer);
    if (file_.has_occurred(Obstacle::small_stack)) found.emplace_back(small_signal_stack);
    if (file_.has_occurred(Obstacle::sandbox))
      found.emplace_back(
          "its process set up a sandbox, which might kill it for a sample; allow perf");
    return found;
  }

 private:
  /// The code that a process had just before it unloaded a library.
  struct FormerCode {
    std::uint64_t sequence = 0;
    std::vector<Span> spans;
  };

  /// Returns the library's absolute path, since the program may change its folder.
  static std::string usable_library(std::string path) {
    if (!S_ISREG(status_of(path.c_str()).st_mode) || access(path.c_str(), R_OK) != 0)
      fail("can't read the library '{}'; install it with the command, or allow perf", path);
    path = std::filesystem::absolute(path);
    if (path.find_first_of(" :$") != std::string::npos) {
      fail(
          "the library '{}' can't be preloaded, since its path has a space, a colon or a dollar "
          "sign; install akin in another folder, or allow perf",
          path);
    }
    return path;
  }

  /// Reports the code in a text like /proc/PID/maps, and returns where it lies.
  static std::vector<Span> report_code(pid_t process, std::string_view maps,
                                       FeedListener& listener) {
    std::vector<Span> spans;
    while (!maps.empty()) {
      const std::optional<CodeMapping> code = CodeMapping::parse(take_line(maps));
      if (!code) continue;
      listener.on_mapping(process, *code);
      spans.push_back(code->span);
    }
    return spans;
  }

  /// Passes on each sample after the mappings that describe it.
  void pass_on(Member member, const SharedFile::Output& output, FeedListener& listener) {
    const pid_t process = process_of(member);
    FormerCode& former = maybe_unloaded_[member];
    auto record = output.records.begin();
    const auto pass_on_before = [&](std::uint64_t end) {
      for (; record != output.records.end() && record->sequence < end; ++record) {
        if (record->sequence > former.sequence) renew(process, record->sample.ip, former, listener);
        listener.on_sample(process, record->thread, record->sample);
      }
    };
    for (const auto& [sequence, maps] : output.maps) {
      former = {sequence, report_code(process, maps, listener)};
      pass_on_before(sequence);
    }
    pass_on_before(~std::uint64_t{0});
  }

  /// Reports the present mappings if `ip` lies where another library may have been before.
  static void renew(pid_t process, Address ip, FormerCode& former, FeedListener& listener) {
    const auto holds_ip = [&](Span span) { return span.holds(ip); };
    if (std::none_of(former.spans.begin(), former.spans.end(), holds_ip)) return;
    const std::string path = "/proc/" + std::to_string(process) + "/maps";
    const std::vector<Span> present =
        report_code(process, BareFile{path.c_str()}.read_all(), listener);
    const auto is_settled = [&](Span old) {
      return old.holds(ip) || std::any_of(present.begin(), present.end(), [&](Span span) {
               return span.begin <= old.begin && old.end <= span.end;
             });
    };
    former.spans.erase(std::remove_if(former.spans.begin(), former.spans.end(), is_settled),
                       former.spans.end());
  }

  std::string library_;
  std::chrono::nanoseconds period_;
  SharedFile file_;
  std::map<Member, FormerCode> maybe_unloaded_;
};

}  // namespace akin::detail::sampler
