// The process's one collector. It applies the settings, and turns the threads' tables into
// profiles.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/empty_scopes.hpp>
#include <akin/detail/collect/hooks.hpp>
#include <akin/detail/collect/measure/measurement.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/collect/read_out.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/collect/uncharged_pause.hpp>
#include <akin/detail/features/derive.hpp>
#include <akin/detail/system/keep_loaded.hpp>

namespace akin::detail {

class Collector final : public Service {
 public:
  /// Turns scopes on for the rest of the process's life. Back ends start at the first scope.
  static void install(std::vector<std::unique_ptr<Backend>> backends) {
    const InsideAkin inside;
    auto* collector = new Collector;
    for (auto& backend : backends) collector->registry_.backends.add(std::move(backend));
    collector->apply_settings();
    akin_link_v1.note_openmp = OpenMpQueries::take_from;
    __atomic_store_n(&akin_link_v1.service, collector, __ATOMIC_RELEASE);
    collector->publish_hooks();
  }

  /// The process's collector, whichever library installed it.
  static Collector& installed() { return static_cast<Collector&>(service()); }

  Registry& registry() { return registry_; }
  [[nodiscard]] const Labels& labels() const { return labels_; }

  /// The settings that were read when the collector was loaded.
  [[nodiscard]] const Settings& settings() const { return settings_; }

  Profile snapshot() override { return Profile{{read(OpenCalls::left_out)}}; }

  Run read(OpenCalls open_calls) {
    const InsideAkin inside;
    registry_.flush();
    std::unique_lock guard{registry_.shared.lock};
    Run run{labels_, registry_.origin(), {}, {}};
    const SumConverter sum_converter = registry_.sum_converter();
    const ReadOut read_out{registry_, open_calls};
    for (const KernelSums& sums : read_out.kernels)
      sum_converter.apply(run.kernels.emplace_back(sums.to_kernel()), run.origin);
    for_each_warning(registry_.shared, [&](const char* code, std::string_view message) {
      run.warnings.push_back({code, std::string{message}});
    });
    guard.unlock();
    derive_features(run);
    registry_.backends.for_each_watch([&](RunWatch& watch) {
      const UnchargedPause pause{registry_.shared.clock};
      watch.describe(run);
    });
    if (auto empty = empty_scopes_warning(run)) run.warnings.push_back(std::move(*empty));
    return run;
  }

  void reset() override {
    const InsideAkin inside;
    Registry::flush_open_scope();
    registry_.flush();
    const std::lock_guard guard{registry_.shared.lock};
    registry_.discard();
    registry_.backends.note_reset();
  }

  Kernel measure(std::string_view name, Body body) override {
    return Measurement{registry_}.run(name, body);
  }

  void add_backend(std::unique_ptr<Backend> backend) override {
    const InsideAkin inside;
    // The object's first word points to its virtual table, in the library that has its code.
    if (backend != nullptr) keep_loaded(*reinterpret_cast<void* const*>(backend.get()));
    const std::lock_guard guard{registry_.shared.lock};
    registry_.backends.add(std::move(backend));
  }

  void select_backends(std::string_view list) override {
    const InsideAkin inside;
    const std::lock_guard guard{registry_.shared.lock};
    if (!trimmed(settings_.backends).empty()) return;
    registry_.backends.select(list);
    publish_hooks();
  }

  bool is_innermost(Ticket ticket, std::string_view name) noexcept override {
    const ThreadTable* table = ThreadState::here().ready_table;
    return table != nullptr && table->is_innermost(ticket, name);
  }

 private:
  void apply_settings() {
    try {
      labels_ = parse_labels(settings_.labels);
    } catch (const Error& error) {
      log_line(fmt::format("AKIN_LABELS is ignored: {}", error.what()));
    }
    registry_.backends.apply(settings_);
  }

  void publish_hooks() const {
    const Hooks* hooks = registry_.backends.off() ? nullptr : &collecting_hooks;
    __atomic_store_n(&akin_link_v1.hooks, hooks, __ATOMIC_RELEASE);
  }

  Registry& registry_ = Registry::create();
  const Settings settings_ = read_collector_settings();
  Labels labels_;
};

}  // namespace akin::detail
