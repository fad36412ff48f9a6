"""Checks the layout of include/akin against docs/architecture.md."""

import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include"


def folders(names):
    return [f"akin/detail/{name}/" for name in names.split()]


# Each layer: its own files, the libraries that it uses, and the layers that it stands on.
LAYERS = {
    "marking": (["akin/scope.hpp", *folders("marking")], [], []),
    "support": (["akin/detail/api.hpp", "akin/model/error.hpp", *folders("support")], ["fmt/"], []),
    "model": (["akin/model/", *folders("profile features limit merge")], [], ["support"]),
    "collector": (
        ["akin/collect/", *folders("collect system")],
        [],
        ["marking", "model"],
    ),
    "back ends": (
        ["akin/backends/", *folders("counters gpu sampler")],
        ["Zydis/", "elfutils/", "gelf.h", "dwarf.h", "papi", "cuda", "cupti"],
        ["collector"],
    ),
    "formats": (["akin/io/", *folders("formats")], ["nlohmann/"], ["model"]),
    "store": (
        ["akin/io/parts_folder.hpp", *folders("collect/store")],
        [],
        ["collector", "formats"],
    ),
    "startup": (
        ["akin/backends/doctor.hpp", "akin/backends/program_run.hpp", *folders("startup")],
        [],
        ["back ends", "store"],
    ),
    "analyses": (
        [
            "akin/analysis/",
            *folders("numeric compare match cluster coverage diff predict portability"),
        ],
        ["Eigen/"],
        ["model"],
    ),
    "rendering": (["akin/report/figure.hpp", *folders("render")], ["nlohmann/"], ["model"]),
    "reports": (
        ["akin/report/", *folders("show page [a-z]+/report")],
        [],
        ["analyses", "rendering"],
    ),
    "similarity": (["akin/similarity.hpp"], [], ["collector", "analyses"]),
    "top": (
        ["akin/akin.hpp", "akin/integrations/", *folders("catch2 kokkos mpi")],
        ["catch2/", "Kokkos", "mpi"],
        ["similarity", "startup", "reports"],
    ),
}
LIBRARIES = [library for _, libraries, _ in LAYERS.values() for library in libraries]


@cache
def includes(header):
    return re.findall(r'^\s*#\s*include\s*[<"](.*?)[>"]', (HEADERS / header).read_text(), re.M)


def is_public(header):
    return not header.startswith("akin/detail/")


def layer_of(header):
    """The layer whose pattern matches most of the path."""
    matches = [
        (found.end(), name)
        for name, (patterns, _, _) in LAYERS.items()
        for pattern in patterns
        if (found := re.match(pattern, header))
    ]
    return max(matches)[1] if matches else None


def layers_under(layer):
    return {layer}.union(*map(layers_under, LAYERS[layer][2]))


def layer_faults(header):
    layer = layer_of(header)
    if layer is None:
        yield f"{header} is in no layer"
        return
    allowed = layers_under(layer)
    libraries = tuple(library for name in allowed for library in LAYERS[name][1])
    for name in includes(header):
        if name.startswith("akin/"):
            if layer_of(name) not in allowed:
                yield f"{header} ({layer}) includes {name} ({layer_of(name)})"
            if name.endswith(".ipp") and not is_public(header):
                yield f"{header} includes {name}, which only its public header may do"
        elif name.startswith(tuple(LIBRARIES)):
            if not name.startswith(libraries):
                yield f"{header} ({layer}) includes {name}"
        elif name.endswith("pp"):
            yield f"{header} includes {name}, which is not spelt <akin/...>"


def cycle_faults(header, path, complete):
    """Follows the includes as the preprocessor does for a header-only program.

    A public header is complete once its declarations are, so its definitions may include it.
    """
    if header in complete:
        return
    if header in path:
        yield "a header is needed before it is complete: " + " > ".join([*path, header])
        return
    for name in includes(header):
        if name.endswith(".ipp"):
            complete.add(header)
        if name.startswith("akin/"):
            yield from cycle_faults(name, [*path, header], complete)
    complete.add(header)


def definition_faults(files):
    """A file of definitions is part of one public header, and of one source file of libakin."""
    sources = "".join(path.read_text() for path in (ROOT / "tools/library").glob("*.cpp"))
    for file in (file for file in files if file.endswith(".ipp")):
        if sum(file in includes(header) for header in files) != 1:
            yield f"{file} must be included by one public header"
        if sources.count(f"<{file}>") != 1:
            yield f"{file} must be included by one file of tools/library"


def set_faults(files):
    """Analyses, reports and the command know features only through their definitions."""
    sets = list((HEADERS / "akin/detail/features/sets").glob("*.hpp"))
    definitions = "".join(path.read_text() for path in sets)
    names = "|".join(re.findall(r"BuiltinSet define_(\w+)_set", definitions))
    constants = "|".join(re.findall(r"^inline constexpr [^=]*?(\w+) =", definitions, re.M))
    particular = re.compile(
        rf"""akin/detail/features/(sets|topdown|estimates)/
          | ^[^"]*("[^"]*"[^"]*)*"[^"]*\b({names})\.[a-z"]  # a feature's name, in a string
          | \b({names})_set\b
          | \b({constants})\b""",
        re.X,
    )
    layers = ("analyses", "rendering", "reports")
    paths = [HEADERS / file for file in files if layer_of(file) in layers]
    # The checks of `akin doctor`, in a folder below, test particular features.
    command = [p for p in (ROOT / "tools/akin").rglob("*.[ch]pp") if p.parent.name != "check"]
    for path in [*paths, *command]:
        for number, line in enumerate(path.read_text().splitlines(), 1):
            code = line.split("//")[0]
            if code.startswith("#include") and "/features/" not in code:
                continue
            if particular.search(code):
                yield f"{path.relative_to(ROOT)}:{number} knows a particular set: {code.strip()}"


def settings_faults(files):
    """One header reads akin's variables, and one function those of other tools."""
    own_variable = re.compile(r'"AKIN_[A-Z_]*"')
    # scope.hpp checks AKIN_OUTPUT in a program that has no collector.
    may_name = {"akin/detail/collect/settings.hpp", "akin/scope.hpp"}
    may_call_getenv = {"akin/detail/system/environment_variable.hpp", "akin/scope.hpp"}
    may_call_getenv.add("akin/detail/sampler/program/process_facts.hpp")  # of another process
    for file in files:
        for number, line in enumerate((HEADERS / file).read_text().splitlines(), 1):
            code = line.split("//")[0]
            if file not in may_name and own_variable.search(code):
                yield f"{file}:{number} reads an AKIN_ variable; add it to collect/settings.hpp"
            if file not in may_call_getenv and re.search(r"getenv\b|\benviron\b", code):
                yield f"{file}:{number} reads the environment; call detail::environment"


files = sorted(str(path.relative_to(HEADERS)) for path in HEADERS.rglob("*.[hi]pp"))
found = [fault for file in files for fault in layer_faults(file)]
found += [fault for file in filter(is_public, files) for fault in cycle_faults(file, [], set())]
found += definition_faults(files)
found += set_faults(files)
found += settings_faults(files)
print(*found, f"{len(files)} headers, {len(found)} faults", sep="\n")
sys.exit(bool(found) or not files)
