"""What a file is for, going by its path."""

import re

_PROSE = {"md", "mdx", "markdown", "rst", "txt", "adoc"}
_TEST_PATH = re.compile(
    r"(?:^|/)(?:(?i:tests?|specs?|e2e|cypress|testing|__tests__|integration_test|androidTest)/"
    r"|test_[^/]*$|tests?\.\w+$|conftest\.py$)|(?:[._-](?:tests?|spec|cy)|Tests?|IT|Spec)\.\w+$"
)
_FIXTURE_PATH = re.compile(
    r"(?i)(?:^|/)_*(?:fixtures?|test[_-]?data|snapshots?|mocks?|goldens?)_*/|\.(?:patch|diff|snap|golden)$"
)
_BORROWED_PATH = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|site-packages)/")


def suffix(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[2].lower()


def is_prose(path: str) -> bool:
    return suffix(path) in _PROSE


def is_test(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


def is_fixture(path: str) -> bool:
    return bool(_FIXTURE_PATH.search(path))


def is_borrowed(path: str) -> bool:
    return bool(_BORROWED_PATH.search(path))
