// Matches helper threads with the threads that they work for, and gathers the evidence that
// `Attribution` decides by.
//
// A helper is a thread that may be working for another thread's scope, and that other thread is its
// client. A thread group is a thread with scopes, called its root, with its OpenMP team and its
// helpers. A poll asks Linux what a helper and its client are doing at one moment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <akin/detail/sampler/attribution/sampled_threads.hpp>
#include <akin/detail/sampler/attribution/thread_status.hpp>

namespace akin::detail::sampler {

/// Like `ThreadFinder`, this class runs only once the program has several threads, and so may use
/// the heap.
class HelperMatcher {
 public:
  /// `doubtful` counts the CPU time of helpers that may or may not have worked for a kernel.
  HelperMatcher(const SampledThreads& threads, Counter doubtful)
      : threads_{threads}, doubtful_{doubtful} {}

  /// Pools a short-lived thread's polls with those of the others, since none lives long enough to
  /// show much alone.
  void add_short_lived(Stream& stream) {
    if (short_lived_polls_ == nullptr) short_lived_polls_ = std::make_shared<PollHistory>();
    stream.evidence.poll_history = short_lived_polls_;
    stream.evidence.is_short_lived = true;
  }

  /// Looks for OpenMP tasks. If only one thread of a team has a scope open within a region, and
  /// waits in it, then it is waiting for tasks that the others run. This relies on the latest
  /// samples, so it must be called right after the rings are drained.
  void poll_teams() {
    for (Stream* leader : threads_.streams()) {
      Stream* creator = leader->leads ? sole_task_creator(*leader) : nullptr;
      if (creator == nullptr) continue;
      Activity activity = activity_of(*creator);
      if (activity.kernel == nullptr) continue;
      activity.waits = activity.waits || creator->spins_in_runtime();
      for (Stream* member : threads_.streams()) {
        if (member == creator || leader_of_team(*member) != leader || !is_at_work(*member))
          continue;
        count_poll(poll_history_of(*member), activity);
        if (member->evidence.is_awaited_by(activity.kernel->name_hash()))
          member->evidence.runs_tasks = true;
      }
    }
  }

  /// Polls each helper that is not in an OpenMP team. Returns whether more polls are needed soon.
  bool poll_helpers() {
    wants_polls_ = false;
    const std::vector<Stream*> roots = group_roots();
    std::vector<Activity> activities;
    for (Stream* stream : threads_.streams()) {
      if (stream->is_in_team() || !stream->helps) continue;
      for (std::size_t i = activities.size(); i < roots.size(); ++i)
        activities.push_back(activity_of_root(*roots[i]));
      poll_helper(*stream, activities);
    }
    assign_groups(roots);
    return wants_polls_;
  }

 private:
  /// What a possible client is doing at a poll.
  struct Activity {
    Stream* stream;
    Ledger* kernel;
    bool is_asleep;
    bool waits;  // whether it waits for another thread
  };

  /// Returns the roots of all thread groups. An OpenMP worker is a root only if no other kind of
  /// thread has scopes.
  [[nodiscard]] std::vector<Stream*> group_roots() const {
    std::vector<Stream*> roots;
    for (const bool takes_worker : {false, true}) {
      for (Stream* stream : threads_.streams()) {
        const bool is_eligible = takes_worker ? roots.empty() : !stream->worker_argument;
        if (stream->has_scopes && is_eligible) roots.push_back(stream);
      }
    }
    return roots;
  }

  static Activity activity_of(Stream& stream) {
    Ledger* kernel = stream.bypass.running;
    if (kernel == nullptr) return {&stream, nullptr, false, false};
    const ThreadStatus status{stream.thread};
    return {&stream, kernel, status.is_asleep(), status.waits_for_thread()};
  }

  /// A leader that sleeps while its team works is waiting for the team and not for a helper, so it
  /// counts as awake.
  [[nodiscard]] Activity activity_of_root(Stream& root) const {
    const Activity activity = activity_of(root);
    for (const Stream* member : threads_.streams()) {
      if (activity.is_asleep && member->leader == &root && is_at_work(*member))
        return {&root, activity.kernel, false, false};
    }
    return activity;
  }

  static bool is_at_work(const Stream& member) {
    return !member.spins_in_runtime() && ThreadStatus{member.thread}.is_running();
  }

  static Stream* leader_of_team(Stream& member) {
    return member.leads ? &member : member.leader.load();
  }

  static PollHistory& poll_history_of(Stream& stream) {
    std::shared_ptr<PollHistory>& poll_history = stream.evidence.poll_history;
    if (poll_history == nullptr) poll_history = std::make_shared<PollHistory>();
    return *poll_history;
  }

  /// Returns the only thread of a team that has a scope open within a region. Returns null if there
  /// is no such thread, or if several threads have ever been seen in its kernel at once.
  Stream* sole_task_creator(const Stream& leader) {
    Stream* found = nullptr;
    const Ledger* its_kernel = nullptr;
    for (Stream* member : threads_.streams()) {
      const Ledger* kernel = member->bypass.running;
      if (leader_of_team(*member) != &leader || !is_inside_region(kernel)) continue;
      if (found != nullptr) {
        if (kernel->name_hash() == its_kernel->name_hash())
          run_by_teams_.insert(kernel->name_hash());
        return nullptr;
      }
      found = member;
      its_kernel = kernel;
    }
    return found != nullptr && run_by_teams_.count(its_kernel->name_hash()) == 0 ? found : nullptr;
  }

