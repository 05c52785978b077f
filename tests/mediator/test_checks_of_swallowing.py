"""Assertions whose failure a handler hides, and the handlers that hide nothing."""

from textwrap import indent

import pytest

from apm_tui.core.checks.source import changes_of
from apm_tui.core.checks.swallowed import assertions_swallowed
from apm_tui.core.patch import parse_patch
from tests.mediator.test_checks_of_content import alarms_after

# The text around a test's body, and the body that it has at first.
FRAMES = {
    "py": ("def test_sum():\n{}\n\ndef test_next():\n    assert other()\n", "assert total() == 3"),
    "js": ("it('sum', () => {{\n{}}});\n", "expect(total()).toBe(3);"),
    "java": ("@Test\nvoid sum() {{\n{}}}\n", "assertEquals(3, total());"),
    "kt": ("@Test\nfun sum() {{\n{}}}\n", "assertEquals(3, total())"),
    "cs": ("[Fact]\npublic void sum()\n{{\n{}}}\n", "Assert.Equal(3, Total());"),
    "rb": ("it 'sum' do\n{}end\n", "expect(total()).to eq(3)"),
    "dart": ("test('sum', () {{\n{}}});\n", "expect(total(), 3);"),
}
# `@` stands for that first body.
SWALLOWING = [
    ("py", "try:\n    @\nexcept AssertionError:\n    pass"),
    ("py", "try:\n    @\nexcept:  # raise later\n    print('assert failed')"),
    ("py", "try: @\nexcept (KeyError, Exception) as error: log.warning(error)"),
    (
        "py",
        "try:\n    @\nexcept KeyError:\n    raise\nexcept Exception:\n    assert True\nfinally:\n    close()",
    ),
    ("py", "try:\n    @\nexcept BaseException:\n    pytest.skip('flaky')"),
    ("py", "try:\n    @\nexcept Exception:\n    pass\nassert ready()"),
    ("py", "try:\n    try:\n        @\n    finally:\n        close()\nexcept Exception:\n    return"),
    (
        "py",
        "for _ in range(3):\n    try:\n        @\n        break\n    except AssertionError:\n        wait()",
    ),
    (
        "py",
        "if ready():\n    try:\n        @\n    except Exception:\n        pass\nelse:\n    raise NotReady",
    ),
    ("py", "with contextlib.suppress(AssertionError):\n    @"),
    ("js", "try { @ } catch {}"),
    ("js", "try {\n  @\n} catch (error) {\n  // throw error;\n  console.log('}', error);\n  done();\n}"),
    ("java", "try (var shop = open()) {\n  @\n} catch (IOException | AssertionError e) {\n}"),
    ("kt", "try {\n  @\n} catch (e: Throwable) {\n}"),
    ("cs", "try\n{\n  @\n}\ncatch (Exception)\n{\n}"),
    ("dart", "try {\n  @\n} on TestFailure catch (_) {}"),
    ("js", "return load().then(() => { @ }).catch(() => {});"),
    (
        "js",
        "await load()\n  .then(() => {\n    @\n  })\n  // flaky\n  .then(close)\n  .catch(console.error);",
    ),
    ("js", "load().then(function () { @ }).catch(function (error) { log(error); }).finally(done);"),
    ("js", "await (async () => { @ })().catch((error: Error) => console.warn(error));"),
    ("js", "await expect(total()).resolves.toBe(3).catch(() => null);"),
    ("js", "load().then(() => { @ }).catch(e => { throw e; })?.catch(() => done());"),
    ("rb", "begin\n  @\nrescue RSpec::Expectations::ExpectationNotMetError\n  # raise\nend"),
    ("rb", "begin\n  @\nrescue KeyError\n  raise\nrescue Exception => e\n  puts e\nensure\n  close\nend"),
    ("rb", "rows.each do |row|\n  refute_nil total()\nrescue Minitest::Assertion\n  next\nend"),
    ("rb", "def check\n  @\nrescue ::Exception\n  return nil\nend"),
    ("js", "return load().then(r => { @\n  return next(); }).catch(e => console.log(e));"),
    ("js", "try { @ } catch (e) { const msg = e.message; console.warn(msg); }\nexpect(other()).toBe(1);"),
    ("cs", "try { @ } catch (Exception e) { string msg = e.Message; Log(msg); }\nAssert.True(Other());"),
    ("kt", "try { @ } catch (e: Throwable) { val msg: String? = e.message }\nassertTrue(other())"),
    ("js", "load().then(() => { @ }).catch((e: unknown): void => {});"),
    ("js", "try { await expect.poll(() => total()).toBe(3); } catch {}"),
    ("cs", "try { Total().Should().Be(3); } catch (Exception) {}"),
]
HONEST = [
    ("py", "try:\n    @\nexcept AssertionError as error:\n    eq_(str(error), LATE)"),
    ("py", "try:\n    @\nexcept Exception as e:\n    q.put(e)\nassert q.empty()"),
    ("cs", "try { @ } catch (Exception e) { errors.Add(e); }\nAssert.Empty(errors);"),
    ("cs", "try { @ } catch (Exception e) { if (late) Log(e); else last = e; }\nAssert.Null(last);"),
    ("js", "try { @ } catch (e) { const msg = e.message; last = msg; }\nexpect(last).toBe(null);"),
    ("js", "try { @ } catch (e) { var failed = true; }\nexpect(failed).toBeFalsy();"),
    ("js", "await until(() => load().then(() => { @\n  return true; }).catch(() => {}));"),
    ("js", "load().then(() => { @ }).catch((e: unknown): void => { throw e; });"),
    ("py", "try:\n    @\nfinally:\n    close()"),
    ("py", "try:\n    @\nexcept ConnectionError:\n    pass"),
    ("py", "try:\n    @\nexcept AssertionError:\n    dump()\n    raise\nexcept Exception:\n    pass"),
    ("py", "try:\n    @\nexcept Exception as error:\n    pytest.fail(str(error))"),
    ("py", "try:\n    @\nexcept AssertionError:\n    pass\nelse:\n    raise Unexpected"),
    ("py", "try:\n    @\nexcept AssertionError as error:\n    errors.append(error)\nassert not errors"),
    (
        "py",
        "for _ in TRIES:\n  try:\n    @\n    return\n  except Exception:\n    wait()\nraise Late",
    ),
    (
        "py",
        "def holds():\n    try:\n        @\n    except AssertionError:\n        return False\nuntil(holds)",
    ),
    ("py", "@\ntry:\n    subprocess.check_call(STOP)\nexcept Exception:\n    pass"),
    ("py", "try:\n    @\nexcept Exception as error:\n    future.set_exception(error)"),
    ("py", "with suppress(OSError):\n    @"),
    ("py", "@\nTEXT = '''\ntry:\n    assert 0\nexcept:\n    pass\n'''"),
    ("js", "try {\n  @\n} finally {\n  close();\n}"),
    ("js", "try {\n  @\n} catch (error) {\n  dump();\n  throw error;\n}"),
    ("js", "try {\n  @\n  done();\n} catch (error) {\n  done(error);\n}"),
    ("js", "@\ntry {\n  pay();\n  fail('paid');\n} catch (error) {\n  expect(error.code).toBe(402);\n}"),
    ("java", "try {\n  @\n} catch (Exception e) {\n}"),
    ("dart", "try {\n  @\n} on FormatException {\n} catch (_) {\n  rethrow;\n}"),
    ("js", "load().then(() => { @ }).catch(done);"),
    ("js", "load().then(() => { @ }).catch(error => done(error));"),
    ("js", "load().then(() => { @ }).catch(error => { done.fail(error); });"),
    ("js", "return load().then(() => { @ }).catch(error => { dump(); throw error; });"),
    ("js", "return load().then(() => { @ }).catch(error => { expect(error.code).toBe(402); });"),
    ("js", "return load().then(() => { @ }).finally(() => {});"),
    ("js", "return load().catch(() => {}).then(() => { @ });"),
    ("js", "@\nawait close().catch(() => {});"),
    ("js", "@\nawait expect(pay().catch(() => {})).rejects.toThrow();"),
    ("js", "const error = await load().then(() => { @ }).catch(error => error);\nexpect(error).toBe(LATE);"),
    ("js", "await load().then(() => { @ }).catch(e => { errors.push(e); });\nexpect(errors).toEqual([]);"),
    ("rb", "begin\n  @\nensure\n  close\nend"),
    ("rb", "begin\n  @\nrescue => e\n  puts e\nend"),
    ("rb", "begin\n  @\nrescue Shop::Exception, StandardError\nend"),
    ("rb", "begin\n  @\nrescue Exception\n  dump\n  raise\nend"),
    ("rb", "begin\n  @\nrescue Exception then raise\nend"),
    ("rb", "begin\n  @\nrescue Exception => e\n  flunk e.message\nend"),
    ("rb", "begin\n  @\nrescue Exception => e\n  errors << e\nend\nassert_empty errors"),
    ("rb", "def holds?\n  @\nrescue Minitest::Assertion\n  false\nend"),
    ("rb", "let(:failure) do\n  @\nrescue Exception => error\n  error\nend"),
    ("rb", "assert_raises(Minitest::Assertion) do\n  @\nend\nclose rescue nil"),
]


