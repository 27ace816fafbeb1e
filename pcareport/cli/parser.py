"""The commands and their arguments."""

import argparse
import re
from difflib import get_close_matches
from typing import Any, NoReturn

from pcareport.options import BRANDING, COLUMNS, LOOK, METHOD, READING, RESHAPING, Options, flag
from pcareport.text import catalogue
from pcareport.version import __version__

_EXAMPLES = """\
examples:
  pcareport demo                                try it on the Iris table
  pcareport report sales.xlsx                   write sales.pdf, in Japanese and English
  pcareport report sales.csv --lang ja -o out.pdf -o scores.csv
  pcareport inspect sales.csv                   see how the table is read
  pcareport init sales.csv                      start a monthly job
  pcareport report --help                       list a command's options

exit status: 0 success, 2 bad input or usage, 3 a job found a change (with fail_on_change)
"""
_DATA = "a CSV, TSV, Excel, ODS or Parquet file, several with one header, or - for standard input"
_OUTPUT = (
    "file to write; repeatable. The extension picks the format: .pdf, .html, .docx, .xlsx, .tex, "
    ".json (the numbers) or .csv (the scores). Default: a PDF named after the data, here"
)
_EVERYTHING = (LOOK, COLUMNS, RESHAPING, METHOD, READING, BRANDING)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # No abbreviations: a script that used one would break when an option is added.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(**settings, formatter_class=formatter, allow_abbrev=False)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Each command refuses its own leftovers, so that it suggests only its own options."""
        arguments, leftovers = super().parse_known_args(args, namespace)
        for word in leftovers:
            if word.startswith("-"):
                flags = re.findall(r"(?<!\S)--[a-z-]+", self.format_help())
                word = word.partition("=")[0]
                self.error(f"There is no option {word}.{_suggestion(word, flags)}")
        if leftovers:
            self.error(
                f"Did not expect '{leftovers[0]}'. Quote a value that has spaces, join names with "
                "commas, and put -o before each output."
            )
        return arguments, []

    def error(self, message: str) -> NoReturn:
        if wrong := re.match(
            r"argument COMMAND: invalid choice: '(.*?)' \(.*?from (.*)\)", message
        ):
            word, commands = wrong[1], re.findall(r"\w+", wrong[2])
            hint = f" To analyse it: pcareport report {word}" if "." in word else ""
            message = f"There is no command '{word}'.{hint or _suggestion(word, commands)}"
        self.exit(2, f"pcareport: {message}\nSee: {self.prog} --help\n")


def _suggestion(word: str, known: list[str]) -> str:
    longer = [name for name in known if name.startswith(word)]
    close = get_close_matches(word.lower(), longer or known, n=1, cutoff=0 if longer else 0.7)
    return f" Did you mean {close[0]}?" if close else ""


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pcareport",
        description="A table goes in; a finished principal component analysis report comes out.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"pcareport {__version__}")
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )

    def command(name: str, help: str, usage: str) -> argparse.ArgumentParser:
        usage = f"pcareport {name} {usage}"
        sub = commands.add_parser(
            name,
            help=help,
            description=help[0].upper() + help[1:] + ".",
            usage=usage,
            prog=f"pcareport {name}",
        )
        sub.add_argument("-q", "--quiet", action="store_true", help="print nothing but errors")
        return sub

    report = command("report", "analyse a table and write a report", "DATA [-o OUT]... [options]")
    report.add_argument("data", nargs="+", metavar="DATA", help=_DATA)
    demo = command("demo", "write a report of the built-in Iris table", "[-o OUT]... [options]")
    for sub in (report, demo):
        sub.add_argument("-o", "--output", action="append", default=[], metavar="OUT", help=_OUTPUT)
        _add_options(sub, _EVERYTHING)

    inspect = command("inspect", "show how a table is read, without analysing it", "DATA [options]")
    inspect.add_argument("data", nargs="+", metavar="DATA", help=_DATA)
    _add_options(inspect, (COLUMNS, RESHAPING, READING))

    init = command("init", "write a commented job file for a table", "DATA [-o JOB] [options]")
    init.add_argument("data", metavar="DATA", help="one period's table, such as sales-2026-12.csv")
    init.add_argument("-o", "--output", default="job.toml", metavar="JOB", help="default: job.toml")
    _add_options(init, (COLUMNS, RESHAPING, READING), "lang")

    run = command("run", "run a job file for one period", "JOB [--period YYYY-MM] [options]")
    run.add_argument("job", metavar="JOB", help="the job file; options given here override it")
    run.add_argument("--period", metavar="YYYY-MM", help="default: the last full month")
    _add_options(run, _EVERYTHING)

    apply = command("apply", "score new rows on a saved analysis", "ANALYSIS.json DATA [-o OUT]")
    apply.add_argument("analysis", metavar="ANALYSIS.json", help="a .json output of report or run")
    apply.add_argument("data", nargs="+", metavar="DATA", help=_DATA)
    apply.add_argument("-o", "--output", metavar="OUT.csv", help="default: standard output")
    _add_options(apply, (READING,), "id", "where", "keep_row", "drop_row")
    return parser


def _add_options(parser: argparse.ArgumentParser, groups: tuple[str, ...], *more: str) -> None:
    sections: dict[str, Any] = {}
    for name, entry in Options.declared().items():
        about = entry.metadata
        if about["group"] in groups or name in more:
            if about["group"] not in sections:
                title = catalogue("en")[f"option_group.{about['group']}"]
                sections[about["group"]] = parser.add_argument_group(title)
            how: dict[str, Any] = {"action": "store_const", "const": True}
            if entry.default is not False:
                action = "append" if entry.default == () else "store"
                how = {"action": action, "metavar": about["metavar"]}
            help = catalogue("en")[f"option.{name}"]
            sections[about["group"]].add_argument(flag(name), help=help, **how)
