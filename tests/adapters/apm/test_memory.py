import pytest

from apm_tui.adapters.apm.task_log import parse_log


def test_logs_are_matched_by_number_oldest_first(ferry):
    names = ["task-1-1.log.md", "TASK-01-01.followup-2.LOG.md", "task-01-01.followup-10.log.md"]
    for name in [*names, "task-01-10.log.md", "task-01-01-notes.md"]:
        ferry.write(f"memory/stage-01/{name}", "Done.")
    assert ferry.task("1.1").logs == tuple(f".apm/memory/stage-01/{name}" for name in names)


def test_a_second_plan_does_not_inherit_the_first_plans_logs(ferry):
    ferry.log("1.1")
    ferry.log("1.2")
    ferry.log("2.1")
    ferry.write("memory/round2-stage-01/task-01-01.log.md", "Done.")
    ferry.send("report", "1.1", "log_path: .apm/memory/round2-stage-01/task-01-01.log.md")
    assert [task.logs for task in ferry.read().tasks] == [
        (".apm/memory/round2-stage-01/task-01-01.log.md",),
        (),
        (),
    ]


@pytest.mark.parametrize(
    ("section", "outputs"),
    [
        ("- `src/a.py`, `src/b.py` and `c.ts`", "src/a.py src/b.py c.ts"),
        ("- Created `src/a.py`: wraps `lib/old.py`", "src/a.py"),
        ("1. **Modified:** `app/[id]/page.tsx`", "app/[id]/page.tsx"),
        ("- src/a.py - the parser", "src/a.py"),
        ("- `src/` and `os.path`, `v1.2`, `src/*.py`, `https://example.invalid/a.js`", ""),
        ("- Deleted `src/a.py`\n- `src/b.py` (unchanged)\n- `a.py` → `b.py`", ""),
        ("- Uses `src/a.py`\n- `.apm/memory/a.log.md`\n- `/tmp/a.py`", ""),
        ("**Left unchanged:**\n- `src/a.py`\n\n**New:**\n- `src/b.py`", "src/b.py"),
    ],
)
def test_outputs_are_only_what_the_log_clearly_made(section, outputs):
    assert parse_log(f"## Output\n{section}\n").log.outputs == tuple(outputs.split())


def test_a_log_names_commands_and_flags_findings(ferry):
    text = (
        "---\nstatus: Partial\n---\n## Validação\n- `pytest -q`: 3 passed in `src/a.py`\n"
        "```\n$ npm test\n4 passing\n```\n## Important Findings\nNo rate limit.\n"
        "## Compatibility Concerns\nNone.\n"
    )
    ferry.write("memory/a.md", text)
    log = ferry.adapter().task_log("1.1", ".apm/memory/a.md")
    assert (log.task, log.outcome, log.commands) == ("1.1", "partial", ("pytest -q", "npm test"))
    assert log.flagged == ("No rate limit.",)


def test_the_pages_of_memory(ferry):
    (ferry.root / "AGENTS.md").write_text("Mine.\nAPM_RULES {\nUse {braces}.\n} //APM_RULES\nMine too.")
    ferry.write("spec.md", "---\ntitle: Ferry\n---\nBoats.")
    ferry.track(above="## Working Notes\n- Tides.\n## Task Tracking")
    ferry.write("memory/index.md", "## Stage Summaries\n### Stage 1 - Timetable\nIt runs.")
    ferry.write("memory/stage-02/stage-02.summary.md", "It sells.")
    ferry.write("memory/handoffs/manager/handoff-01.log.md", "Over.")
    ferry.log("1.1")
    adapter = ferry.adapter()
    snapshot = adapter.read()
    pages = {page.title: adapter.document(page.path) for page in snapshot.documents}
    assert list(pages) == [
        *("Spec", "Plan", "Rules", "Tracker notes", "Index", "Stage 2", "1.1 Sailings", "manager handoff-01")
    ]
    assert [page.title for page in snapshot.documents if page.scope] == ["Spec", "Plan", "Rules"]
    assert (pages["Spec"], pages["Rules"]) == ("Boats.", "Use {braces}.")
    assert pages["Tracker notes"] == "## Working Notes\n- Tides."
    assert [stage.summary for stage in snapshot.stages] == ["It runs.", "It sells."]


def test_no_page_is_read_from_outside(ferry, tmp_path):
    (tmp_path / "secret.md").write_text("Secret.")
    adapter = ferry.adapter()
    assert [adapter.document(path) for path in ("../secret.md", str(tmp_path / "secret.md"))] == ["", ""]


def test_a_page_that_fails_is_a_problem_until_it_reads(ferry):
    ferry.write("memory/a.md", b"\0")
    adapter = ferry.adapter()
    adapter.document(".apm/memory/a.md")
    assert [len(adapter.read().problems) for _ in range(2)] == [1, 1]
    ferry.write("memory/a.md", "Mended.")
    assert adapter.read().problems == ()
