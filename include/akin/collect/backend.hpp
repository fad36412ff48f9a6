// What a source of counts implements. examples/page_faults.cpp is a whole example.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>

namespace akin {

class Account;
struct Origin;

namespace detail {
class BackendSet;
class BackendSlot;
struct Bypass;
struct Finishing;
class ProbeSet;
inline Ledger* ledger_of(const Account& account) noexcept;
inline std::size_t batch_of(const Account& account) noexcept;

/// What decides whether `auto` runs a back end.
struct Needs {
  const char* why_only_on_request = nullptr;
  bool whole_pmu = false;     // `auto` runs one such back end, at most
  bool is_asked_for = false;  // by a variable of its own, which is as good as naming it
};
}  // namespace detail

/// Stands for the name of a count, so that adding to it needs no look-up.
enum class Counter : std::size_t {};

/// Where a back end declares the counts that it will record, and the features that they give.
class Counters {
 public:
  /// Names a count. By convention the name has the form `SET.WORD`.
  Counter declare(std::string name) {
    names_.push_back(std::move(name));
    return Counter{names_.size() - 1};
  }

  /// Has kernels compared by this set too. It is checked when `Backend::start` returns: a set that
  /// is not valid switches the back end off, with the cause on stderr.
  void define(FeatureSet set) { new_sets_.push_back(std::move(set)); }

  /// The counts that all back ends have declared so far.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  friend class detail::BackendSlot;

  std::vector<std::string> names_;
  std::vector<FeatureSet> new_sets_;  // those of the back end that is starting
};

/// Where the counts of one call of a kernel go. It stays valid for the life of the process and
/// works from any thread, so a back end can keep it for results that arrive late.
class Account {
 public:
  /// The account of the time outside all scopes, which drops what is added to it.
  Account() = default;
  Account(detail::Ledger* ledger, std::size_t batch) : ledger_{ledger}, batch_{batch} {}

  explicit operator bool() const noexcept { return ledger_ != nullptr; }

  void add(Counter counter, double amount) const noexcept {
    if (ledger_ != nullptr) ledger_->add(static_cast<std::size_t>(counter), batch_, amount);
  }

 private:
  friend detail::Ledger* detail::ledger_of(const Account& account) noexcept;
  friend std::size_t detail::batch_of(const Account& account) noexcept;

  detail::Ledger* ledger_ = nullptr;
  std::size_t batch_ = 0;
};

/// The moment at which a thread's innermost scope changes.
struct Edge {
  Account from;         ///< The kernel that ran since the last edge.
  Account to;           ///< The kernel that runs from now on.
  bool opening;         ///< Whether a scope begins, rather than ends.
  std::uint64_t ticks;  ///< The time, on a steady clock of no fixed unit.
};

/// A back end's state for one thread. It is made, called and destroyed on that thread.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void on_edge(const Edge& edge) = 0;

 private:
  friend class detail::ProbeSet;
  // For akin's own probes.
  virtual detail::Bypass* bypass() { return nullptr; }
  virtual detail::CallWatch* watch_first_call(const detail::Ledger& /*kernel*/) noexcept {
    return nullptr;
  }
};

/// An exception from any of these functions, or from a probe, switches the back end off and costs
/// the program one line on stderr.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The name in `AKIN_BACKEND` and in profiles.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Called once, before the first scope. Declares the counts, defines any feature sets, and
  /// returns a few words on how it gets the counts. It may instead decline, by throwing an `Error`
  /// that gives the cause and the cure.
  virtual std::string start(Counters& counters) = 0;

  /// Called at each thread's first scope, on that thread. Null leaves the thread out.
  virtual std::unique_ptr<Probe> attach() = 0;

  /// Adds the results that are still on their way. Called before the counts are read or cleared.
  virtual void flush() {}

  /// Called when `measure` begins and ends: in between, detail matters more than overhead.
  virtual void focus(bool /*measuring*/) {}

  /// Called in a forked child before it attaches its thread anew. The parent's probes are
  /// abandoned there without being destroyed, as their descriptors act on the parent.
  virtual void forked() {}

 private:
  // For akin's own back ends: say when to run, start for `doctor` alone, say how sums become
  // counts, describe the run, and add what is at hand for a checkpoint, on a background thread.
  friend class detail::BackendSet;
  friend class detail::BackendSlot;
  [[nodiscard]] virtual detail::Needs needs() const { return {}; }
  virtual std::string try_out(Counters& counters) { return start(counters); }
  virtual void describe_sums(detail::Finishing& /*finishing*/) const {}
  virtual void annotate(Origin& /*origin*/) const {}
  virtual void hand_in() noexcept {}
};

/// Adds a back end, which `auto` then includes. Call it before the first scope.
inline void add_backend(std::unique_ptr<Backend> backend) {
  detail::service().add_backend(std::move(backend));
}

inline detail::Ledger* detail::ledger_of(const Account& account) noexcept {
  return account.ledger_;
}

inline std::size_t detail::batch_of(const Account& account) noexcept { return account.batch_; }

}  // namespace akin
