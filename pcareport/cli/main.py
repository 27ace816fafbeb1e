"""Run one command, and turn whatever goes wrong into a message and an exit status."""

import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import nullcontext
from dataclasses import replace

from pcareport.cli.parser import build_parser
from pcareport.errors import PcaReportError
from pcareport.options import Options

BAD_INPUT, INTERRUPTED = 2, 130


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    arguments = build_parser().parse_args(words or ["--help"])
    given = {name: getattr(arguments, name, None) for name in Options.declared()}
    arguments.given = {name: value for name, value in given.items() if value is not None}
    try:
        progress = bool(sys.stderr and sys.stderr.isatty()) and not arguments.quiet
        options = replace(Options().updated(arguments.given), progress=progress)
        from pcareport.processes import typesetter

        writes_pdf = arguments.command in ("report", "demo") and (
            not arguments.output or any(name.lower().endswith(".pdf") for name in arguments.output)
        )
        with typesetter() if writes_pdf or arguments.command == "run" else nullcontext() as helper:
            from pcareport.cli import commands  # loads pandas, while the helper loads WeasyPrint

            return int(getattr(commands, arguments.command)(arguments, options, helper))
    except PcaReportError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    except UnicodeEncodeError as error:
        message = (
            f"This locale cannot spell the file name {error.object}. "
            "Use a UTF-8 locale, or set PYTHONUTF8=1."
        )
    except (MemoryError, BrokenExecutor):
        message = "Ran out of memory, or one of its processes was killed. Run it again."
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"pcareport: {message}", file=sys.stderr)
    return BAD_INPUT
