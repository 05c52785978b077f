"""`t` and `T`: consent, live output, cancelling."""

import sys

from tests.support.dashboard import PRICED, dashboard


def gate(code):
    return f"[gates]\ntests = '''\"{sys.executable}\" -u -c \"{code}\"'''\n"


def leaving(marker):
    return gate(f"open(r'{marker}', 'a').write('x')")


async def test_a_projects_command_runs_only_once_agreed_and_again_when_it_changes(project, tmp_path):
    marker = tmp_path / "ran"
    project.write(".apm-tui.toml", leaving(marker))
    project.finish("1.1", PRICED)
    async with dashboard(project.root, (200, 30)) as user:
        await user.press("t")
        assert "Run this as the tests gate?" in user.screen
        await user.press("escape")
        assert not marker.exists()
        await user.press("t", "enter")
        await user.press("t")
        assert marker.read_text() == "xx"
    project.write(".apm-tui.toml", leaving(tmp_path / "other"))
    async with dashboard(project.root, (200, 30)) as user:
        await user.press("t")
        assert "Run this as the tests gate?" in user.screen


async def test_output_shows_as_it_comes_and_the_same_key_cancels(project, user_settings):
    user_settings(gate("import time; print(6 * 7, 'baskets'); time.sleep(300)"))
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        user.send("t")
        await user.sees("42 baskets")
        assert "t cancels" in user.screen
        await user.press("t")
        assert not user.app.live.running
        tests = next(
            one for one in user.app.live.evidence("backend-agent/report").findings if one.check == "tests"
        )
        assert tests.level == "unknown"


async def test_tests_that_fail_while_the_confirm_bar_is_open_block_the_approval(
    project, user_settings, tmp_path
):
    user_settings(f'[gates]\ntests = "until test -e {tmp_path}/go; do sleep 0.05; done; false"\n')
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        user.send("t")
        await user.sees("t cancels")
        user.send("a")
        await user.sees("enter copy")
        (tmp_path / "go").touch()
        await user.settle()
        await user.press("enter")
        assert "Blocked" in user.screen


async def test_a_result_goes_stale_when_the_work_changes(project, user_settings):
    user_settings(gate("print('fine')"))
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("t")
        project.work("1.1", {"shop.py": "# other\n"})
        await user.sees("Stale")


async def test_the_user_adds_a_gate_of_their_own(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("T", *"Add or", "enter", *"spelling", "enter", *"echo well spelt", "enter")
        assert "✓ spelling" in user.screen


async def test_running_on_arrival_is_opt_in_and_happens_once(project, user_settings, tmp_path):
    marker = tmp_path / "ran"
    user_settings(leaving(marker))
    project.finish("1.1", PRICED)
    async with dashboard(project.root):
        assert not marker.exists()
    user_settings("run_on_arrival = true\n" + leaving(marker))
    async with dashboard(project.root) as user:
        await user.until(marker.exists)
        await user.press("R")
        assert marker.read_text() == "x"
