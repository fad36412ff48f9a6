// Gives akin's functions their linkage. A public header declares them, and a file that ends in .ipp
// defines them: in libakin if AKIN_COMPILED is set, and else inline, at the end of that header.
#pragma once

#ifdef AKIN_COMPILED
#define AKIN_API __attribute__((visibility("default")))
#else
#define AKIN_API inline
#endif
