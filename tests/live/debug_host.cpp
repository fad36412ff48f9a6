// Built with _GLIBCXX_DEBUG, this program must not link to a libakin that is built without it.
#include <akin/model/profile.hpp>

// NOLINTNEXTLINE(bugprone-exception-escape): it never runs
int main() { return akin::Profile{}.contains("kernel") ? 1 : 0; }
