// Pairs helpers with patrons, and gathers the evidence that `Attribution` goes by.
//
// A helper is a thread that may be working for another's scope, and that other is its patron. A
// circle is a thread with scopes, which heads it, together with its OpenMP team and its helpers. A
// look asks Linux what a helper and its patron are doing at one moment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <akin/detail/sampler/attribution/roster.hpp>
#include <akin/detail/sampler/attribution/thread_status.hpp>

namespace akin::detail::sampler {

/// It may use the heap, as `Crowd` may.
class Patronage {
 public:
  /// `doubtful` gets the CPU time of helpers that may or may not have worked for a kernel.
  Patronage(const Roster& roster, Counter doubtful) : roster_{roster}, doubtful_{doubtful} {}

  /// None of them lives for long enough to tell much alone.
  void add_to_series(Stream& stream) {
    if (of_series_ == nullptr) of_series_ = std::make_shared<Sightings>();
    stream.evidence.sightings = of_series_;
    stream.evidence.is_of_series = true;
  }

  /// If only one of a team has a scope open within a region, and waits in it, then it waits for the
  /// tasks that the others run. It goes by the latest samples, so it belongs right after a round.
  void look_at_teams() {
    for (Stream* leader : roster_.streams()) {
      Stream* maker = leader->leads ? sole_maker_of_tasks(*leader) : nullptr;
      if (maker == nullptr) continue;
      Activity activity = activity_of(*maker);
      if (activity.kernel == nullptr) continue;
      activity.waits = activity.waits || maker->spins_in_runtime();
      for (Stream* member : roster_.streams()) {
        if (member == maker || head_of_team(*member) != leader || !is_at_work(*member)) continue;
        count_look(sightings_of(*member), activity);
        if (member->evidence.is_awaited_by(activity.kernel->name_hash()))
          member->evidence.runs_tasks = true;
      }
    }
  }

  /// Returns whether more looks are needed soon.
  bool look_at_helpers() {
    wants_looks_ = false;
    const std::vector<Stream*> heads = heads_of_circles();
    std::vector<Activity> activities;
    for (Stream* stream : roster_.streams()) {
      if (stream->is_in_team() || !stream->helps) continue;
      for (std::size_t i = activities.size(); i < heads.size(); ++i)
        activities.push_back(activity_of_head(*heads[i]));
      look_at_helper(*stream, activities);
    }
    choose_patrons(heads);
    return wants_looks_;
  }

 private:
  struct Activity {
    Stream* stream;
    Ledger* kernel;
    bool is_asleep;
    bool waits;  // for another thread
  };

  /// OpenMP's workers head none, unless only they have scopes.
  [[nodiscard]] std::vector<Stream*> heads_of_circles() const {
    std::vector<Stream*> heads;
    for (const bool takes_worker : {false, true}) {
      for (Stream* stream : roster_.streams()) {
        if (stream->has_scopes && (takes_worker ? heads.empty() : !stream->worker_argument))
          heads.push_back(stream);
      }
    }
    return heads;
  }

  static Activity activity_of(Stream& stream) {
    Ledger* kernel = stream.bypass.running;
    if (kernel == nullptr) return {&stream, nullptr, false, false};
    const ThreadStatus status{stream.thread};
    return {&stream, kernel, status.is_asleep(), status.waits_for_thread()};
  }

  /// A leader that sleeps while its team works is waiting for that, and not for a helper.
  [[nodiscard]] Activity activity_of_head(Stream& head) const {
    const Activity activity = activity_of(head);
    for (const Stream* member : roster_.streams()) {
      if (activity.is_asleep && member->leader == &head && is_at_work(*member))
        return {&head, activity.kernel, false, false};
    }
    return activity;
  }

  static bool is_at_work(const Stream& member) {
    return !member.spins_in_runtime() && ThreadStatus{member.thread}.is_running();
  }

  static Stream* head_of_team(Stream& member) {
    return member.leads ? &member : member.leader.load();
  }

  static Sightings& sightings_of(Stream& stream) {
    std::shared_ptr<Sightings>& sightings = stream.evidence.sightings;
    if (sightings == nullptr) sightings = std::make_shared<Sightings>();
    return *sightings;
  }

