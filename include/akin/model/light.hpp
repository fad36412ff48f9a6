// What keeps akin quick to compile. Beside this, code that runs rarely is marked cold, so that
// little is inlined into it; and the headers of <akin/similarity.hpp> call the compiler's built-in
// maths, since <cmath> alone takes as long to read as they do.
#pragma once

namespace akin::detail {

/// An inline function instantiates the containers that it uses in every file that includes it.
/// Under `template <OnDemand = 0>`, it does so only in those that call it.
using OnDemand = int;

}  // namespace akin::detail
