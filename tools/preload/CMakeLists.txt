# This library is loaded into programs that know nothing of it, so it needs nothing but libc.
add_library(akin_preload MODULE preload.cpp)
target_include_directories(akin_preload PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(akin_preload PRIVATE cxx_std_17)
# It is optimised in every kind of build, so that a thread's start routine gets no frame below it.
target_compile_options(
  akin_preload PRIVATE ${akin_warnings} -O2 -fno-sanitize=all -fno-exceptions -fno-rtti
                       -fasynchronous-unwind-tables -U_GLIBCXX_ASSERTIONS)
target_link_libraries(akin_preload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Before glibc 2.34, the real pthread_create is in libpthread, which the program may not load.
target_link_options(akin_preload PRIVATE LINKER:--no-as-needed,-lpthread)
# Binding a symbol at its first call would need more stack than a fiber may have.
target_link_options(
  akin_preload PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,defs LINKER:-z,now
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(
  akin_preload PROPERTIES OUTPUT_NAME akin-preload LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
