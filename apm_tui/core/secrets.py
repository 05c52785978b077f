"""Keys and tokens in text, and files that exist to hold them.

Every rule starts with a literal. That lets a plain search rule out nearly all of them before any is
compiled, and lets the rest skip from one occurrence to the next.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

BLANK = "[secret]"
PRIVATE_KEY = "a private key"
KEY_OPENS = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
# Opens a note in a patch. The ids of a file's `index` line follow, since its packed data cannot be searched.
SECRET_DATA = "# Binary data with a secret: "
# What `key` follows in the name of a secret.
SECRET_KEY_NAMES = "api|secret|access|private|signing|encryption|auth|master|app|jwt"

_TOKENS = (
    ("an AWS access key", ("AKIA", "ASIA"), r"[A-Z0-9]{16}(?![A-Za-z0-9+/])"),
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("github_pat_",), r"\w{40,}"),
    ("a GitLab token", ("glpat-",), r"[\w-]{20,}"),
    ("an Anthropic key", ("sk-ant-",), r"[\w-]{30,}"),
    ("an API key", ("sk-",), r"(?:(?:proj|svcacct|admin|or-v1|live)-[\w-]{30,}|[A-Za-z0-9]{32,})"),
    ("a Stripe key", ("sk_live_", "rk_live_", "whsec_"), r"[A-Za-z0-9]{20,}"),
    ("a Slack token", ("xox",), r"[abeprs]-[0-9][A-Za-z0-9-]{20,}"),
    ("a Slack webhook", ("hooks.slack.com/services/",), r"T\w{6,12}/B\w{6,12}/\w{20,}"),
    ("a Google key", ("AIza",), r"[\w-]{35}(?![\w+/-])"),
    ("a Google client secret", ("GOCSPX-",), r"[\w-]{24,}"),
    ("an npm token", ("npm_",), r"[A-Za-z0-9]{36,}"),
    ("a PyPI token", ("pypi-AgE",), r"[\w-]{50,}"),
    ("a Hugging Face token", ("hf_",), r"[A-Za-z0-9]{34,}"),
    ("a Groq key", ("gsk_",), r"[A-Za-z0-9]{48,}"),
    ("a SendGrid key", ("SG.",), r"[\w-]{22}\.[\w-]{43}"),
    ("a Shopify token", ("shpat_", "shpss_"), r"[a-f0-9]{32}"),
    ("a DigitalOcean token", ("dop_v1_",), r"[a-f0-9]{64}"),
    ("a Supabase key", ("sb_secret_",), r"[\w-]{24,}"),
)
# Every token above is a run of at least 20 of these characters.
_IN_TOKENS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
_WORD_SHAPE = bytes(ord("w" if byte in _IN_TOKENS else " ") for byte in range(256))
_SHORTEST_TOKEN = b"w" * 20
_KEY_BODY = r"(?:(?:\s|\\[nr]|[\"',>#*]|-(?!--)|[\w-]{4,12}: [\w, -]{1,80}+){0,200}+[A-Za-z0-9+/=]{16,}+)++"
_KEY_END = r"(?:[^-]{0,200}+-----END [A-Z0-9 ]{0,32}-----)?"
_WEB_TOKEN = r"eyJ[\w-]{10,400}+\.eyJ[\w-]{10,}+\.[\w-]{20,}"
# What stands between a name and its value.
GIVEN = (
    r"""["'\]]{0,2}(?:[ :]{1,3}&?(?:str|string))?[ \t]{0,40}"""
    # After a comma or an `or` stands the default for a variable of the environment.
    r"""(?::=|=>|[:=]|(?:(?<=["']),|\|\||\?\?|\) or)(?= ?["']))[ \t]{0,40}"""
)
_ASSIGNED = GIVEN + r"""(?:["'`]([^\s"'`]{16,400}+)["'`]|([\w+/=~-]{16,400}+)(?![^\s,;&"'`]))"""
_BEFORE_A_VALUE = (*"\"']:=|?)&", "str")  # how a match of _ASSIGNED can begin, after any blanks
# These further names count only beside a random value.
_KEY_NAMES = f"{SECRET_KEY_NAMES}|account|role|service|stripe|openai"
_KEY_NAME = "|".join(f"(?<={name}key)|(?<={name}[_-]key)" for name in _KEY_NAMES.split("|"))
# These are matched against the text in lower case.
_NAMED = (
    ("a secret", "secret", _ASSIGNED),
    ("a token", "token", _ASSIGNED),
    ("a password", "passw", "(?:or)?d" + _ASSIGNED),
    ("a key", "key", f"(?:{_KEY_NAME}){_ASSIGNED}"),
    ("a bearer token", "bearer ", r"([\w+/=.~-]{20,})"),
)
_BINARY_DATA = r"(?m)^(index (\S++).*\nGIT binary patch\n)((?:(?:literal|delta) \d+\n(?:.+\n)*+\n?)++)"
_URL_PASSWORD = r"://[^\s:/@\"']{0,100}+:([^\s/@\"']{6,200}+)@([\w.-]{1,200})"
_PLAIN_WORD = r"(?i)(?:[a-z_-]|%20)++(?:1(?:23?4?5?6?)?)?"
_LOCAL_HOST = r"(?i)^[^.]*$|^127\.|example|\.(?:local|test|invalid|localhost)$"
_PLACEHOLDER = (
    r"(?i)example|placeholder|redacted|change[_-]?(?:me|this)|replace|dummy|sample|insecure|not[_-]?a?[_-]?real"
    r"|(?<![a-z])(?:your|fake|mock)|x{5}|0{8}|\*{3}|\.\.\.|\$\{|\$\(|\{\{|<[\w -]+>|\{\w+\}|%\(|^\$[a-z_]+$"
)
# An address, a hex number, a public or test key, a password's hash, or a pattern.
_NOT_A_SECRET = r"(?i)://|^(?:0x|pk_|sk_test_|\$2)|\\|\[\w-\w"
_MADE_UP = r"(?i)abcdef|123456|test|a1b2c3|deadbeef"
_KEY_FILES = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", ".pgpass", ".git-credentials"}
_ENV_BEGINNINGS = (".env.", ".env-", ".env_", ".envrc.", ".dev.vars.")
_ENV_ENDINGS = (".env", ".envrc", ".flaskenv", ".dev.vars")
_TEMPLATE_WORDS = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults"}
_HARMLESS_ENV_WORDS = {"schema", "test", "testing", "ci", "vault", "enc", "age", "gpg", "j2", "md"}
_SOURCE_SUFFIXES = {"js", "mjs", "cjs", "ts", "py"}


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
    certain: bool  # an issuer's own format; the others are everyday dummies in tests and documents


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    found: list[Secret] = []
    plain = text.encode("ascii", "replace")  # one byte a character, so offsets hold even in lower case
    candidates = [*_issued(text, plain), *_blocks(text), *_named(text, plain), *_in_addresses(text)]
    for secret in sorted(candidates, key=lambda one: (one.start, not one.certain)):
        if found and secret.start < found[-1].end:
            last = found[-1]
            found[-1] = last._replace(end=max(last.end, secret.end), certain=last.certain or secret.certain)
        else:
            found.append(secret)
    return found


