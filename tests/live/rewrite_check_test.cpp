// What the check of rewritten data concludes from simulated walks.
#include <akin/detail/sampler/estimates/rewrite_check.hpp>

#include "support/catch.hpp"

namespace {

struct Checked {
  using WalkResult = akin::detail::sampler::WalkResult;
  using Outcome = WalkResult::Outcome;

  void walk_late(double instructions) {
    check.note_first_walk({{}, {}, {Outcome::counted, {instructions}}});
  }

  void hold(WalkResult walk, const WalkResult& on_later_data) {
    walk.was_held = true;
    check.note_first_walk({{}, {}, walk});
    check.finish_check([&](const auto& /*held*/) { return on_later_data; });
  }

  void hold(double instructions, double on_later_data) {
    hold({Outcome::counted, {instructions}}, {Outcome::counted, {on_later_data}});
  }

  akin::detail::sampler::RewriteFindings findings;
  akin::detail::sampler::RewriteCheck check{findings};
};

}  // namespace

TEST_CASE_METHOD(Checked, "Late walks lack a check until a whole call was held", "[rewriting]") {
  walk_late(1e6);
  CHECK(check.lacks_check());
  const WalkResult cut_off{Outcome::out_of_steps, {5e5}};
  hold(cut_off, cut_off);
  CHECK(check.lacks_check());
  hold(1e6, 1e6);
  CHECK_FALSE(check.is_undecided());
  CHECK(check.doubt() == 0);
}

TEST_CASE_METHOD(Checked, "A look checks only a walk from the first half of its call",
                 "[rewriting]") {
  const WalkResult same{Outcome::counted, {1e6}};
  check.note_first_walk({{}, {}, same, /*call_age=*/0.1});
  check.note_recheck(0.03, /*call_age=*/0.13, same);
  CHECK(check.lacks_check());
  check.note_recheck(0.12, /*call_age=*/0.22, same);
  CHECK_FALSE(check.lacks_check());
}

TEST_CASE_METHOD(Checked, "A tile that is unchanged by chance clears no doubt", "[rewriting]") {
  walk_late(5e5);
  for (int repeat = 0; repeat < 8; ++repeat) hold(1e6, 1e6);
  CHECK(check.doubt() == Approx(0.5));
  hold(1e6, 5e5);
  CHECK(check.is_rewritten());
}

TEST_CASE_METHOD(Checked, "Walks may disagree if held ones do too", "[rewriting]") {
  walk_late(5e5);
  hold(1e6, 1e6);
  hold(5e5, 5e5);
  CHECK(check.doubt() == 0);
  CHECK_FALSE(check.is_rewritten());
}

TEST_CASE_METHOD(Checked, "A repeat that needs far more steps shows rewriting", "[rewriting]") {
  hold({Outcome::counted, {1e6}}, {Outcome::out_of_steps, {4e6}});
  CHECK(check.is_rewritten());
}
