#pragma once

#include <akin/model/limit.hpp>

#include <akin/detail/limit/finder.hpp>

namespace akin {

AKIN_API Limit limit(const Kernel& kernel) { return detail::LimitFinder{kernel}.find(); }

}  // namespace akin
