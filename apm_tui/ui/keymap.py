"""The action table with the user's own keys laid over it."""

import re
from collections.abc import Iterator, Mapping

from apm_tui.core.errors import UsageError
from apm_tui.core.model import Problem
from apm_tui.ui.actions import ACTIONS, SCOPE_TITLES, SHARED_SCOPES, Action

_SHOWN = {"escape": "esc", "pagedown": "pgdn", "pageup": "pgup"}


def _is_key(key: str) -> bool:
    """The usual ones are known without Textual, which the first screen must not wait for."""
    name = key.rpartition("+")[2]
    named = {each for action in ACTIONS for each in action.keys if len(each) > 1}
    if len(key) == 1 or name in named or re.fullmatch("[a-z]|f[1-9]|f1[0-2]", name):
        return True
    from textual.keys import Keys

    return name in {*Keys}


class Keymap:
    def __init__(self, remapped: Mapping[str, list[str]]) -> None:
        self.actions = {action.id: action for action in ACTIONS}
        for name, keys in remapped.items():
            if name not in self.actions:
                raise UsageError(f"config.toml: `keys.{name}` is not an action; docs/keys.md lists them")
            for key in keys:
                if not _is_key(key):
                    raise UsageError(f"config.toml: `keys.{name}` names `{key}`, which is not a key")
            self.actions[name] = self.actions[name]._replace(keys=tuple(keys))
        self._by_key: dict[tuple[str, str], Action] = {}
        for action in self.actions.values():
            scope = "" if action.scope in SHARED_SCOPES else action.scope
            for key in action.keys:
                if (rival := self._by_key.setdefault((scope, key), action)) is not action:
                    raise UsageError(
                        f"config.toml: `keys.{rival.id}` and `keys.{action.id}` both have `{key}`"
                    )
        self.problems = [*self._clashes()] if remapped else []

    def find(self, key: str, scope: str) -> Action | None:
        return self._by_key.get((scope, key)) or self._by_key.get(("", key))

    def shown(self, action: str) -> str:
        keys = self.actions[action].keys
        return _SHOWN.get(keys[0], keys[0]) if keys else "(no key)"

    def shown_in(self, action: Action, scope: str) -> str:
        """Nothing where the view has taken the key for an action of its own."""
        taken = action.keys and self.find(action.keys[0], scope) is not action
        return "" if taken else self.shown(action.id)

    def within(self, scope: str) -> list[Action]:
        """The actions that apply in a view, its own first."""
        own = [action for action in self.actions.values() if action.scope == scope]
        return own + [action for action in self.actions.values() if action.scope in SHARED_SCOPES]

    def _clashes(self) -> Iterator[Problem]:
        """A view's key wins over a shared one, which is meant only for the pairs that come that way."""
        usual = {action.id: set(action.keys) for action in ACTIONS}
        for (scope, key), own in self._by_key.items():
            shared = self._by_key.get(("", key))
            if scope and shared and usual[own.id].isdisjoint(usual[shared.id]):
                text = (
                    f"`keys.{shared.id}` and `keys.{own.id}` both have `{key}`. "
                    f"{SCOPE_TITLES[scope]} it runs `{own.id}`, not `{shared.id}`; move one of them"
                )
                yield Problem("config.toml", None, text)
