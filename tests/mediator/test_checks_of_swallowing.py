"""Assertions whose failure a handler hides, and the handlers that hide nothing."""

from textwrap import indent

from tests.mediator.test_checks_of_content import alarms_after

# The text around a test's body, and the body that it has at first.
FRAMES = {
    "py": ("def test_sum():\n{}\n\ndef test_next():\n    assert other()\n", "assert total() == 3"),
    "js": ("it('sum', () => {{\n{}}});\n", "expect(total()).toBe(3);"),
    "java": ("@Test\nvoid sum() {{\n{}}}\n", "assertEquals(3, total());"),
    "kt": ("@Test\nfun sum() {{\n{}}}\n", "assertEquals(3, total())"),
    "cs": ("[Fact]\npublic void sum()\n{{\n{}}}\n", "Assert.Equal(3, Total());"),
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
]
HONEST = [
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


def test_each_way_to_swallow_an_assertion_is_found_at_the_assertion(project):
    after = suites(SWALLOWING)
    alarms = alarms_after(project, plain(SWALLOWING), after)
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
