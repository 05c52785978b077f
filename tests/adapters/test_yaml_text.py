"""Our one pass over YAML's events builds what the library's own loader would."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.system.yaml_text import InvalidYaml, load_yaml

TEXTS = st.text("ab1.:- \n", max_size=6)
VALUES = st.recursive(TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=12)


@given(VALUES, st.booleans())
def test_what_was_dumped_is_loaded(value, in_flow):
    assert load_yaml(yaml.safe_dump(value, default_flow_style=in_flow)) == value


def test_a_file_of_comments_holds_nothing():
    assert load_yaml("# later\n") is None


@pytest.mark.parametrize("second", ["b: {{name}}", "b: *bold", "---\nb: 2"])
def test_what_makes_no_single_value_is_invalid_on_its_line(second):
    with pytest.raises(InvalidYaml) as raised:
        load_yaml(f"a: 1\n{second}\n")
    assert raised.value.line == 2
