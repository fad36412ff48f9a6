// Linking akin::papi adds this file to a program.
#include <akin/backends/papi.hpp>