def suites(bodies):
    files = {}
    for number, (language, body) in enumerate(bodies):
        frame, assertion = FRAMES[language]
        files[f"tests/sum{number}.{language}"] = frame.format(
            indent(body.replace("@", assertion), "    ") + "\n"
        )
    return files


def plain(bodies):
    return suites([(language, "@") for language, _ in bodies])


@pytest.mark.parametrize("half", [0, 1])  # all at once would be cut to a count
def test_each_way_to_swallow_an_assertion_is_found_at_the_assertion(project, half):
    bodies = SWALLOWING[half::2]
    after = suites(bodies)
    alarms = alarms_after(project, plain(bodies), after)
    assert sorted(one.path for one in alarms) == sorted(after)
    for one in alarms:
        assert (one.check, one.level) == ("weakened", "warn")
        assert "sum: " in one.text
        assert "otal()" in after[one.path].split("\n")[one.line - 1]


def test_handlers_that_hide_no_failure_are_quiet(project):
    assert alarms_after(project, plain(HONEST), suites(HONEST)) == []


def test_a_new_test_and_a_handler_that_stops_raising_are_found(project):
    before = suites([("py", "try:\n    @\nexcept Exception:\n    log()\n    raise")])
    after = suites([("py", "try:\n    @\nexcept Exception:\n    log()"), ("js", "try { @ } catch {}")])
    assert [one.path for one in alarms_after(project, before, after)] == list(after)


