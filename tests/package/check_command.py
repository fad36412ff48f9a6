"""Checks the border between the library and the akin command.

The command uses only public calls, and the library's messages name none of the command's flags.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / "tools/akin"

# This folder may use the library's internals. Its self_check.hpp says why.
EXEMPT = "check/"

# A library message may name a flag of another tool that the command happens to have too.
OTHER_TOOLS = re.compile(r"\b(ncu|ulimit|dcgmi|perf stat|toplev|likwid-perfctr|nsys|rocpd2csv) ")


def code_lines(folder):
    """Each line of C++ under the folder, without comments, with its path and its number."""
    for path in sorted(folder.rglob("*.[chi]pp")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            yield path, number, re.sub(r"(^|\s)//.*", "", line)


def strings_in(line):
    return re.findall(r'"((?:[^"\\]|\\.)*)"', line)


def private_uses():
    for path, number, line in code_lines(COMMAND):
        name = str(path.relative_to(COMMAND))
        reaches_in = re.search(r'\bdetail\b|AKIN_DETAIL|"check/(?!self_check\.hpp)', line)
        if reaches_in and not name.startswith(EXEMPT):
            yield f"tools/akin/{name}:{number} uses the library's internals: {line.strip()}"


def flags_of_command():
    strings = [text for _, _, line in code_lines(COMMAND) for text in strings_in(line)]
    names = [name for text in strings for name in text.split(",")]
    return {name for name in names if re.fullmatch(r"--?[a-z][a-z-]*", name)}


def message_faults():
    flags = flags_of_command()
    if "--where" not in flags:
        yield "the command's flags were not found"
    quoted = set()
    for path, number, line in code_lines(ROOT / "include"):
        for text in strings_in(line):
            quoted.update(re.findall(r"`[^`]+`", text))
            named = flags.intersection(re.findall(r"(?<![\w(-])--?[a-z][a-z-]*", text))
            # A string that is nothing but a flag is no message: readers parse command lines.
            if named and text not in flags and not OTHER_TOOLS.search(text):
                yield f"{path.relative_to(ROOT)}:{number} names {', '.join(sorted(named))}"
    translated = set(re.findall(r'{"(`[^`]+`)",', (COMMAND / "common/messages.hpp").read_text()))
    for name in sorted(translated - quoted):
        yield f"with_flags replaces {name}, which no message of the library has"
    for name in sorted(quoted - translated):
        if re.fullmatch(r"`\w+Options::\w+`", name):
            yield f"a message of the library names {name}, for which with_flags has no flag"


found = [*private_uses(), *message_faults()]
print(*found, f"{len(found)} faults", sep="\n")
sys.exit(bool(found))
