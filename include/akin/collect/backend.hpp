// The interface of a back end, which is a source of counts such as hardware events. To add one,
// derive from `Backend` and `Probe`, and call `add_backend`. examples/page_faults.cpp is a whole
// example.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/detail/api.hpp>
#include <akin/detail/collect/backend_internals.hpp>
#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>

namespace akin {

/// A handle for the name of a count, from `Counters::declare`. Adding to it needs no look-up.
enum class Counter : std::size_t {};

/// Where a back end declares the counts that it will record, and the features that they give.
class Counters {
 public:
  /// Declares a count, and returns the handle for `Account::add`. By convention the name has the
  /// form `SET.WORD`.
  AKIN_API Counter declare(std::string name);

  /// Adds a feature set, by which kernels are then compared too. It is checked when
  /// `Backend::start` returns: a set that is not valid switches the back end off, with the cause on
  /// stderr.
  AKIN_API void define(FeatureSet set);

  /// The names of the counts that all back ends have declared so far.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  friend class detail::BackendSlot;

  std::vector<std::string> names_;
  std::vector<FeatureSet> new_sets_;  // defined by the back end that is starting
};

/// Receives the counts of one call of a kernel. It stays valid for the life of the process and
/// works from any thread, so a back end can keep it for results that arrive late.
class Account {
 public:
  /// The account of the time outside all scopes, which drops what is added to it.
  Account() = default;
  /// The collector constructs the account of a call with this; a back end gets it from an `Edge`.
  Account(detail::Ledger* ledger, std::size_t batch) : ledger_{ledger}, batch_{batch} {}

  /// Whether this is a kernel's account, and not that of the time outside all scopes.
  explicit operator bool() const noexcept { return ledger_ != nullptr; }

  /// Adds `amount` to one of the kernel's counts. It takes no lock.
  void add(Counter counter, double amount) const noexcept {
    if (ledger_ != nullptr) ledger_->add(static_cast<std::size_t>(counter), batch_, amount);
  }

 private:
  friend detail::Ledger* detail::ledger_of(const Account& account) noexcept;
  friend std::size_t detail::batch_of(const Account& account) noexcept;

  detail::Ledger* ledger_ = nullptr;
  std::size_t batch_ = 0;
};

/// The moment at which a thread's innermost scope changes, because a scope begins or ends.
struct Edge {
  Account from;         ///< The kernel that ran since the last edge.
  Account to;           ///< The kernel that runs from now on.
  bool opening;         ///< Whether a scope begins, rather than ends.
  std::uint64_t ticks;  ///< The time, on a steady clock of no fixed unit.
};

/// A back end's state for one thread. It is created, called and destroyed on that thread.
class Probe {
 public:
  /// Runs when the probe's thread ends.
  virtual ~Probe() = default;
  /// Called whenever a scope begins or ends on the thread. It usually adds what has happened since
  /// the last edge to `edge.from`.
  virtual void on_edge(const Edge& edge) = 0;

 private:
  friend class detail::ProbeSet;

  /// For akin's own probes: offers a way to skip `on_edge` while there is nothing to do.
  virtual detail::ProbeBypass* bypass() { return nullptr; }
  /// For akin's own probes: asks to see a kernel's first call from its start.
  virtual detail::CallWatch* watch_first_call(const detail::Ledger& /*kernel*/) noexcept {
    return nullptr;
  }
};

/// A source of counts. An exception from any of its functions, or from one of its probes, switches
/// it off and prints one line on stderr. The program runs on.
class Backend {
 public:
  /// A back end that was added is never destroyed, since scopes may still be open at exit.
  virtual ~Backend() = default;

  /// The back end's name, as `AKIN_BACKEND` and profiles have it.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Called once, before the first scope. Declares the counts, defines any feature sets, and
  /// returns a few words on how it gets the counts. It may instead decline, by throwing an `Error`
  /// that gives the cause and the cure.
  virtual std::string start(Counters& counters) = 0;

  /// Returns the calling thread's probe, or null to leave the thread out. It is called at each
  /// thread's first scope.
  virtual std::unique_ptr<Probe> attach() = 0;

  /// Adds to their accounts the results that have yet to arrive. It is called before the counts are
  /// read or cleared.
  virtual void flush() {}

  /// Called with true when `measure` begins to measure, and with false when it ends. In between,
  /// accuracy matters more than overhead.
  virtual void focus(bool /*measuring*/) {}

  /// Called in a forked child, before `attach` is called again for the child's thread. The parent's
  /// probes are abandoned there without being destroyed, as their file descriptors act on the
  /// parent.
  virtual void forked() {}

 private:
  // The rest is for akin's own back ends.
  friend class detail::BackendSet;
  friend class detail::BackendSlot;

  /// Hands over the settings, before the back end starts.
  virtual void configure(const detail::Settings& /*settings*/) {}
  /// Says when `auto` may run the back end.
  [[nodiscard]] virtual detail::Requirements requirements() const { return {}; }
  /// Takes the place of `start` for `doctor`, after which no scope follows.
  virtual std::string start_trial(Counters& counters) { return start(counters); }
  /// Says how the recorded sums are turned into counts.
  virtual void describe_sums(detail::SumConverter& /*sum_converter*/) const {}
  /// Adds facts about the run to its origin.
  virtual void annotate(Origin& /*origin*/) const {}
  /// Like `flush`, but adds only what is at hand. It is called on the checkpoints' background
  /// thread.
  virtual void flush_for_checkpoint() noexcept {}
  /// Offers to record where the whole run's time goes.
  virtual detail::RunWatch* run_watch() { return nullptr; }
};

/// Adds a back end, which `AKIN_BACKEND=auto` then includes. Throws `Error` if it is called after
/// the first scope, if the pointer is null, if the name is taken, or if the program has no
/// collector. A plugin that calls it stays loaded.
inline void add_backend(std::unique_ptr<Backend> backend) {
  detail::service().add_backend(std::move(backend));
}

/// Gives akin's own back ends the sums behind an account.
inline detail::Ledger* detail::ledger_of(const Account& account) noexcept {
  return account.ledger_;
}

/// Gives akin's own back ends the batch that an account adds to.
inline std::size_t detail::batch_of(const Account& account) noexcept { return account.batch_; }

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/collect/counters.ipp>
#endif
