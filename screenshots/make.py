"""Takes the pictures in this folder from the real app: `python -m screenshots.make`."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest import MonkeyPatch  # noqa: PT013

from apm_tui.demo import ScriptedAgents, build
from tests.support import systems
from tests.support.dashboard import PAGE, PRICED, User, dashboard
from tests.support.github import GitHub
from tests.support.project import Project

WIDE, USUAL, NARROW = (140, 34), (110, 28), (60, 20)


async def shoot(user: User, name: str) -> None:
    await user.settle()
    await user.pilot.pause(0.3)
    picture = user.terminal.export_screenshot(title="apm-tui", simplify=True)
    # A picture in a README may load no font, so it names the ones that readers have.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code, monospace", "Menlo, 'DejaVu Sans Mono', Consolas, monospace")
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1).replace(
        "font-size: 20px", "font-size: 20.26px"
    )
    Path(__file__).with_name(f"{name}.svg").write_text(picture, encoding="utf-8")


async def demo(root: Path) -> None:
    build(root)
    agents = ScriptedAgents(root)

    async def answered(user: User) -> None:
        while await asyncio.to_thread(agents.step):
            pass
        await asyncio.sleep(0.5)
        await user.press("R", "g")

    async with dashboard(root, WIDE) as user:
        await user.press("a", "enter")
        await answered(user)
        await user.press("a", "enter", "a", "enter")
        await answered(user)
        await user.press("t")
        await user.press("[")
        await shoot(user, "inbox")
        await user.press("d", "/", *"return [share]", "enter", "escape", "c")
        await user.press(*"1000 split three ways comes to 999. Who pays the last penny?", "enter")
        await user.press("b", "enter", "enter", "a", "enter")
        await answered(user)
        await user.press("d")
        await shoot(user, "review")
        await user.press("a", "enter")
        await answered(user)
        await user.press("3", "t")
        await user.press("]")
        await shoot(user, "closure")
    async with dashboard(root, USUAL) as user:
        await user.press("ctrl+t", "2")
        await shoot(user, "graph")
    async with dashboard(root, NARROW) as user:
        await user.press("a", "enter", "a")
        await shoot(user, "narrow")


def variant(root: Path, column: str, owner: str, status: str) -> Path:
    project = Project(root)
    for task, files, slug in (("1.1", PRICED, "backend-agent"), ("1.2", PAGE, "frontend-agent")):
        project.dispatch(task)
        project.work(task, files)
        project.write(f".apm/bus/{slug}/task.md", "")
    project.log("1.1", status, outputs=["shop.py"], findings="Prices with tax need a rule for rounding.")
    tracker = (root / ".apm/tracker.md").read_text()
    project.write(
        ".apm/tracker.md", tracker.replace("| Agent |", f"| {column} |").replace("frontend-agent", owner)
    )
    return root


async def other_systems(folder: Path) -> None:
    forge = GitHub()
    with MonkeyPatch.context() as patch:
        scenes = {
            "apm-auto": (variant(folder / "auto", "Domain", "frontend", "Partial"), ()),
            "apm-semi": (variant(folder / "semi", "Owner", "User", "Success"), ("j", "j", "u")),
            "gem-team": (systems.gem_team(folder / "allotments"), ("a",)),
            "agentful": (systems.agentful(folder / "tool-shed"), ("a",)),
            "kugetsu": (systems.kugetsu(folder / "plots", forge, patch), ()),
        }
        for name, (root, keys) in scenes.items():
            async with dashboard(root, USUAL) as user:
                await user.press(*keys)
                await shoot(user, name)
    forge.stop()


async def main() -> None:
    with TemporaryDirectory() as name:
        home = Path(name)
        (home / "apm-tui").mkdir()
        (home / "apm-tui/config.toml").write_text('[gates]\ntests = "python3 -m unittest"\n')
        (home / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.invalid\n")
        # A private home and no display keep the real settings and clipboard out of it.
        for variable in ("TMUX", "NO_COLOR"):
            os.environ.pop(variable, None)
        os.environ.update(HOME=name, XDG_CONFIG_HOME=name, XDG_STATE_HOME=name, SSH_CONNECTION="none")
        os.environ["COLORTERM"] = "truecolor"
        await demo(home / "tea-room")
        await other_systems(home)


if __name__ == "__main__":
    asyncio.run(main())
