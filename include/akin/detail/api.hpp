// Gives akin's functions their linkage. A public header declares them, and a file that ends in .ipp
// defines them: in libakin if AKIN_COMPILED is set, and else inline, at the end of that header.
#pragma once

#if defined(AKIN_COMPILED) && defined(_GLIBCXX_DEBUG)
// That macro changes the layout of containers, and so of akin's types. With the tag in their names,
// the functions link only to a libakin that has the same layout.
#define AKIN_API __attribute__((visibility("default"), abi_tag("GLIBCXX_DEBUG")))
#elif defined(AKIN_COMPILED)
#define AKIN_API __attribute__((visibility("default")))
#else
#define AKIN_API inline
#endif

// Marks a class or an inline function whose static variables must exist once in a process, also
// with hidden visibility. The PAPI and CUPTI back ends are compiled into the program, and share
// such variables with the collector, which may lie in libakin.so.
#define AKIN_SHARED_STATE __attribute__((visibility("default")))
