"""Questions about commits, and merges that are tried in our store only."""

import re
from typing import NamedTuple

from apm_tui.core.errors import Failure
from apm_tui.system.git.runner import fields
from apm_tui.system.git.store import Entry, Store


class Logged(NamedTuple):
    id: str
    parents: list[str]
    time: float
    subject: str


class Merged(NamedTuple):
    tree: str
    conflicts: list[str]


def log(store: Store, *revisions: str) -> list[Logged]:
    """Newest first, and never a parent before its child."""
    output = store.recall("log", "-z", "--topo-order", "--format=%H%n%P%n%ct%n%s", *revisions, "--")
    rows = (record.split("\n", 3) for record in output.decode(errors="replace").split("\0")[:-1])
    return [Logged(name, parents.split(), float(time or 0), subject) for name, parents, time, subject in rows]


def merge_bases(store: Store, head: str, *others: str) -> list[str]:
    """The newest commits that `head` shares with any of the others."""
    if head in others:
        return [head]
    return store.ids("merge-base", "--all", head, *others, accept=(0, 1)) if others else []


def contains(store: Store, descendant: str, commit: str) -> bool:
    return bool(store.sizes([commit])) and merge_bases(store, commit, descendant) == [commit]


def fork_point(store: Store, head: str, *others: str) -> str:
    """One commit that holds all that `head` took from the others, made up if need be."""
    base, *more = merge_bases(store, head, *others) or [store.nothing]
    for other in more:
        if merged := merge(store, base, other):
            base = store.commit(_settled(store, merged, base, other), base, other)
    return base


def merge(store: Store, ours: str, theirs: str) -> Merged | None:
    """None where git cannot tell: it is older than 2.38, or an object is missing."""
    try:
        options = ("--write-tree", "-z", "--name-only", "--no-messages")
        found = fields(store.run("merge-tree", *options, ours, theirs, accept=(0, 1)))
    except Failure:
        return None
    return Merged(found[0], [path for path in found[1:] if path]) if found else None


def replay(store: Store, base: str, tree: str, onto: str) -> str:
    """The tree that the change from `base` to `tree` gives on another base. The change wins conflicts."""
    if base == onto:
        return tree
    root = store.commit(base)
    ours, theirs = store.commit(tree, root), store.commit(onto, root)
    if merged := merge(store, ours, theirs):
        return _settled(store, merged, ours, theirs)
    return store.with_entries(onto, {path: new for path, (_, new) in store.changes(base, tree).items()})


def _settled(store: Store, merged: Merged, ours: str, theirs: str) -> str:
    """The merged tree with our side of each conflict."""
    if not merged.conflicts:
        return merged.tree
    markers = rf"(?ms)^<{{7}} {ours}[^\n]*\n(.*?)^={{7}}\r?\n.*?^>{{7}} {theirs}[^\n]*\n".encode()
    entries = {}
    for path, (own, marked) in store.changes(ours, merged.tree).items():
        if path in merged.conflicts:
            entries[path] = own
            if own.exists and marked.mode.startswith("100"):
                content = re.sub(markers, rb"\1", store.run("cat-file", "blob", marked.blob))
                entries[path] = Entry(marked.mode, store.write_blob(content))
    return store.with_entries(merged.tree, entries)
