#!/usr/bin/env python3
"""Writes docs/api from the comments of the public headers, by way of Doxygen's XML."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, parse

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = ROOT / "include"
REFERENCE = ROOT / "docs/api"
NOTICE = "<!-- Made by tools/api_reference.py. Edit the headers' comments, and run it again. -->"

# Each public folder has a page: its file, and its title.
PAGES = {
    "akin": ("core.md", "Scopes and the main headers"),
    "akin/collect": ("collect.md", "Measuring, and writing a back end"),
    "akin/backends": ("backends.md", "akin's back ends"),
    "akin/model": ("model.md", "Profiles, kernels and features"),
    "akin/analysis": ("analysis.md", "Analyses"),
    "akin/io": ("io.md", "Reading and writing files"),
    "akin/report": ("report.md", "Text, JSON and HTML reports"),
    "akin/integrations": ("integrations.md", "Catch2, Kokkos and MPI"),
}

INTRODUCTION = """\
All names are in the namespace `akin`, and failures throw `akin::Error`. The same declarations serve
the CMake targets `akin::akin` and `akin::compiled`. The [tutorial](../tutorial.md) shows the main
calls at work, and the [glossary](../glossary.md) explains the terms. A parameter marked
`/* any string */` takes a C string, a `std::string` or a `std::string_view`."""

DOXYFILE = """
INPUT = akin
RECURSIVE = YES
EXCLUDE = akin/detail
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
SEARCH_INCLUDES = NO
MACRO_EXPANSION = YES
EXPAND_ONLY_PREDEF = YES
PREDEFINED = AKIN_API= AKIN_DETAIL_NO_TEMPORARY= __attribute__(x)=
AUTOLINK_SUPPORT = NO
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
QUIET = YES
"""


@dataclass
class Declaration:
    name: str
    signature: str
    comment: str
    header: str
    line: int
    fields: list["Declaration"]  # data members, or enumerators
    members: list["Declaration"]  # the other members of a class


def escaped(text: str) -> str:
    """Keeps Markdown from taking `<akin/akin.hpp>` for a tag, or a product for emphasis."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = [re.sub(r"<(akin/.*?)>|([<*])", escape_match, part) for part in parts[::2]]
    return "".join(parts)


def escape_match(found: re.Match[str]) -> str:
    return f"`{found[0]}`" if found[1] else f"\\{found[0]}"


def markdown(node: Element) -> str:
    inner = (node.text or "") + "".join(markdown(child) + (child.tail or "") for child in node)
    forms = {"para": "{}", "ref": "{}", "computeroutput": "`{}`", "ndash": "--"}
    if node.tag not in forms:
        sys.exit(f"A comment has markup that the reference can't show, <{node.tag}>: {inner}")
    return forms[node.tag].format(inner)


def comment_of(node: Element) -> str:
    paragraphs = node.findall("briefdescription/para") + node.findall("detaileddescription/para")
    return "\n\n".join(escaped(" ".join(markdown(each).split())) for each in paragraphs)


def code(node: Element, path: str) -> str:
    """The C++ in a child of `node`, spaced as in the headers."""
    text = " ".join("".join(t for each in node.findall(path) for t in each.itertext()).split())
    text = re.sub(r"< | >| (?=[&*]+(?:[\w>,)]|$| =))", lambda found: found[0].strip(), text)
    text = re.sub(r"(?<=[\w>])([&*]+)(?=\w)", r"\1 ", text)
    return re.sub(r" ?= ?", " = ", text).strip()


def template_of(node: Element) -> str:
    parameters = [
        f"{code(each, 'type')} {code(each, 'declname')}".strip()
        + (f" = {code(each, 'defval')}" if code(each, "defval") else "")
        for each in node.findall("templateparamlist/param")
    ]
    # `Unused` only delays an instantiation, and callers never give it.
    shown = [each for each in parameters if not each.startswith("class Unused")]
    return f"template <{', '.join(shown)}>\n" if shown else ""


