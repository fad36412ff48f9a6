// Writes the profile so far as JSON, for a checkpoint. nlohmann/json would need the program's heap,
// so it is used only beforehand, on the program's threads, to escape names and to write the origin.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

#include <akin/detail/collect/collector.hpp>
#include <akin/detail/collect/store/worker_count.hpp>
#include <akin/detail/formats/json/checkpoint_sums.hpp>
#include <akin/detail/formats/json/writer.hpp>
#include <akin/detail/profile/run_warnings.hpp>
#include <akin/detail/system/own_text.hpp>

namespace akin::detail {

class CheckpointText {
 public:
  explicit CheckpointText(Collector& collector) : collector_{collector} {}

  /// Prepares the JSON string of a name. It uses the program's heap, and needs the collector's
  /// lock.
  void note_name(std::string_view name) {
    if (json_names_.count(name) == 0) json_names_.emplace(name, lasting_text_of(std::string{name}));
  }

  /// Prepares the text that comes before the kernels. It uses the program's heap, and the back ends
  /// must have started.
  void note_origin(const std::string& family) {
    const std::lock_guard guard{registry_.shared.lock};
    for (const std::string& name : registry_.backends.counter_names()) note_name(name);
    Origin origin = registry_.origin();
    origin.metadata[family_key] = family;
    head_.clear();
    own::append(head_, R"({"format":")", profile_format, R"(","version":)", profile_version,
                R"(,"runs":[{"labels":)", lasting_text_of(object_json(collector_.labels())),
                R"(,"origin":)", lasting_text_of(origin_json(origin)), R"(,")", checkpoint_key,
                R"(":)", lasting_text_of(sum_converter_json(registry_.sum_converter())));
  }

  /// Returns the checkpoint's text, which is empty if there has been no call yet.
  own::String make(bool has_separate_workers) {
    registry_.backends.flush_for_checkpoint();
    std::unique_lock guard{registry_.shared.lock};
    const ReadOut read_out{registry_, OpenCalls::counted};
    if (read_out.kernels.empty()) return {};
    const JsonNames json_names = json_names_;
    own::String text = head_;
    guard.unlock();

    double kernel_seconds = 0;
    for (const KernelSums& kernel : read_out.kernels) kernel_seconds += kernel.total().seconds;
    registry_.backends.for_each_watch([&](RunWatch& watch) {
      if (const auto outside = watch.outside_for_checkpoint(kernel_seconds))
        write_outside(text, *outside);
    });
    text += R"(,"warnings":[)";
    const auto warn = [&](const char* code, std::string_view message) {
      own::append(text, R"({"code":")", code, R"(","message":")", message, R"("},)");
    };
    warn(partial_run_code,
         "the program ended before it could finish its profile, or still runs; this is its last "
         "checkpoint, in which open calls count with their time so far");
    if (has_separate_workers) warn(separate_workers_code, separate_workers_message);
    for_each_warning(registry_.shared, warn);
    close_list(text, R"(],"kernels":[)");
    for (const KernelSums& kernel : read_out.kernels) write_kernel(text, kernel, json_names);
    close_list(text, "]}]}\n");
    return text;
  }

 private:
  using JsonNames = own::Map<std::string_view, std::string_view>;

  /// Returns the text of a value. It is never freed, as a checkpoint may be reading it.
  std::string_view lasting_text_of(const Json& json) {
    const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return texts_.emplace(std::string_view{text}, true).first->first;
  }

  /// Removes the comma after a list's last item, and appends `ending`.
  static void close_list(own::String& text, const char* ending) {
    if (text.back() == ',') text.pop_back();
    text += ending;
  }

  /// A name that `note_name` has not seen is one of akin's own, and needs no escapes.
  static void write_name(own::String& text, std::string_view name, const JsonNames& json_names) {
    const auto json_name = json_names.find(name);
    if (json_name == json_names.end()) return own::append(text, '"', name, '"');
    text += json_name->second;
  }

  /// With finer times, an idle program's checkpoints would differ, and each would be written.
  static void write_outside(own::String& text, const OutsideScopes& outside) {
    const auto rounded = [](double seconds) { return std::round(100 * seconds) / 100; };
    const double run = rounded(outside.run_seconds);
    const double work = std::min(rounded(outside.seconds), run);
    const double waiting = std::min(rounded(outside.waiting_seconds), run - work);
    own::append(text, R"(,"outside_scopes":{"seconds":)", work, R"(,"waiting_seconds":)", waiting,
                R"(,"run_seconds":)", run, "}");
  }

  static void write_kernel(own::String& text, const KernelSums& kernel,
                           const JsonNames& json_names) {
    text += "\n{\"name\":";
    write_name(text, kernel.name, json_names);
    own::append(text, R"(,"calls":)", kernel.total().calls, R"(,"seconds":)",
                kernel.total().seconds, R"(,"inclusive_seconds":)", kernel.inclusive_seconds(),
                R"(,"parents":[)");
    for (const auto& parent : kernel.parents) {
      write_name(text, parent.first, json_names);
      text += ',';
    }
    close_list(text, "],");
    own::append(text, R"("call_times":{"shortest":)", kernel.shortest, R"(,"longest":)",
                kernel.longest, R"(,"buckets":{)");
    for (const auto& [index, calls] : kernel.buckets)
      own::append(text, '"', index, R"(":)", calls, ",");
    close_list(text, R"(}},"batches":[)");
    for (std::size_t i = 0; i < batch_count; ++i) {
      own::append(text, R"({"calls":)", kernel.batches[i].calls, R"(,"seconds":)",
                  kernel.batches[i].seconds, R"(,"counts":{)");
      own::Map<std::string_view, double> counts;
      kernel.for_each_count(i, [&](std::string_view name, double value) { counts[name] += value; });
      for (const auto& [name, value] : counts) {
        write_name(text, name, json_names);
        own::append(text, ":", value, ",");
      }
      close_list(text, "}},");
    }
    close_list(text, "]},");
  }

  Collector& collector_;
  Registry& registry_ = collector_.registry();
  // These three change under the collector's lock.
  own::Map<own::String, bool> texts_;
  JsonNames json_names_;
  own::String head_;
};

}  // namespace akin::detail
