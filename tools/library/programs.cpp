// The part of libakin that profiles other programs.
#include <akin/detail/startup/program_run.ipp>
