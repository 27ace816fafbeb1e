"""The command, less the trust section, the paragraphs for a paper and PDF/A: to time their cost."""

from contextlib import contextmanager

from pcareport import processes
from pcareport.__main__ import start
from pcareport.write import typeset

typesetter = processes.typesetter


@contextmanager
def typesetter_then_cuts():
    with typesetter() as helper:  # first, so that the imports below overlap with it as usual
        from pcareport.analysis import run
        from pcareport.compose import appendix, build, manuscript, trust
        from pcareport.write import pdf

        run.assess_adequacy = run.assess_stability = run._core = lambda *_: None
        run.with_unusual_rows = lambda analysis, *_: analysis
        manuscript.methods = manuscript.results = appendix.cited = lambda _: []
        build.SECTIONS = [section for section in build.SECTIONS if section is not trust]
        pdf._attachment = lambda _: b"{}"
        yield helper


if __name__ == "__main__":
    typeset.PDF_OPTIONS.update(pdf_variant=None, pdf_tags=False)
    processes.typesetter = typesetter_then_cuts
    start()
