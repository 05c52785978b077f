"""The product spec: its title, and the features that it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apm_tui.adapters.loose import folded
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import Document
from apm_tui.core.text import one_line
from apm_tui.system.files import Files

PRODUCT = ".claude/product"
INDEX = f"{PRODUCT}/index.md"
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_PRIORITY = re.compile(
    r"(?:[-–—:] ?|[\[(])(?:priority:? ?)?(critical|high|medium|low)(?: priority)?[\])]?$", re.I
)
_NUMBER = re.compile(r"^(?:(?:feature|domain) ?\d*:|\d+[.):](?:\d+\.?)*) ", re.I)
_GENERIC = re.compile(r"[-–—:|]? ?\bproduct spec(?:ification)?\b ?[-–—:|]?", re.I)


class Part(NamedTuple):
    """A feature or a domain as the spec has it."""

    id: str
    name: str
    priority: str
    body: str
    features: tuple["Part", ...] = ()


class Spec(NamedTuple):
    title: str | None = None
    features: tuple[Part, ...] = ()
    domains: tuple[Part, ...] = ()
    documents: tuple[Document, ...] = ()


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


def name_key(name: str) -> str:
    """The same for each way in which the files spell one name."""
    return slug(folded(name))


def ticks(body: str) -> tuple[int, int]:
    """Checkboxes ticked, and in all."""
    prose = "\n".join(map(folded, prose_lines(body)))
    boxes = re.findall(r"^[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]+\[([ xX])\]", prose, re.M)
    return len(boxes) - boxes.count(" "), len(boxes)


def read_spec(files: Files) -> Spec:
    index = files.parsed(INDEX, parse_index)
    spec = index.value if index else Spec()
    documents = [Document(INDEX, "Product specification", "Product", scope=True)] if index else []
    domains = []
    for folder in files.listing(f"{PRODUCT}/domains"):
        home = f"{PRODUCT}/domains/{folder.name}"
        pages = {f"{home}/index.md": folder.name} | {
            f"{home}/features/{entry.name}": entry.name[:-3]
            for entry in files.listing(f"{home}/features")
            if entry.name.lower().endswith(".md")
        }
        parts = []
        for path, name in pages.items():
            page = files.parsed(path, parse_page)
            part = page.value if page else Part("", "", "", "")
            parts.append(part._replace(id=name, name=part.name or name))
            if page:
                documents.append(Document(path, parts[-1].name, parts[0].name, scope=True))
        if len(parts) > 1 or parts[0].body:
            domains.append(parts[0]._replace(features=tuple(parts[1:])))
    if domains:
        order = {name_key(part.id): place for place, part in enumerate((*spec.domains, *spec.features))}
        domains.sort(key=lambda domain: order.get(name_key(domain.id), len(order)))
        spec = Spec(spec.title, (), tuple(domains))
    return spec._replace(documents=tuple(documents))


def parse_page(text: str) -> Part:
    heading, body = next(_sections(text, 1), ("", text))
    return _part(heading, body) or Part("", "", "", body.strip())


def parse_index(text: str) -> Spec:
    heading, _ = next(_sections(text, 1), ("", ""))
    title = _GENERIC.sub("", one_line(heading)).strip()
    features: list[Part] = []
    domains: list[Part] = []
    for written, body in _sections(text, 2):
        name = folded(written)
        if re.search(r"\bfeatures\b", name, re.I) and not re.search("future|out of scope", name, re.I):
            features += _parts(body, 3)
        elif re.search(r"\bdomains\b", name, re.I):
            for part in _parts(body, 3):
                # With no features under it, a domain's own checklist is all there is to follow.
                inner = tuple(one for one in _parts(part.body, 4) if ticks(one.body)[1])
                (domains if inner else features).append(part._replace(features=inner))
    return Spec(None if _unfilled(title) else title, tuple(features), tuple(domains))


def _parts(text: str, level: int) -> list[Part]:
    return [part for heading, body in _sections(text, level) if (part := _part(heading, body))]


def _part(heading: str, body: str) -> Part | None:
    name = _NUMBER.sub("", one_line(heading.replace("**", "")))
    priority = _PRIORITY.search(name)
    name = name[: priority.start()].strip(" -–—") if priority else name
    if _unfilled(name):
        return None
    return Part(slug(name) or name, name, priority[1].upper() if priority else "", body.strip())


def _unfilled(name: str) -> bool:
    return not name or (name.startswith("[") and name.endswith("]"))


def _sections(text: str, level: int) -> Iterator[tuple[str, str]]:
    """Each heading of this level with what is under it. Examples in fences and comments do not count."""
    heading: str | None = None
    lines: list[str] = []
    for line, prose in zip(text.split("\n"), prose_lines(text), strict=True):
        if (match := _HEADING.match(prose)) and len(match[1]) <= level:
            if heading is not None:
                yield heading, "\n".join(lines)
            heading, lines = match[2] if len(match[1]) == level else None, []
            continue
        lines.append(line)
    if heading is not None:
        yield heading, "\n".join(lines)
