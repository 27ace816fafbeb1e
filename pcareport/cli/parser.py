"""The commands and their arguments, with help and errors from the catalogues."""

import argparse
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn

from pcareport.cli.console import Console
from pcareport.errors import PcaReportError
from pcareport.options import BRANDING, COLUMNS, LOOK, METHOD, READING, RESHAPING, Options, flag
from pcareport.text import Text, say
from pcareport.version import __version__

_TABLE = (COLUMNS, RESHAPING, READING)
_EVERYTHING = (LOOK, COLUMNS, RESHAPING, METHOD, READING, BRANDING)
# --help explains these, and only names the rest.
_COMMON = (
    "lang", "style", "title", "labels", "id", "group", "columns", "exclude", "where", "pivot",
    "transpose", "k", "rotate", "rank", "highlight",
)  # fmt: skip
_WIDTH, _MARGIN = 80, 26


@dataclass(frozen=True)
class _Command:
    usage: str
    arguments: dict[str, dict[str, Any]]  # its own; `help` is a key of the catalogue's [help]
    options: tuple[str, ...]  # groups of `Options`, or single ones


_DATA = {"data": {"nargs": "+", "metavar": "DATA", "help": "data"}}
_OUTPUTS = {"-o --output": {"action": "append", "default": [], "metavar": "OUT", "help": "output"}}
COMMANDS = {
    "report": _Command("DATA [-o OUT]...", _DATA | _OUTPUTS, _EVERYTHING),
    "demo": _Command("[-o OUT]...", _OUTPUTS, _EVERYTHING),
    "inspect": _Command("DATA", _DATA, ("lang", *_TABLE)),
    "init": _Command(
        "DATA [-o JOB]",
        {
            "data": {"metavar": "DATA", "help": "one_period"},
            "-o --output": {"default": "job.toml", "metavar": "JOB", "help": "new_job"},
        },
        ("lang", *_TABLE),
    ),
    "run": _Command(
        "JOB [--period PERIOD]",
        {
            "job": {"metavar": "JOB", "help": "job"},
            "--period": {"metavar": "PERIOD", "help": "period"},
        },
        _EVERYTHING,
    ),
    "apply": _Command(
        "ANALYSIS.json DATA [-o OUT.csv]",
        {
            "analysis": {"metavar": "ANALYSIS.json", "help": "analysis"},
            **_DATA,
            "-o --output": {"metavar": "OUT.csv", "help": "scores"},
        },
        ("lang", "id", "where", "keep_row", "drop_row", "join", READING),
    ),
}


def parse(words: Sequence[str], console: Console) -> argparse.Namespace | None:
    """None if the words asked only for help or the version, which has then been printed."""
    top = _Parser("pcareport")
    top.add_argument("-h", "--help", action="store_true")
    top.add_argument("--version", action="store_true")
    top.add_argument("--lang")
    top.add_argument("words", nargs=argparse.REMAINDER)
    first = top.parse_args(words)
    if first.version or first.help or not first.words:
        console.tell([f"pcareport {__version__}"] if first.version else _overview(console))
        return None
    name, *rest = first.words
    if name not in COMMANDS:
        hint = say("usage.analyse_it", file=name) if "." in name else _suggestion(name, [*COMMANDS])
        top.refuse(say("usage.no_command", name=name), hint)
    if asked := {"-h", "--help", "--help-all"}.intersection(rest):
        console.tell(_help(name, console, everything="--help-all" in asked))
        return None
    return _parser(name).parse_args(rest, argparse.Namespace(command=name, lang=first.lang))