def signature_of(node: Element, name: str) -> str:
    kind, type_name = node.get("kind"), code(node, "type")
    if kind == "define":
        parameters = ", ".join(each.text or "" for each in node.findall("param/defname"))
        return f"#define {name}({parameters})" if parameters else f"#define {name}"
    if kind in ("class", "struct"):
        base = code(node, "basecompoundref").removeprefix("akin::")
        is_shown = base and "detail::" not in base
        return template_of(node) + f"{kind} {name}" + (f" : public {base};" if is_shown else ";")
    if kind == "enum":
        return f"enum class {name};" if node.get("strong") == "yes" else f"enum {name};"
    if kind == "typedef":
        return f"using {name} = {type_name};"
    words = [word for word in ("static", "explicit", "constexpr") if node.get(word) == "yes"]
    words += ["virtual"] if node.get("virt", "non-virtual") != "non-virtual" else []
    words += [word for word in type_name.split() if word not in words]
    start = " ".join([*words, name])
    if kind != "function":
        value = code(node, "initializer")
        return f"{start} {value}" if value.startswith("=") else start + value
    arguments = code(node, "argsstring").replace("detail::Name", "/* any string */")
    if len(start + arguments) >= 100:  # breaks at the commas that are outside <> and {}
        arguments = "(\n    " + re.sub(r", (?![^<{]*[>}])", ",\n    ", arguments[1:])
    return f"{template_of(node)}{start}{arguments};"


def is_public(node: Element) -> bool:
    """Leaves out what is private, and what only akin itself can name or call."""
    name = code(node, "qualifiedname") or code(node, "compoundname") or code(node, "name")
    return (
        node.get("prot") != "private"
        and node.get("kind") != "friend"
        and not re.search(r"\bdetail::|^AKIN_DETAIL_", name)
        and not re.search(r"\bdetail::(?!Name\b)", code(node, "argsstring"))
    )


def declaration_of(node: Element, scope: str = "") -> Declaration:
    name = scope + (node.findtext("name") or code(node, "compoundname"))
    name = name.removeprefix("akin::")
    place = node.findall("location")[0]
    header, line = place.attrib["file"], int(place.attrib["line"])
    fields = [
        Declaration(code(each, "name"), code(each, "name"), comment_of(each), header, line, [], [])
        for each in node.findall("enumvalue")
    ]
    inner = list(filter(is_public, node.findall("sectiondef/memberdef")))
    fields += [declaration_of(each) for each in inner if each.get("kind") == "variable"]
    members = [declaration_of(each) for each in inner if each.get("kind") != "variable"]
    members.sort(key=lambda member: member.line)
    signature = signature_of(node, name)
    return Declaration(name, signature, comment_of(node), header, line, fields, members)


def declarations_in(folder: Path) -> Iterator[Declaration]:
    for file in folder.glob("*.xml"):
        for compound in parse(file).findall("compounddef"):
            kind, name = compound.get("kind"), code(compound, "compoundname")
            if kind in ("class", "struct", "union"):
                yield from [declaration_of(compound)] if is_public(compound) else []
            else:
                scope = f"{name}::" if kind == "namespace" else ""
                for member in filter(is_public, compound.findall("sectiondef/memberdef")):
                    yield declaration_of(member, scope)


def read_headers() -> dict[str, list[Declaration]]:
    """Each public header, with its declarations in their order."""
    paths = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.hpp"))
    headers: dict[str, list[Declaration]] = {p: [] for p in paths if "/detail/" not in p}
    with tempfile.TemporaryDirectory() as scratch:
        # Doxygen warns of each name from detail/, which it doesn't read.
        settings = f'{DOXYFILE}XML_OUTPUT = "{scratch}"\nWARN_LOGFILE = "{scratch}/warnings"\n'
        subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=INCLUDE, check=True)
        for each in sorted(declarations_in(Path(scratch)), key=lambda d: (d.line, d.signature)):
            headers[each.header].append(each)
    return headers


