"""A small workspace of each system other than APM itself, with something in it that needs the user.

Each builder returns its root. `kugetsu` takes a repository of tests.support.github or tests.support.gitea.
"""

import json

from apm_tui.system.forge.setting import name_forge, save_forge

GEM_PLAN = "20260910-seed-swap"
GEM_NEW_PLAN = "20260820-frost-alerts"
TOKEN_VARIABLE = "GARDEN_FORGE_TOKEN"


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        (root / path).write_text(text, encoding="utf-8")
    return root


def gem_team(root):
    """`decision/match` has failed in the default plan. The older GEM_NEW_PLAN waits for approval."""
    return write(
        root,
        {
            "apm.yml": "name: allotments\n",
            ".apm/agents/gem-orchestrator.agent.md": "# Orchestrator\n",
            "docs/PRD.yaml": "product: Allotments\ngoal: Less waste on the plots\n",
            f"docs/plan/{GEM_PLAN}/plan.yaml": SEED_SWAP,
            f"docs/plan/{GEM_PLAN}/research_findings.md": "# Findings\n\nMost swaps happen in March.\n",
            f"docs/plan/{GEM_NEW_PLAN}/plan.yaml": FROST_ALERTS,
        },
    )


def agentful(root):
    """`decision/decision-002` is open, with two options."""
    return write(
        root,
        {
            ".claude/product/index.md": TOOL_SHED,
            ".agentful/state.json": {
                "current_task": "loans",
                "current_phase": "implementing",
                "iterations": 7,
                "blocked_on": ["reminders"],
                "circuit_breaker": {"state": "closed", "consecutive_failures": 0},
            },
            ".agentful/completion.json": {
                "features": {
                    "catalogue": {"status": "complete", "score": 100},
                    "loans": {
                        "status": "in_progress",
                        "score": 60,
                        "subtasks": {"borrow": {"status": "complete"}, "give-back": {"status": "pending"}},
                    },
                    "reminders": {"status": "blocked", "score": 0},
                    "repairs": {"status": "pending"},
                },
                "gates": {"tests_passing": True, "coverage_80": False, "security_clean": False},
                "overall_progress": 41,
            },
            ".agentful/last-validation.json": {
                "timestamp": "2026-09-10T08:30:00Z",
                "overall": "failed",
                "checks": {"tests": {"passed": True}, "coverage": {"passed": False}},
                "must_fix": ["Coverage is 72%"],
            },
            ".agentful/decisions.json": {
                "pending": [
                    {
                        "id": "decision-002",
                        "question": "How do we remind someone of a late tool?",
                        "options": ["By email", "By text message"],
                        "context": "Texts cost money, but half the members gave no email address.",
                        "blocking": ["reminders"],
                    }
                ],
                "resolved": [{"id": "decision-001", "question": "How long is a loan?", "answer": "A week"}],
            },
        },
    )


def kugetsu(root, repository, monkeypatch):
    """`decision/1` awaits approval and has the pull request #6; `decision/2` is blocked."""
    repository.open_issue("Watering rota", "Share out the summer watering.")
    repository.comment(1, "The rota takes members in turn. Is that the scope you want?")
    repository.label(1, "need-user-approval")
    repository.open_issue("Rain gauge", "Skip a turn after rain.", ["in-progress", "blocked"])
    repository.comment(2, "Which weather station should I read?")
    repository.open_issue("Plot map", labels=["wip"])
    repository.open_issue("Compost log")
    repository.close(repository.open_issue("Member list"))
    rota = "def on_duty(members, week):\n    return members[week % len(members)]\n"
    repository.open_pull("Add the rota", "Closes #1", "rota.py", rota)
    return connect(root, repository, monkeypatch)


def connect(root, repository, monkeypatch, token=None):
    """Name the repository as `root`'s forge. The keyring of whoever runs the tests is never opened."""
    root.mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setenv(TOKEN_VARIABLE, repository.tokens["human"] if token is None else token)
    save_forge(root.resolve(), name_forge(repository.url, repository.name, repository.kind, TOKEN_VARIABLE))
    return root


def poll(adapter):
    """Read as if the time between polls had passed."""
    adapter.poll_seconds = 0
    return adapter.read()


SEED_SWAP = f"""\
plan_id: {GEM_PLAN}
status: in_progress
created_at: 2026-09-10
revision: 2
replan_count: 1
baseline:
  objective: Let plot holders swap spare seeds
  acceptance_criteria:
    - A holder can offer seeds and ask for others
replan:
  reason: Matching needed a Task of its own
  added_tasks: [match]
tasks:
  - id: offers
    title: Store seed offers
    wave: 1
    agent: gem-implementer
    status: completed
  - id: match
    title: Match offers to wishes
    description: |
      Pair each wish with the oldest offer of that variety.
    wave: 2
    agent: gem-implementer
    status: failed
    retries_used: 3
    acceptance_criteria:
      - No packet is promised twice
      - Variety names match in any letter case
  - id: page
    title: Swap page
    wave: 2
    agent: gem-implementer
    status: in_progress
  - id: review
    title: Review the swap
    wave: 3
    agent: gem-reviewer
    status: pending
"""

FROST_ALERTS = f"""\
plan_id: "{GEM_NEW_PLAN}"
objective: |
  Warn plot holders of frost
  the evening before
created_at: "2026-08-20"
status: pending_approval
open_questions:
  - Is 2 degrees the right threshold?
tasks:
  - id: T1
    title: Read the forecast
    agent: gem-implementer
    status: pending
    dependencies: []
  - id: T2
    title: Send the warning
    agent: gem-implementer
    status: pending
    dependencies:
      - T1
    acceptance_criteria:
      - One warning a night at most
"""

TOOL_SHED = """\
# Tool Shed - Product Specification

Members borrow the society's tools.

## Features

### 1. Catalogue - CRITICAL

- [x] List every tool

### 2. Loans - CRITICAL

- [x] Borrow a tool
- [ ] Give it back

### 3. Reminders - HIGH

- [ ] Remind after a week

### 4. Repairs - LOW

- [ ] Report a broken tool
"""
