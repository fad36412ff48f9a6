# The package runs with glibc 2.28, which RHEL 8 has, and later versions.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