class _Parser(argparse.ArgumentParser):
    def __init__(self, name: str) -> None:
        # No abbreviations: a script that used one would break when an option is added.
        self.flags: list[str] = []
        super().__init__(name, add_help=False, allow_abbrev=False)

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        self.flags += [name for name in names if name.startswith("--")]
        return super().add_argument(*names, **settings)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        arguments, leftovers = self.parse_known_args(args, namespace)
        for word in leftovers:
            if word.startswith("-"):
                word = word.partition("=")[0]
                hint = _suggestion(word, [*self.flags, "--help"])
                self.refuse(say("usage.no_option", name=word), hint)
        if leftovers:
            self.refuse(say("usage.unexpected", word=leftovers[0]))
        return arguments

    def error(self, message: str) -> NoReturn:
        """argparse words its complaints itself, so each is recognised and worded again."""
        if missing := re.search("arguments are required: (.+)", message):
            self.refuse(say("usage.required", names=missing[1]))
        if wrong := re.match(r"argument (?:-\w/)?(\S+): (expected|ignored)", message):
            if wrong[2] == "expected":
                self.refuse(say("usage.needs_value", name=wrong[1]))
            self.refuse(say("usage.takes_no_value", name=wrong[1]))
        self.refuse(message)

    def refuse(self, problem: Text, hint: Text | None = None) -> NoReturn:
        sentences = say("usage.hinted", problem=problem, hint=hint) if hint else problem
        raise PcaReportError(say("usage.see_help", problem=sentences, command=self.prog))


def _suggestion(word: str, known: list[str]) -> Text | None:
    longer = [name for name in known if name.startswith(word)]
    close = get_close_matches(word.lower(), longer or known, n=1, cutoff=0 if longer else 0.7)
    return say("usage.did_you_mean", name=close[0]) if close else None


def _parser(name: str) -> _Parser:
    parser = _Parser(f"pcareport {name}")
    for names, settings in COMMANDS[name].arguments.items():
        parser.add_argument(*names.split(), **settings)
    parser.add_argument("-q", "--quiet", action="store_true")
    for option in _options(name):
        default = Options.declared()[option].default
        if default is False:
            parser.add_argument(flag(option), action="store_const", const=True)
        else:
            parser.add_argument(flag(option), action="append" if default == () else "store")
    return parser


def _options(command: str) -> dict[str, str]:
    """The group of each option that the command takes."""
    taken = COMMANDS[command].options
    groups = {name: entry.metadata["group"] for name, entry in Options.declared().items()}
    return {name: group for name, group in groups.items() if name in taken or group in taken}


def _overview(console: Console) -> Iterator[Text]:
    yield say("help.overview")
    for name in COMMANDS:
        yield f"    {name:9}{console.words(say(f'command.{name}'))}"
    yield say("help.examples")


def _help(name: str, console: Console, everything: bool) -> Iterator[Text]:
    def entry(typed: str, key: str) -> str:
        gap = " " * (_MARGIN - len(typed)) if len(typed) < _MARGIN else "\n  " + " " * _MARGIN
        return f"  {typed}{gap}" + console.words(say(key)).replace("\n", "\n  " + " " * _MARGIN)

    def option_entry(option: str) -> str:
        metavar = Options.declared()[option].metadata["metavar"]
        return entry(f"{flag(option)} {metavar}".strip(), f"option.{option}")

    command, options = COMMANDS[name], _options(name)
    yield say("help.usage", typed=f"{name} {command.usage}", purpose=say(f"command.{name}"))
    for names, settings in command.arguments.items():
        flags = ", ".join(word for word in names.split() if word.startswith("-"))
        yield entry(f"{flags} {settings['metavar']}".strip(), f"help.{settings['help']}")
    yield from (option_entry(option) for option in _COMMON if option in options)
    yield entry("-q, --quiet", "help.quiet")
    yield entry("--help-all", "help.all")
    if not everything:
        yield ""
    for group in _EVERYTHING:
        rare = [option for option in options if options[option] == group and option not in _COMMON]
        title = console.words(say(f"option_group.{group}"))
        if rare and everything:
            yield from ["", f"{title}:", *map(option_entry, rare)]
        elif rare:
            yield from _flags_in_lines(title, [flag(option) for option in rare])


def _flags_in_lines(title: str, flags: list[str]) -> list[str]:
    line = f"{title}: {' '.join(flags)}"
    return textwrap.wrap(line, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