  /// Polls one helper, chooses its client, and records any CPU time that can't be attributed.
  void poll_helper(Stream& helper, const std::vector<Activity>& roots) {
    HelperEvidence& evidence = helper.evidence;
    const double now = std::max(cpu_seconds(cpu_clock_of(helper.thread)), evidence.polled_at);
    const double ran = now - std::exchange(evidence.polled_at, now);
    if (ran == 0 || roots.empty()) return;
    const ThreadStatus status{helper.thread};
    const bool has_slept = std::exchange(evidence.sleeps, status.sleeps()) != status.sleeps();
    if (has_slept || !status.is_running()) evidence.polls_since_sleep.clear();
    if (!status.is_running()) return;
    const Activity& client = choose_client(helper, roots);
    const std::size_t kernel = client.kernel != nullptr ? client.kernel->name_hash() : 0;
    if (client.kernel != nullptr) count_poll(poll_history_of(helper), client);
    evidence.note_poll(kernel, client.waits);
    for (const Activity& root : roots) {
      const bool is_rival = evidence.is_contested && root.waits;
      if ((&root == &client || is_rival) && !helper.is_nested_worker() &&
          is_doubtful(evidence, root))
        Account{root.kernel, 0}.add(doubtful_, ran);
    }
  }

  void count_poll(PollHistory& poll_history, const Activity& client) {
    constexpr unsigned first_polls = 8;
    PollCounts& of_kernel = poll_history.of_kernels[client.kernel->name_hash()];
    for (PollCounts* polls : {&poll_history.in_all, &of_kernel}) {
      ++polls->all;
      polls->while_client_slept += client.is_asleep ? 1 : 0;
      polls->while_client_waited += client.waits ? 1 : 0;
    }
    const PollCounts& so_far = client.waits ? of_kernel : poll_history.in_all;
    wants_polls_ = wants_polls_ || so_far.all < first_polls;
  }

  /// Whether the helper may be working for the root's kernel, with too little evidence either way.
  static bool is_doubtful(const HelperEvidence& evidence, const Activity& root) {
    if (root.kernel == nullptr) return false;
    const std::size_t kernel = root.kernel->name_hash();
    if (evidence.is_awaited_by(kernel) || evidence.shares_code_with(kernel) ||
        evidence.was_busy_before(kernel))
      return false;
    const PollCounts& polls = evidence.poll_history->during(kernel);
    return polls.are_enough(polls.while_client_slept) ||
           (evidence.is_short_lived && polls.are_enough(polls.all));
  }

  /// Chooses a helper's client: the root whose code the helper runs, or else the root that most
  /// often waits while the helper runs.
  static const Activity& choose_client(Stream& helper, const std::vector<Activity>& roots) {
    constexpr double vote_of_busy_root = 0.1;
    constexpr double least_share_of_rival = 0.8;
    HelperEvidence& evidence = helper.evidence;
    own::Map<pid_t, double>& votes = poll_history_of(helper).votes;
    for (const Activity& root : roots) {
      if (root.kernel != nullptr) votes[root.stream->thread] += root.waits ? 1 : vote_of_busy_root;
    }
    const auto score = [&](const Activity& root) {
      return std::pair{evidence.runs_code_of(root.stream->thread), votes[root.stream->thread]};
    };
    const Activity& best = *std::max_element(roots.begin(), roots.end(),
                                             [&](auto& a, auto& b) { return score(a) < score(b); });
    evidence.is_contested = std::any_of(roots.begin(), roots.end(), [&](const Activity& root) {
      return &root != &best && score(root).first == score(best).first &&
             score(root).second > least_share_of_rival * score(best).second;
    });
    helper.group_root = best.stream;
    return best;
  }

  /// Assigns each thread to a group, and marks the clients. A client's scopes cost more, so workers
  /// are clients only where they may have created tasks.
  void assign_groups(const std::vector<Stream*>& roots) const {
    const auto& streams = threads_.streams();
    const auto is_root = [&](const Stream* stream) {
      return std::find(roots.begin(), roots.end(), stream) != roots.end();
    };
    for (Stream* stream : streams) {
      if (is_root(stream)) {
        stream->group_root = stream;
      } else if (stream->is_in_team()) {
        stream->group_root = leader_of_team(*stream);
      } else if (!is_root(stream->group_root)) {
        stream->group_root = roots.empty() ? nullptr : roots.front();
      }
    }
    for (Stream* root : roots) {
      bool has_helpers = false;
      bool has_tasks = root->worker_argument.has_value();
      for (const Stream* stream : streams) {
        has_helpers = has_helpers || (stream->group_root == root && stream->helps);
        has_tasks = has_tasks || (stream->group_root == root && stream->evidence.runs_tasks);
      }
      for (Stream* stream : streams) {
        if (stream->group_root == root)
          stream->set_client(has_helpers && stream->has_scopes && (has_tasks || stream == root));
      }
    }
  }

  const SampledThreads& threads_;
  Counter doubtful_;
  std::shared_ptr<PollHistory> short_lived_polls_;
  /// The kernels that several threads of a team were seen in at once.
  std::set<std::size_t> run_by_teams_;
  bool wants_polls_ = false;
};

}  // namespace akin::detail::sampler