def redact(text: str) -> str:
    """The text with each key and token blanked. It keeps its number of lines."""
    if SECRET_DATA in text:
        text = _without_secret_data(text)
    pieces, place = [], 0
    for secret in find_secrets(text):
        pieces += [text[place : secret.start], BLANK, "\n" * text.count("\n", secret.start, secret.end)]
        place = secret.end
    return "".join([*pieces, text[place:]])


def is_placeholder(value: str) -> bool:
    return bool(re.search(_PLACEHOLDER, value))


def passwords_in_addresses(text: str) -> Iterator[re.Match[str]]:
    """Those of remote hosts, each as the first group of its match."""
    if "@" in text and "://" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            if not (is_placeholder(match[1]) or re.search(_LOCAL_HOST, match[2])):
                yield match


def is_secret_file(path: str) -> bool:
    name = _name(path)
    holds_keys = name in _KEY_FILES or name.endswith((".p12", ".pfx"))
    return (holds_keys and not is_template(path)) or is_env_file(path)


def is_env_file(path: str) -> bool:
    """One with real values: not a template, a test's, an encrypted copy or code."""
    name = _name(path)
    if not (name.endswith(_ENV_ENDINGS) or name.startswith(_ENV_BEGINNINGS)) or is_template(path):
        return False
    words = name.split(".")
    return words[-1] not in _SOURCE_SUFFIXES and _HARMLESS_ENV_WORDS.isdisjoint(words)


