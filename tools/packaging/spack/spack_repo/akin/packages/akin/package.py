# For Spack 1.0 or later. akin has no public address, so Spack builds it from its source folder:
#   spack repo add tools/packaging/spack/spack_repo/akin
#   spack dev-build akin@0.1.0

from spack.package import conflicts, depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Akin(CMakePackage):
    """Tells whether two kernels use the machine the same way."""

    has_code = False  # there is nothing to download

    license("MIT")

    version("0.1.0")

    variant("shared", default=True, description="Build libakin as a shared library")
    variant("programs", default=True, description="Build akin, akin-suite and the Kokkos tool")
    variant("sampler", default=True, description="The sampler, without which a VM has only times")
    variant("papi", default=False, description="Give the programs the PAPI back end")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("cli11@2:", type="build", when="+programs")
    depends_on("eigen@3.3.7:")
    depends_on("fmt@8.1: +pic")
    depends_on("nlohmann-json@3.9.1:")
    depends_on("zydis@4 cflags=-fPIC", when="+sampler")  # a static library, for shared ones
    depends_on("elfutils", when="+sampler")
    depends_on("papi", when="+papi")

    requires("platform=linux")
    conflicts("%gcc@:7")
    conflicts("%clang@:9")

    def cmake_args(self):
        # Otherwise CMake would take these from the system.
        absent = ["CUDAToolkit", "Kokkos", "MPI"]
        if self.spec.satisfies("~sampler"):
            absent.append("zydis")
        args = [self.define(f"CMAKE_DISABLE_FIND_PACKAGE_{name}", True) for name in absent]
        args += [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("AKIN_BUILD_COMMAND", "programs"),
            self.define_from_variant("AKIN_BUILD_SUITE", "programs"),
            self.define_from_variant("AKIN_BUILD_KOKKOS_TOOL", "programs"),
        ]
        if self.spec.satisfies("+papi"):
            args.append(self.define("PAPI_ROOT", self.spec["papi"].prefix))
        else:
            args.append(self.define("AKIN_PAPI_LIBRARY", ""))
        return args
