"""Run one command, and turn whatever goes wrong into a message and an exit status."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from pcareport.cli.console import Console, language_of
from pcareport.cli.parser import parse
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.processes import defer_imports
from pcareport.system import cause
from pcareport.text import say
from pcareport.write.typesetter import typesetter

BAD_INPUT = 2


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    console = Console(language_of(words))
    try:
        arguments = parse(words, console)
        return _run(arguments, replace(console, quiet=arguments.quiet)) if arguments else 0
    except PcaReportError as error:
        console.complain(error.worded(console.language))
    except OSError as error:
        key = "error.system_on_file" if error.filename else "error.system"
        console.complain(say(key, cause=cause(error), path=str(error.filename)))
    except UnicodeEncodeError as error:
        console.complain(say("error.locale_cannot_spell", name=error.object))
    except MemoryError:
        console.complain(say("error.out_of_memory"))
    return BAD_INPUT


def _run(arguments: Namespace, console: Console) -> int:
    given = {name: getattr(arguments, name, None) for name in Options.declared()}
    arguments.given = {name: value for name, value in given.items() if value is not None}
    progress = bool(sys.stderr and sys.stderr.isatty()) and not console.quiet
    options = replace(Options().updated(arguments.given), progress=progress)
    outputs = arguments.output if arguments.command in ("report", "demo") else []
    reports = arguments.command in ("report", "demo", "run")
    with typesetter(outputs) if reports else nullcontext() as helper:
        defer_imports("numpy.f2py", "numpy.testing")  # SciPy asks for all of numpy
        from pcareport.cli import commands  # loads pandas, while the helper loads WeasyPrint

        arguments.helper = helper
        return int(getattr(commands, arguments.command)(arguments, options, console))
