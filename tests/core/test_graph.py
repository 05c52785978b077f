from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.graph import components, cycles, longest_chain

IDS = st.sampled_from("abcdefgh")


def reachable(deps, start):
    found = [need for need in deps[start] if need in deps]
    for node in found:
        found += [need for need in deps[node] if need in deps and need not in found]
    return set(found)


def test_a_cycle_is_named_in_order_and_unknown_ids_are_ignored():
    deps = {"a": ["b"], "b": ["nowhere", "c"], "c": ["a"], "d": ["a", "d"], "e": ["a"]}
    assert cycles(deps) == [["a", "b", "c"], ["d"]]


def test_a_very_long_chain_overflows_nothing():
    deps = {str(n): [str(n + 1)] for n in range(20_000)}
    assert cycles(deps) == []
    assert len(longest_chain(list(deps)[::-1], deps)) == 20_000
    assert cycles(deps | {"20000": ["0"]}) == [[*deps, "20000"]]


def test_the_longest_chain_leaves_out_what_is_not_asked_about():
    deps = {"a": [], "b": ["a"], "c": ["b"], "d": [], "e": ["d", "c"]}
    assert longest_chain("abcde", deps) == ["a", "b", "c", "e"]
    assert longest_chain("de", deps) == ["d", "e"]
    assert longest_chain("", deps) == []


@given(st.dictionaries(IDS, st.lists(IDS, max_size=3)))
def test_knots_and_loops_agree_with_plain_reachability(deps):
    reach = {node: reachable(deps, node) for node in deps}
    knots = {frozenset({node, *(other for other in reach[node] if node in reach[other])}) for node in deps}
    assert sorted(map(sorted, components(deps))) == sorted(map(sorted, knots))
    assert len(cycles(deps)) == sum(min(knot) in reach[min(knot)] for knot in knots)
    for loop in cycles(deps):
        assert all(need in deps[node] for node, need in zip(loop, [*loop[1:], loop[0]], strict=True))