  Stream* sole_maker_of_tasks(const Stream& leader) {
    Stream* found = nullptr;
    const Ledger* its_kernel = nullptr;
    for (Stream* member : roster_.streams()) {
      const Ledger* kernel = member->bypass.running;
      if (head_of_team(*member) != &leader || !is_inside_region(kernel)) continue;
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

  void look_at_helper(Stream& helper, const std::vector<Activity>& heads) {
    Evidence& evidence = helper.evidence;
    const double now = std::max(cpu_seconds(cpu_clock_of(helper.thread)), evidence.looked_at);
    const double ran = now - std::exchange(evidence.looked_at, now);
    if (ran == 0 || heads.empty()) return;
    const ThreadStatus status{helper.thread};
    if (std::exchange(evidence.pauses, status.pauses()) != status.pauses() || !status.is_running())
      evidence.looks_since_pause.clear();
    if (!status.is_running()) return;
    const Activity& patron = elect(helper, heads);
    const std::size_t kernel = patron.kernel != nullptr ? patron.kernel->name_hash() : 0;
    if (patron.kernel != nullptr) count_look(sightings_of(helper), patron);
    evidence.note_look(kernel, patron.waits);
    for (const Activity& head : heads) {
      const bool is_rival = evidence.is_contested && head.waits;
      if ((&head == &patron || is_rival) && !helper.is_nested_worker() &&
          is_doubtful(evidence, head))
        Account{head.kernel, 0}.add(doubtful_, ran);
    }
  }

  void count_look(Sightings& sightings, const Activity& patron) {
    constexpr unsigned first_looks = 8;
    Looks& of_kernel = sightings.of_kernels[patron.kernel->name_hash()];
    for (Looks* looks : {&sightings.in_all, &of_kernel}) {
      ++looks->all;
      looks->beside_sleeper += patron.is_asleep ? 1 : 0;
      looks->beside_waiter += patron.waits ? 1 : 0;
    }
    wants_looks_ = wants_looks_ || (patron.waits ? of_kernel : sightings.in_all).all < first_looks;
  }

  static bool is_doubtful(const Evidence& evidence, const Activity& head) {
    if (head.kernel == nullptr) return false;
    const std::size_t kernel = head.kernel->name_hash();
    if (evidence.is_awaited_by(kernel) || evidence.shares_code_with(kernel) ||
        evidence.was_busy_before(kernel))
      return false;
    const Looks& looks = evidence.sightings->during(kernel);
    return looks.show(looks.beside_sleeper) || (evidence.is_of_series && looks.show(looks.all));
  }

  /// The head whose code the helper runs, or else the one that most often waits while it runs.
  static const Activity& elect(Stream& helper, const std::vector<Activity>& heads) {
    constexpr double vote_of_busy_head = 0.1;
    constexpr double least_share_of_rival = 0.8;
    Evidence& evidence = helper.evidence;
    own::Map<pid_t, double>& votes = sightings_of(helper).votes;
    for (const Activity& head : heads) {
      if (head.kernel != nullptr) votes[head.stream->thread] += head.waits ? 1 : vote_of_busy_head;
    }
    const auto score = [&](const Activity& head) {
      return std::pair{evidence.runs_code_of(head.stream->thread), votes[head.stream->thread]};
    };
    const Activity& best = *std::max_element(heads.begin(), heads.end(),
                                             [&](auto& a, auto& b) { return score(a) < score(b); });
    evidence.is_contested = std::any_of(heads.begin(), heads.end(), [&](const Activity& head) {
      return &head != &best && score(head).first == score(best).first &&
             score(head).second > least_share_of_rival * score(best).second;
    });
    helper.circle = best.stream;
    return best;
  }

  /// A patron's scopes cost more, so workers are patrons only where they may have made tasks.
  void choose_patrons(const std::vector<Stream*>& heads) const {
    const auto& streams = roster_.streams();
    const auto is_head = [&](const Stream* stream) {
      return std::find(heads.begin(), heads.end(), stream) != heads.end();
    };
    for (Stream* stream : streams) {
      if (is_head(stream)) {
        stream->circle = stream;
      } else if (stream->is_in_team()) {
        stream->circle = head_of_team(*stream);
      } else if (!is_head(stream->circle)) {
        stream->circle = heads.empty() ? nullptr : heads.front();
      }
    }
    for (Stream* head : heads) {
      bool has_helpers = false;
      bool has_tasks = head->worker_argument.has_value();
      for (const Stream* stream : streams) {
        has_helpers = has_helpers || (stream->circle == head && stream->helps);
        has_tasks = has_tasks || (stream->circle == head && stream->evidence.runs_tasks);
      }
      for (Stream* stream : streams) {
        if (stream->circle == head)
          stream->set_patron(has_helpers && stream->has_scopes && (has_tasks || stream == head));
      }
    }
  }

  const Roster& roster_;
  Counter doubtful_;
  std::shared_ptr<Sightings> of_series_;
  std::set<std::size_t> run_by_teams_;  // kernels that several of a team were in at once
  bool wants_looks_ = false;
};

}  // namespace akin::detail::sampler
