"""Runs one command and turns whatever happens into an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from apm_tui.cli.arguments import parse
from apm_tui.cli.output import tell
from apm_tui.core.errors import Failure


def main(argv: Sequence[str] | None = None) -> int:
    # Start-up makes many objects and no garbage; commands that run for long turn this back on.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        module, function = arguments.run.split(":")
        code: int = getattr(import_module(f"apm_tui.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except Failure as failure:
        tell(f"apm-tui: {failure}")
        return failure.exit_code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        tell(f"apm-tui: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("APM_TUI_DEBUG"):
            raise
        tell(f"apm-tui: unexpected {type(error).__name__}: {error}. APM_TUI_DEBUG=1 shows where")
        return 1
    finally:
        gc.freeze()  # or the interpreter would search all of it for garbage as it ends
        gc.enable()
    return code
