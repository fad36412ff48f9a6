// Times pure functions in scopes, with hooks of its own. It fails if one ran outside its scope.
#include <ctime>

#include <akin/scope.hpp>

namespace {

std::clock_t inside = 0;

akin::detail::Ticket begin(akin::detail::Name /*name*/, const akin::Work* /*work*/) noexcept {
  inside -= std::clock();
  return 1;
}

void end(akin::detail::Ticket /*ticket*/) noexcept { inside += std::clock(); }
void end_named(akin::detail::Name /*name*/) noexcept { inside += std::clock(); }

[[gnu::noinline]] double integrate(int steps) {
  double sum = 0;
  for (int i = 0; i < steps; ++i) sum += 4 / (1 + (i + 0.5) * (i + 0.5));
  return sum;
}

volatile bool is_wanted = true;
volatile double result = 0;

void use_always(int steps) {
  double sum = 0;
  {
    AKIN_SCOPE("k");
    sum = integrate(steps);
  }
  result = sum;
}

void use_sometimes(int steps) {
  double sum = 0;
  {
    AKIN_SCOPE("k");
    sum = integrate(steps);
  }
  if (is_wanted) result = sum;
}

void branch_inside(int steps) {
  double sum = 0;
  {
    AKIN_SCOPE("k", {4 * steps, 0});
    if (is_wanted) result = 0;
    sum = integrate(steps);
  }
  if (is_wanted) result = sum;
}

void repeat_one_call(int steps) {
  for (int i = 0; i < 3 + steps % 2; ++i) {
    double sum = 0;
    {
      AKIN_SCOPE("k");
      sum = integrate(steps);
    }
    result = sum;
  }
}

void begin_and_end(int steps) {
  AKIN_BEGIN("k");
  const double sum = integrate(steps);
  AKIN_END("k");
  if (is_wanted) result = sum;
}

// The call follows a loop, so GCC could move it but for the volatile variables.
void follow_the_remedy(int steps) {
  const volatile int input = steps;
  volatile double sum = 0;
  for (int i = 0; i < 3; ++i) {
    AKIN_SCOPE("k");
    for (int j = 0; j < 100; ++j) result = j;
    sum = integrate(input);
  }
  if (is_wanted) result = sum;
}

bool stays_inside(const char* name, void (*const volatile run)(int)) {
  inside = 0;
  const std::clock_t start = std::clock();
  run(5'000'000);
  const bool stays = 2 * inside > std::clock() - start;
  if (!stays) std::printf("%s: the work left its scope\n", name);
  return stays;
}

}  // namespace

int main() {
  static constexpr akin::detail::Hooks hooks{begin, end, end_named};
  akin::detail::akin_link_v1.hooks = &hooks;
  const bool all_stay = stays_inside("use_always", use_always) &&
                        stays_inside("use_sometimes", use_sometimes) &&
                        stays_inside("branch_inside", branch_inside) &&
                        stays_inside("repeat_one_call", repeat_one_call) &&
                        stays_inside("begin_and_end", begin_and_end) &&
                        stays_inside("follow_the_remedy", follow_the_remedy);
  return all_stay ? 0 : 1;
}
