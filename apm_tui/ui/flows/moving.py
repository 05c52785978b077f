"""The movement keys."""

from apm_tui.core.errors import Refusal
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.kit.page import FAR, Page

_DETAIL_LINES = 4


def _page(app: Dashboard) -> Page:
    return app.view.detail_page() if app.zoomed else app.view.main_page()


def _move(app: Dashboard, lines: int) -> None:
    _page(app).move(lines)
    app.view.moved()


def do_down(app: Dashboard) -> None:
    _move(app, 1)


def do_up(app: Dashboard) -> None:
    _move(app, -1)


def do_page_down(app: Dashboard) -> None:
    _move(app, max(2, _page(app).height - 2))


def do_page_up(app: Dashboard) -> None:
    _move(app, -max(2, _page(app).height - 2))


def do_top(app: Dashboard) -> None:
    _move(app, -FAR)


def do_end(app: Dashboard) -> None:
    _move(app, FAR)


def do_detail_down(app: Dashboard) -> None:
    app.view.detail_page().scroll(_DETAIL_LINES)


def do_detail_up(app: Dashboard) -> None:
    app.view.detail_page().scroll(-_DETAIL_LINES)


def do_next_tab(app: Dashboard) -> None:
    raise Refusal("There are no tabs here")


do_previous_tab = do_next_tab


def do_open(app: Dashboard) -> None:
    raise Refusal("There is nothing to open here")


def do_back(app: Dashboard) -> None:
    if app.zoomed:
        app.zoomed = False
    else:
        app.pop()


def do_zoom(app: Dashboard) -> None:
    app.zoomed = not app.zoomed