def purpose_of(header: str) -> str:
    """The comment at the top of a header. Doxygen ignores it, as it has only two slashes."""
    found = re.match(r"(//.*\n)*", (INCLUDE / header).read_text(encoding="utf-8"))
    text = re.sub(r"(?m)^// ?", "", found[0] if found else "")
    return "\n\n".join(escaped(" ".join(each.split())) for each in text.split("\n\n"))


def missing_comments(headers: dict[str, list[Declaration]]) -> Iterator[str]:
    for header, declarations in headers.items():
        if not purpose_of(header):
            yield f"include/{header}:1: the header doesn't start with a // comment"
        if str(Path(header).parent) not in PAGES:
            yield f"include/{header}:1: its folder is not in PAGES of tools/api_reference.py"
        for outer in declarations:
            for each in [outer, *outer.fields, *outer.members]:
                if not each.comment:
                    yield f"include/{header}:{each.line}: {each.name} has no /// comment"


def table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    cells = [[cell.replace("|", "\\|").replace("\n\n", " ") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def blocks_of(declaration: Declaration) -> Iterator[str]:
    yield f"```cpp\n{declaration.signature}\n```"
    yield declaration.comment
    if declaration.fields:
        heading = "Value" if declaration.signature.startswith("enum") else "Field"
        rows: list[tuple[str, ...]] = [(f"`{f.signature}`", f.comment) for f in declaration.fields]
        yield table((heading, "Meaning"), rows)
    for member in declaration.members:
        yield from blocks_of(member)


def header_section(header: str, declarations: list[Declaration]) -> Iterator[str]:
    yield f"## [`<{header}>`](../../include/{header})"
    yield purpose_of(header)
    overloads = defaultdict(list)
    for each in declarations:
        overloads[each.name].append(each)
    for name, group in overloads.items():
        yield f"### `{name}`"
        for each in group:
            yield from blocks_of(each)


def index_row(page: str, header: str, declarations: list[Declaration]) -> tuple[str, ...]:
    anchor = re.sub(r"\W", "", header)
    first_sentence = re.split(r"(?<=\.)\s", purpose_of(header))[0]
    names = ", ".join(dict.fromkeys(f"`{each.name}`" for each in declarations))
    return f"[`{Path(header).name}`]({page}#{anchor})", first_sentence, names


def pages_of(headers: dict[str, list[Declaration]]) -> dict[str, str]:
    """The text of each page, by the name of its file."""
    index = [NOTICE, "# API reference", INTRODUCTION]
    pages = {"README.md": index}
    for folder, (page, title) in PAGES.items():
        own = [each for each in headers.items() if str(Path(each[0]).parent) == folder]
        rows = [index_row(page, *each) for each in own]
        index += [f"## [{title}]({page})", table((f"In `{folder}/`", "Purpose", "Declares"), rows)]
        pages[page] = [NOTICE, f"# {title}", "A part of the [API reference](README.md)."]
        pages[page] += [block for each in own for block in header_section(*each)]
    return {page: "\n\n".join(blocks) + "\n" for page, blocks in pages.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if docs/api is out of date")
    is_check = parser.parse_args().check

    headers = read_headers()
    if faults := list(missing_comments(headers)):
        sys.exit("\n".join(faults))
    pages = pages_of(headers)
    present = {path.name: path.read_text(encoding="utf-8") for path in REFERENCE.glob("*.md")}
    stale = sorted(name for name in {*pages, *present} if pages.get(name) != present.get(name))
    if stale and is_check:
        sys.exit(f"Out of date in docs/api: {', '.join(stale)}. Run tools/api_reference.py")
    REFERENCE.mkdir(exist_ok=True)
    for name in stale:
        if name in pages:
            (REFERENCE / name).write_text(pages[name], encoding="utf-8")
        else:
            (REFERENCE / name).unlink()


if __name__ == "__main__":
    main()