def is_template(path: str) -> bool:
    """A file that is meant to be copied and filled in, such as `.env.example`."""
    return not _TEMPLATE_WORDS.isdisjoint(re.split(r"[._-]", _name(path)))


def _without_secret_data(patch: str) -> str:
    noted = set(re.findall(rf"{SECRET_DATA}(\S+)", patch))

    def blanked(file: re.Match[str]) -> str:
        # A row of data has no space, and starts with a letter for its length.
        return file[1] + re.sub(r"(?m)^(\w)\S++$", rf"\1{BLANK}", file[3]) if file[2] in noted else file[0]

    return re.sub(_BINARY_DATA, blanked, patch)


def _name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _issued(text: str, plain: bytes) -> Iterator[Secret]:
    words = b" ".join(_long_words(plain)).decode()
    for kind, prefixes, tail in _TOKENS:
        for prefix in prefixes:
            if prefix not in words:
                continue
            start = re.escape(prefix)
            # Not inside a word, though an escaped line break may come just before.
            boundary = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start}))"
            for match in re.finditer(start + boundary + tail, text, re.ASCII):
                value = match[0][len(prefix) :]
                if not is_placeholder(value) and len(set(value)) > 5:
                    yield Secret(kind, *match.span(), certain=not re.search(_MADE_UP, value))


def _long_words(plain: bytes) -> Iterator[bytes]:
    """The small part of a text in which a token could lie. One pass here saves one for each prefix."""
    shape = plain.translate(_WORD_SHAPE) + b" "
    end = 0
    while (start := shape.find(_SHORTEST_TOKEN, end)) >= 0:
        end = shape.find(b" ", start)
        yield plain[start:end]


def _blocks(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" in text:
        for match in re.finditer(f"{KEY_OPENS}({_KEY_BODY}){_KEY_END}", text):
            if len(set(match[1])) > 12:
                yield Secret(PRIVATE_KEY, *match.span(), certain=False)
    if ".eyJ" in text:
        for match in re.finditer(_WEB_TOKEN, text, re.ASCII):
            yield Secret("a signed web token", *match.span(), certain=False)


def _named(text: str, plain: bytes) -> Iterator[Secret]:
    lowered = plain.lower().decode()
    for kind, word, tail in _NAMED:
        if _may_be_given_a_value(word, lowered):
            for match in re.finditer(word + tail, lowered):
                start, end = match.span(match.lastindex or 0)
                if _looks_random(text[start:end]):
                    yield Secret(kind, start, end, certain=False)


def _may_be_given_a_value(word: str, lowered: str) -> bool:
    """In a sentence, a word such as `token` is followed by another word, and no rule need be compiled."""
    place = 0
    while (place := lowered.find(word, place)) >= 0:
        place += len(word)
        after = lowered[place : place + 50].removeprefix("or").removeprefix("d").lstrip(" \t")
        if word == "bearer " or after.startswith(_BEFORE_A_VALUE):
            return True
    return False


def _in_addresses(text: str) -> Iterator[Secret]:
    for match in passwords_in_addresses(text):
        if not re.fullmatch(_PLAIN_WORD, match[1]):
            yield Secret("a password in an address", *match.span(1), certain=False)


def _looks_random(value: str) -> bool:
    """Names and phrases are mostly words; generated values are not."""
    if not value.isascii() or is_placeholder(value) or re.search(_NOT_A_SECRET, value):
        return False
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{4,}", value))) / len(value)
    pieces = len(re.findall(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+", value))
    has_digits = len(re.findall(r"[0-9]+", value)) > 1
    return len(set(value)) > 9 and pieces > len(value) / 4 and in_words < (0.6 if has_digits else 0.35)
