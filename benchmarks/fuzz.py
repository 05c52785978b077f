"""python -m benchmarks.fuzz TARGET [libFuzzer options]: coverage-guided bytes into our parsers."""

import sys
from argparse import REMAINDER, ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp


def main() -> None:
    try:
        atheris = import_module("atheris")
    except ImportError:
        sys.exit("Fuzzing needs atheris: pip install atheris")
    with atheris.instrument_imports(include=["apm_tui"]):
        from benchmarks import fuzz_targets

        parser = ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
        parser.add_argument("target", choices=fuzz_targets.TARGETS)
        parser.add_argument("options", nargs=REMAINDER, help="such as -max_total_time=600, or a crash's file")
        arguments = parser.parse_args()
        # libFuzzer ends the process itself, so this folder stays: with the corpus and any crash in it.
        folder = Path(mkdtemp(prefix=f"apm-tui-fuzz-{arguments.target}-"))
        target = fuzz_targets.TARGETS[arguments.target](folder / "workspace")
        corpus = folder / "corpus"
        corpus.mkdir()
        (corpus / "seed").write_bytes(target.seed)
        target.feed(target.seed)  # what a parser imports late is instrumented only while we are in here
    print(f"Corpus and crashes go in {folder}", file=sys.stderr)
    inputs = [] if any(not option.startswith("-") for option in arguments.options) else [str(corpus)]
    limits = ["-timeout=5", "-rss_limit_mb=1024", "-max_total_time=60", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *limits, *arguments.options, *inputs], target.feed)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
