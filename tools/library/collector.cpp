// The part of libakin that holds the collector and its back ends.
#include <akin/detail/collect/machine.ipp>
#include <akin/detail/startup/doctor.ipp>
#include <akin/detail/startup/start.ipp>
