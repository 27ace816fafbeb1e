"""Every key that the code can ask for exists and can be written out, and none is left unused."""

import ast
import re
import string
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

import pcareport
from pcareport.compose.build import compose
from pcareport.options import Options
from pcareport.text import Voice, catalogue, say
from pcareport.values import CRITERIA
from pcareport.write.html import render

TEMPLATES = Path(str(files("pcareport.templates")))
KEYS = set(catalogue("en"))
SECTIONS = {key.partition(".")[0] for key in KEYS}
NODES = [
    node
    for path in Path(pcareport.__file__).parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
# Templates, word lists and schemas name keys and their endings too.
OTHER_WORDS = {
    word
    for path in TEMPLATES.rglob("*")
    if path.suffix in (".html", ".js", ".json", ".toml") and path.parent.name not in ("en", "ja")
    for word in re.findall(r"[\w.]+", path.read_text("utf-8"), re.ASCII)
}
# The code words these cases in another way, or says nothing in them.
NEVER_BUILT = {
    "caption.pearson", "change.unknown", "choice.normal", "criterion.auto", "log.changed",
    "log.groups_unchanged", "methods.loadings_pearson", "methods.pearson", "reason.unmatched",
    "refused.diff", "refused.snv", "term.by_auto", "weakness.auto",
}  # fmt: skip
FILE_NAME = re.compile(r".*\.(csv|css|docx|html|js|json|pdf|pptx|tex|toml|xlsx|xml)")


def placeholders(key):
    return {field for _, field, _, _ in string.Formatter().parse(catalogue("en")[key]) if field}


def pattern(node):
    """For a text that is or builds a key: an expression with a group for each part filled in."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [part.value if isinstance(part, ast.Constant) else None for part in parts]
    if not texts or not isinstance(texts[0], str) or texts[0].partition(".")[0] not in SECTIONS:
        return None
    if "." not in texts[0] or not all(re.fullmatch(r"[\w.]*", text or "") for text in texts):
        return None
    return "".join(r"([\w-]*)" if text is None else re.escape(text) for text in texts)


def keys_of(node):
    if isinstance(node, ast.IfExp):
        return keys_of(node.body) | keys_of(node.orelse)
    return {node.value} & KEYS if isinstance(node, ast.Constant) else set()


PIECES = {id(part) for node in NODES if isinstance(node, ast.JoinedStr) for part in node.values}
CONSTANTS = [n for n in NODES if isinstance(n, ast.Constant) and isinstance(n.value, str)]
BUILT = {pattern(node) for node in NODES if isinstance(node, ast.JoinedStr)} - {None}
CALLS = [n for n in NODES if isinstance(n, ast.Call) and getattr(n.func, "id", None) == "say"]


def vocabularies():
    """Each closed set of words: the values of a Literal, or an option's choices."""
    for node in NODES:
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", None) == "Literal":
            yield {each.value for each in ast.walk(node.slice) if isinstance(each, ast.Constant)}
    for entry in Options.declared().values():
        yield set(entry.metadata["metavar"].split("|"))
    yield set(Options.declared())


def test_a_key_stands_in_one_file_only():
    for language in ("en", "ja"):
        counts = Counter(
            f"{section}.{key}"
            for path in (TEMPLATES / language).glob("*.toml")
            for section, lines in tomllib.loads(path.read_text("utf-8")).items()
            for key in lines
        )
        assert [key for key, count in counts.items() if count > 1] == []


def test_every_key_that_is_spelt_out_exists():
    spelt = {
        n.value for n in CONSTANTS if id(n) not in PIECES and pattern(n) and n.value[-1] not in "._"
    }
    spelt |= {call.args[0].value for call in CALLS if isinstance(call.args[0], ast.Constant)}
    absent = sorted(key for key in spelt - KEYS if not FILE_NAME.fullmatch(key))
    assert not absent, " ".join(absent)


def test_a_key_that_is_built_exists_for_every_word_that_can_go_into_it():
    assert [built for built in BUILT if not any(re.fullmatch(built, key) for key in KEYS)] == []
    lacking = set()
    for built in BUILT:
        present = {found[1] for key in KEYS if (found := re.fullmatch(built, key))}
        for words in vocabularies():
            if len(words & present) > max(1, len(words) / 2):  # so this is the set that it takes
                lacking |= {
                    built.replace(r"([\w-]*)", word).replace("\\", "") for word in words - present
                }
    assert lacking <= NEVER_BUILT, " ".join(sorted(lacking - NEVER_BUILT))


def test_every_call_gives_the_values_that_its_line_needs():
    wanting = [
        (key, needed)
        for call in CALLS
        if all(k.arg for k in call.keywords)
        for key in keys_of(call.args[0])
        if (needed := placeholders(key) - {keyword.arg for keyword in call.keywords})
    ]
    assert not wanting, str(wanting)


def test_no_key_is_unused():
    words = {node.value for node in CONSTANTS} | OTHER_WORDS
    words |= {node.id for node in NODES if isinstance(node, ast.Name)}  # fields, as in Options
    words |= {node.name.strip("_") for node in NODES if isinstance(node, ast.FunctionDef)}
    words |= {word for vocabulary in vocabularies() for word in vocabulary}
    words |= {
        key.partition(".")[2]
        for key in KEYS & words
        if key.startswith(("caution.", "change.", "noun."))
    }
    stems = [word for word in words - {"_"} if isinstance(word, str) and word.endswith("_")]
    families = BUILT | {rf"{name}\.(\w+)" for name in SECTIONS if f"{name}." in words}

    def is_known(part):
        endings = [part.removeprefix(stem) for stem in stems if part.startswith(stem)]
        return part.isupper() or part.isdigit() or not words.isdisjoint([part, *endings])

    def is_built(key):
        matches = filter(None, (re.fullmatch(family, key) for family in families))
        return any(all(map(is_known, found.groups())) for found in matches)

    unused = sorted(key for key in KEYS - words if not is_built(key))
    assert not unused, " ".join(unused)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_line_can_be_written_out(language):
    voice = Voice.of(language)
    for key, line in catalogue(language).items():
        fields = [(field, style) for _, field, style, _ in string.Formatter().parse(line) if field]
        numbers = {field for field, style in fields if re.fullmatch(r"int|num|p|pct|\w+\d", style)}
        values = {field: 2 if field in numbers else ["x"] for field, _ in fields}
        assert "{" not in voice.inline(say(key, **values)) or "{{" in line, key


CHOICES = [
    (name, choice)
    for name in ("missing", "transform", "scale", "correlation", "rotate")
    for choice in Options.declared()[name].metadata["metavar"].split("|")
]


@pytest.mark.parametrize(("name", "choice"), [*CHOICES, *(("k", each) for each in CRITERIA)])
def test_every_choice_is_worded_in_each_style_and_language(planted, name, choice):
    ratings = (planted(120) + 3).round().clip(1, 5)
    if name == "missing":
        ratings.iloc[:20, 0] = None
    analysis = pcareport.analyze(ratings, **{name: choice})
    for style in ("business", "paper"):
        page = render(compose(analysis, Options(style=style)), picture=lambda _: "")
        assert "主成分" in page and "omponent" in page
