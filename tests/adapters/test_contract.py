"""What the rest of the program relies on, held against every adapter."""

import os
import re
import subprocess
import sys

import pytest

from apm_tui.adapters.registry import SYSTEM_NAMES, open_adapter, systems_in
from apm_tui.core.errors import UsageError
from apm_tui.core.model import MANAGER
from tests.support import systems
from tests.support.project import Project


def apm(root, request):
    project = Project(root)
    project.finish("1.1", {"shop.py": "def total(prices):\n    return sum(prices)\n"})
    project.dispatch("1.2")


def variant(name, column, owner):
    """No Worker has a bus: Task 1.1's log says that it failed, and the Manager hands off."""

    def build(root, request):
        project = Project(root)
        project.track("1.1", "Active")
        project.log("1.1", "Failed")
        tracker = (root / ".apm/tracker.md").read_text().replace("| Agent |", f"| {column} |")
        project.write(".apm/tracker.md", tracker.replace("frontend-agent", owner))
        project.write(".apm/metadata.json", f'{{"repository": "someone/{name}"}}')
        project.write(".apm/bus/manager/handoff.md", "Take over from Manager 1.\n")

    return build


BUILDERS = {
    "apm": apm,
    "apm-auto": variant("apm-auto", "Domain", "frontend"),
    "apm-semi": variant("apm-semi", "Owner", "User"),
    "gem-team": lambda root, request: systems.gem_team(root),
    "agentful": lambda root, request: systems.agentful(root),
    "kugetsu": lambda root, request: systems.kugetsu(
        root, request.getfixturevalue("github"), request.getfixturevalue("monkeypatch")
    ),
}


@pytest.fixture(params=SYSTEM_NAMES)
def system(request):
    return request.param


@pytest.fixture
def root(system, request, tmp_path):
    BUILDERS[system](tmp_path, request)
    return tmp_path


def files_in(root):
    return [path for path in sorted(root.rglob("*")) if path.is_file() and ".git" not in path.parts]


def outline(snapshot):
    messages = [message._replace(modified=0) for message in snapshot.messages]
    return snapshot._replace(messages=messages)


def test_it_is_found_from_below_with_no_flag(root, system):
    (root / "src/deep").mkdir(parents=True)
    adapter = open_adapter(root / "src/deep")
    assert (adapter.root, adapter.read().system) == (root, system)
    assert systems_in(root) == [adapter.name]
    assert open_adapter(root, system).read().system == system


def test_ids_are_unique_and_every_reference_resolves(root):
    snapshot = open_adapter(root).read()
    assert snapshot.tasks
    assert not [problem for problem in snapshot.problems if problem.level == "fail"]
    for things in (snapshot.stages, snapshot.tasks, snapshot.messages, snapshot.commands, snapshot.plans):
        assert len({thing.id for thing in things}) == len(things)
    tasks, stages = {task.id for task in snapshot.tasks}, [stage.id for stage in snapshot.stages]
    places = [stages.index(task.stage) for task in snapshot.tasks]
    assert places == sorted(places)
    assert all(set(task.deps) <= tasks for task in snapshot.tasks)
    assert all(
        set(message.tasks) <= tasks and message.stage in (None, *stages) for message in snapshot.messages
    )
    assert MANAGER in [agent.slug for agent in snapshot.agents]
    assert snapshot.plan in ("", *(choice.id for choice in snapshot.plans))


def test_every_verdict_on_offer_has_a_text_that_keeps_the_users_words(root):
    adapter = open_adapter(root)
    snapshot = adapter.read()
    assert snapshot.messages
    words = "Mind $words and ${this},\nand `that` too."
    for message in snapshot.messages:
        assert message.revision
        assert message.verdicts
        for verdict in message.verdicts:
            route = adapter.word(verdict, message, words)
            assert words in route.text
            assert not re.search(r"\$[a-z]", route.text.replace(words, ""))
            assert route.to in [agent.slug for agent in snapshot.agents]
        if "approve" in message.verdicts:
            assert adapter.word("approve", message, "") == message.route
        if message.kind == "decision":
            assert message.id.startswith("decision/")
            assert (message.agent, message.route.to) == (None, MANAGER)
            assert message.body


def test_the_same_state_gives_the_same_snapshot(root):
    adapter = open_adapter(root)
    first = adapter.read()
    assert adapter.read() == first
    for path in files_in(root):
        os.utime(path, (path.stat().st_atime, path.stat().st_mtime + 5))
    assert outline(open_adapter(root).read()) == outline(first)


def test_everything_that_it_shows_opens_is_watched_and_stays_unwritten(root):
    before = {path: path.read_bytes() for path in files_in(root)}
    adapter = open_adapter(root)
    snapshot, watches = adapter.read(), adapter.watches()
    assert watches or adapter.poll_seconds
    assert all(adapter.document(document.path).strip() for document in snapshot.documents)
    for shown in (*snapshot.documents, *snapshot.messages):
        path = root / shown.path
        assert not shown.path or any(
            watch.path in (path, path.parent) or (watch.recursive and watch.path in path.parents)
            for watch in watches
        )
    assert {path: path.read_bytes() for path in files_in(root)} == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_alike(root, encoding):
    plain = outline(open_adapter(root).read())
    for path in files_in(root):
        status = path.stat()
        path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert outline(open_adapter(root).read()) == plain


def test_no_damage_to_a_file_stops_a_read(root):
    running = open_adapter(root)
    good = running.read()
    for path in files_in(root):
        whole = path.read_bytes()
        for damaged in (b"", whole[: len(whole) // 2], b"[" * 5000, b"\x00\xff" * 99):
            path.write_bytes(damaged)
            assert open_adapter(root).read().system
            problems = running.read().problems
        if path in {root / message.path for message in good.messages}:
            assert path in [root / problem.path for problem in problems]
        path.write_bytes(whole)
    assert running.read().tasks == good.tasks


def test_an_unknown_plan_is_a_usage_error(root):
    with pytest.raises(UsageError):
        open_adapter(root, plan="no-such-plan").read()


def test_it_loads_no_other_adapter_and_no_forge_library_that_it_does_not_use(root, system):
    script = (
        "import sys, pathlib; from apm_tui.adapters.registry import open_adapter; "
        "open_adapter(pathlib.Path(sys.argv[1])).read(); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, root], capture_output=True, text=True, check=True)
    modules = done.stdout.split()
    assert len([name for name in modules if re.fullmatch(r"apm_tui\.adapters\.\w+\.adapter", name)]) == 1
    assert {"httpx", "keyring", "textual"} & set(modules) == ({"httpx"} if system == "kugetsu" else set())
