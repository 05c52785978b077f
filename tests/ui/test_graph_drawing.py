"""What the eye can read from the drawn characters alone."""

import random
import unicodedata

import pytest
from rich.cells import cell_len

from apm_tui.ui.kit.page import FAR
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.views.graph.cards import heading
from apm_tui.ui.views.graph.page import GraphPage
from apm_tui.ui.views.graph.picture import MARGIN, Picture
from apm_tui.ui.views.graph.scene import Scene
from tests.support.graphs import AGENTS, board_of, planned, task

DARK = Palette("dark")
STEPS = {"UP": (0, -1), "DOWN": (0, 1), "LEFT": (-1, 0), "RIGHT": (1, 0)}


def arms(glyph):
    name = unicodedata.name(glyph).replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT")
    return {STEPS[word] for word in name.split() if word in STEPS} if name.startswith("BOX") else set()


def traced(scene, section, downward):
    """Each (need, Task) pair that a line joins, by any route, and the characters on the way."""
    picture = Picture(scene, section, 1500, 40, downward=downward)
    selected = scene.outline.sections[section].tasks[0]
    lines = picture.lines(scene, selected, range(picture.layout.height), DARK)
    grid = [strip.text[MARGIN:] for strip in lines]
    flow, found = (0, 1) if downward else (1, 0), {}
    owners = {
        (x, y): picture.nodes[slot].ids
        for slot, box in picture.layout.boxes.items()
        for x in range(box.x, box.x + box.width)
        for y in range(box.y, box.y + box.height)
    }
    for (x, y), needs in owners.items():
        start = x + flow[0], y + flow[1]
        if (
            start in owners
            or start[1] == len(grid)
            or (-flow[0], -flow[1]) not in arms(grid[start[1]][start[0]])
        ):
            continue
        ways = [(x, y, flow, "")]
        for x, y, step, seen in ways:
            x, y, back = x + step[0], y + step[1], (-step[0], -step[1])
            if (x, y) in owners:
                found |= {(need, owners[x, y][0]): seen for need in needs if step == flow}
            elif back in arms(grid[y][x]):
                ways += [(x, y, way, seen + grid[y][x]) for way in arms(grid[y][x]) - {back}]
            else:
                assert arms(grid[y][x]) == {step[::-1], back[::-1]}, "a line ends in the air"
                ways.append((x, y, step, seen))
    return found


def tangle(seed):
    chance = random.Random(seed)
    names = [f"{stage}.{n}" for stage in (1, 2) for n in range(chance.randint(1, 14))]
    density, agents = chance.choice((0.1, 0.25, 0.6)), AGENTS[: chance.randint(1, 3)]
    for place, name in enumerate(names):
        needs = [need for need in names[:place] if chance.random() < density]
        needs += [chance.choice([*names, "9.9"])] * (chance.random() < 0.1)
        yield task(name, " ".join(needs), chance.choice(agents), chance.choice(("done", "waiting")))


def chip(page, width=100, height=30):
    parts = (part for strip in page.lines(width, height, DARK) for part in strip)
    return "".join(part.text for part in parts if part.style == DARK.style("chip"))


def shown(page, width=100, height=30):
    return [strip.text for strip in page.lines(width, height, DARK)]


@pytest.mark.parametrize("downward", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_tracing_the_lines_gives_back_the_dependencies_and_dashes_mean_another_agent(seed, downward):
    scene = Scene(board_of(*tangle(seed)))
    found = traced(scene, 0, downward) | traced(scene, 1, downward)
    assert set(found) == {(need, task.id) for task in scene.tasks.values() for need in task.deps}
    for (need, name), glyphs in found.items():
        if need[0] == name[0] and not scene.outline.in_cycle(need, name):
            assert bool(set(glyphs) & set("╌╍╎╏")) == (scene.tasks[need].agent != scene.tasks[name].agent)


def test_only_the_longest_chain_of_unfinished_tasks_is_heavy():
    tasks = [task("1.1", status="done"), task("1.2", "1.1"), task("1.3", "1.2"), task("1.4", "1.3")]
    found = traced(Scene(board_of(*tasks, task("1.5"), task("1.6", "1.5"))), 0, downward=False)
    assert {edge for edge, glyphs in found.items() if "━" in glyphs} == {("1.2", "1.3"), ("1.3", "1.4")}


def test_the_selected_tasks_edges_are_lit():
    page = GraphPage(Scene(board_of(task("1.1"), task("1.2", "1.1"), task("1.3"), task("1.4", "1.3"))))
    for name in ("1.2", "1.3"):
        page.select(name)
        lit = [
            strip.text
            for strip in page.lines(100, 30, DARK)
            if any(arms(part.text[0]) and part.style == DARK.style("accent bold") for part in strip)
        ]
        assert [name in line for line in lit] == [True]


@pytest.mark.parametrize("downward", [False, True])
@pytest.mark.parametrize("size", [(56, 10), (76, 13), (136, 28), (16, 2), (3, 1)])
def test_the_selected_card_is_always_in_view_and_wide_text_keeps_its_columns(size, downward):
    tasks = [task._replace(title="实现用户登录接口与会话管理", agent="后端") for task in planned(3, 12)]
    page = GraphPage(Scene(board_of(*tasks)))
    page.downward, visited = downward, set()
    page.move(-FAR)
    for _ in tasks:
        lines = shown(page, *size)
        assert {cell_len(line) for line in lines} == {size[0]}
        assert size[0] < 20 or f" {page.selected} " in chip(page, *size)
        visited.add(page.selected)
        page.move(1)
    assert len(visited) == len(tasks)


def test_needing_a_whole_stage_is_one_tag():
    first = [task(f"1.{n}", status="done") for n in range(300)]
    second = [task(f"2.{n}", " ".join(need.id for need in first)) for n in range(300)]
    screen = "\n".join(shown(GraphPage(Scene(board_of(*first, *second, stage_word="Wave")))))
    assert screen.count("✓ Wave 1") == 1
    assert "▾ Wave 2 (1/13)" in screen


def test_a_huge_plan_lays_out_only_what_is_in_view():
    page = GraphPage(Scene(board_of(*planned(10, 1000))))
    page.move(FAR)
    assert any(page.selected in line for line in shown(page))
    assert page.selected.startswith("10.")
    assert len(page.scene.outline._drawables) < 6


def test_a_new_status_keeps_the_layout_and_a_new_task_keeps_the_selection():
    tasks = planned(2, 6)
    page = GraphPage(Scene(board_of(*tasks)))
    page.select("2.3")
    outline = page.scene.outline
    page.set_scene(Scene(board_of(*(task._replace(status="done") for task in tasks)), page.scene))
    assert page.scene.outline is outline
    assert "✓ 2.3" in chip(page)
    page.set_scene(Scene(board_of(task("0.1"), *tasks), page.scene))
    assert page.scene.outline is not outline
    assert page.selected == "2.3"
    page.set_scene(Scene(board_of(*(task for task in tasks if task.id != "2.3")), page.scene))
    assert page.selected == "2.4"


def test_a_folded_stage_does_not_call_what_a_task_blocks_a_need():
    scene = Scene(board_of(task("1.1"), task("1.2", "2.1"), task("2.1", "1.1")))
    said = DARK.line(heading(scene, 0, "2.1", 80, unfolded=False), 80).text
    assert "2.1 needs 1.1, blocks 1.2  " in said