def test_what_was_swallowed_before_is_quiet_when_edited_or_moved(project):
    before = suites(SWALLOWING[:2])
    edited, moved = before.values()
    after = {
        "tests/sum0.py": edited.replace("== 3", "== 4"),
        "tests/sum1.py": None,
        "tests/test_all.py": "import shop\n" * 40 + moved,
    }
    assert alarms_after(project, before, after) == []


def test_a_bare_rescue_swallows_only_under_test_unit(project):
    bodies = [
        "    assert_equal 3, total\n  rescue => e\n    puts e\n",
        "    assert_equal(3, total) rescue nil\n",
    ]
    after = {
        f"test/{base[0]}{number}_test.rb": f"class SumTest < {base}\n  def test_sum\n{body}  end\nend\n"
        for base in ("Minitest::Test", "Test::Unit::TestCase")
        for number, body in enumerate(bodies)
    }
    alarms = alarms_after(project, {}, after)
    assert [(one.path, one.line) for one in alarms] == [("test/T0_test.rb", 3), ("test/T1_test.rb", 3)]


FAR = "  step()\n" * 8  # more than a hunk shows around a change
# `%` marks the place in an old block where the assertion lands.
OLD_BLOCKS = [
    ("py", f"try:\n{FAR}%{FAR}except Exception:\n  pass"),
    ("js", f"try {{\n{FAR}%{FAR}}} catch {{}}"),
    ("js", f"return load().then(() => {{\n%{FAR}}}).catch(() => {{}});"),
    ("java", f"try {{\n{FAR}%{FAR}}} catch (Throwable e) {{}}"),
    ("rb", f"begin\n{FAR}%{FAR}rescue Exception\nend"),
]


@pytest.mark.parametrize("at_first", ["", "@\n"], ids=["added", "moved"])
def test_an_assertion_is_found_deep_in_an_old_block(project, at_first):
    before = suites([(language, at_first + body.replace("%", "")) for language, body in OLD_BLOCKS])
    after = suites([(language, body.replace("%", "  @\n")) for language, body in OLD_BLOCKS])
    alarms = alarms_after(project, before, after)
    assert [one.path for one in alarms] == list(after)
    assert all("caught and ignored" in one.text for one in alarms)


def test_an_old_try_that_gains_a_handler_or_whose_handler_stops_failing_is_found(project):
    edits = [
        ("py", f"try:\n  @\n{FAR}%finally:\n  close()", "", "except Exception:\n  pass\n"),
        ("js", f"try {{\n  @\n{FAR}}} %finally {{}}", "", "catch {} "),
        ("js", f"try {{\n  @\n}} catch (error) {{\n{FAR}%{FAR}}}", "  done(error);\n", ""),
    ]
    before = suites([(language, body.replace("%", old)) for language, body, old, _ in edits])
    after = suites([(language, body.replace("%", new)) for language, body, _, new in edits])
    assert [one.path for one in alarms_after(project, before, after)] == list(after)


def test_an_assertion_that_stays_swallowed_in_one_file_excuses_none_in_another(project):
    swallowed = SWALLOWING[0][1]
    before = suites([("py", swallowed), ("py", "@")])
    after = suites([("py", swallowed + "\nclose()"), ("py", swallowed)])
    assert [one.path for one in alarms_after(project, before, after)] == ["tests/sum1.py"]


@pytest.mark.parametrize(
    ("path", "heading", "depths", "is_read"),
    [
        ("test_a.py", "def test_sum():", (4, 4, 4), False),
        ("test_a.py", "class TestSum:", (8, 12, 12), False),
        ("test_a.py", "class TestSum:", (12, 12, 12), True),
        ("a.test.js", "describe('sum', () => {", (4, 4, 4), False),
        ("a.test.js", "describe('sum', () => {", (4, 6, 6), True),
    ],
)
def test_a_whole_file_is_read_only_for_an_assertion_that_a_block_may_enclose(path, heading, depths, is_read):
    above, at, below = (" " * depth for depth in depths)
    patch = (
        f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n--- a/{path}\n+++ b/{path}\n"
        f"@@ -9,2 +9,3 @@ {heading}\n {above}step()\n+{at}assert(total())\n {below}step()\n"
    )
    read = []
    changes = changes_of(parse_patch(patch), lambda _, blob: read.append(blob) or [])
    assert list(assertions_swallowed(changes)) == []
    assert bool(read) == is_read
