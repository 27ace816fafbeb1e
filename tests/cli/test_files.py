"""Outputs appear together or not at all, and never in place of an input."""

import os
import pickle
from pathlib import Path

import pytest
from cli.harness import contents, finish, posix_only, start
from PIL import Image

from pcareport import PcaReportError
from pcareport.write.files import abandon_publications, all_or_nothing, drafting


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("failing", ["a", "b", "c"])
@pytest.mark.parametrize("has_links", [True, False])
def test_a_failed_rename_puts_everything_back(tmp_path, monkeypatch, failing, has_links):
    (tmp_path / "a").write_text("earlier a")
    (tmp_path / "c").write_text("earlier c")
    before, replace = contents(tmp_path), Path.replace

    def held_open(source, target):
        if target.name == failing and ".old" not in source.name:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    def no_links(*_):
        raise OSError

    monkeypatch.setattr(Path, "replace", held_open)
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    with pytest.raises(PcaReportError, match="Close it if"), all_or_nothing() as publication:
        for name in "abc":
            publication.write(tmp_path / name, b"new")
    assert contents(tmp_path) == before


@posix_only
def test_drafts_and_private_files_are_their_owners_alone(tmp_path):
    usual, history = tmp_path / "usual", tmp_path / "history.json"
    usual.touch()
    history.touch(0o644)
    with all_or_nothing() as publication:
        publication.write(tmp_path / "new.pdf", b"new")
        publication.write(history, b"new", private=True)
        assert [mode(draft) for draft in tmp_path.glob(".*")] == [0o600, 0o600]
    assert (mode(tmp_path / "new.pdf"), mode(history)) == (mode(usual), 0o600)
    assert len(list(tmp_path.iterdir())) == 3


@posix_only
def test_a_replaced_output_keeps_its_link_and_its_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o640)
    link.symlink_to(real)
    with all_or_nothing() as publication:
        publication.write(link, b"new")
    assert link.is_symlink() and (real.read_bytes(), mode(real)) == (b"new", 0o640)


def test_an_old_draft_is_cleared_but_a_live_one_is_not(tmp_path):
    with all_or_nothing() as slow:
        slow.write(tmp_path / "a.json", b"slow")
        (live,) = tmp_path.iterdir()
        old = live.with_stem(live.stem + "0")
        old.touch()
        os.utime(old, (0, 0))
        with all_or_nothing() as quick:
            quick.write(tmp_path / "a.json", b"quick")
    assert contents(tmp_path) == {tmp_path / "a.json": b"slow"}


def test_drafts_from_elsewhere_are_published_with_the_rest_unless_they_clash(tmp_path):
    def drafted(name):
        with drafting() as theirs:
            theirs.write(tmp_path / name, name.encode())
        return pickle.loads(pickle.dumps(theirs))

    with pytest.raises(PcaReportError, match="Two outputs"), all_or_nothing() as publication:
        publication.adopt(drafted("a"))
        publication.adopt(drafted("a"))
    assert contents(tmp_path) == {}
    with all_or_nothing() as publication:
        publication.adopt(drafted("a"))
        publication.adopt(drafted("b"))
    assert contents(tmp_path) == {tmp_path / "a": b"a", tmp_path / "b": b"b"}


@pytest.mark.parametrize("words", ["report - -o t.csv", "apply a.json - -o t.csv"])
def test_the_file_behind_standard_input_is_an_input(command, table, words):
    command("report", "t.csv", "-o", "a.json")
    before = contents()
    with Path("t.csv").open("rb") as redirected:
        finish(start(*words.split(), stdin=redirected)).refused("would be overwritten")
    assert contents() == before


def test_a_figure_does_not_replace_the_logo(command, table):
    words = ["report", "t.csv", "-o", "a.json", "--figures", "out", "--figure-format", "png"]
    assert command(*words, "--style", "paper").status == 0
    logo = min(Path("out").iterdir())
    Image.new("RGB", (8, 8)).save(logo)
    before = contents()
    command(*words, "--style", "paper", "--logo", logo).refused(logo.name, "would be overwritten")
    assert contents() == before


@posix_only
def test_other_names_of_an_input_are_refused_too(command, table):
    os.link("t.csv", "hard.csv")
    Path("soft.csv").symlink_to("t.csv")
    for output in ("hard.csv", "soft.csv"):
        command("report", "t.csv", "-o", output).refused("would be overwritten")


@posix_only
@pytest.mark.parametrize("typed", ["t.csv -o loop.json", "t.csv -o loop.json/a.csv", "loop.json"])
def test_a_loop_of_links_is_an_error(command, table, typed):
    Path("loop.json").symlink_to("loop.json")
    command("report", *typed.split()).refused("loop.json")


def test_an_output_that_is_named_twice_is_written_once(command, table):
    assert command("report", "t.csv", "-o", "a.json", "-o", "a.json").out.endswith("Wrote a.json\n")


def test_stopping_clears_drafts_that_were_still_on_their_way(tmp_path):
    with drafting() as theirs:
        theirs.write(tmp_path / "a", b"never adopted")
    with drafting() as publication:
        publication.awaited = [tmp_path / "a"]
        publication.write(tmp_path / "b", b"our own")
        abandon_publications()
    assert contents(tmp_path) == {}
