"""The methods of a paper: everything that was done, in the order in which it was done."""

from pcareport.compose import steps
from pcareport.compose.choice import criterion
from pcareport.compose.source import filled_cells
from pcareport.compose.verdict import baseline_name
from pcareport.compose.view import View
from pcareport.stats import SEED
from pcareport.stats.periods import ALPHA as CHANGE_ALPHA
from pcareport.text import Component, Name, Phrase, names, say
from pcareport.version import __version__

Sentences = list[Phrase]


def paragraphs(view: View) -> list[Sentences]:
    size = say("methods.size", n=view.analysis.n, p=view.p)
    software = say("methods.software", version=__version__, seed=str(SEED))
    told = [
        [size, *steps.sentences(view.analysis), *_gaps(view)],
        [*_decomposition(view), *_retention(view), *_loadings(view)],
        [*_intervals(view), *_screening(view)],
        [*_groups(view), *_types(view), *_comparison(view), software],
    ]
    return [paragraph for paragraph in told if paragraph]


def sentences(view: View) -> Sentences:
    return [sentence for paragraph in paragraphs(view) for sentence in paragraph]


def _gaps(view: View) -> Sentences:
    imputer = view.analysis.imputer
    if imputer is None:
        return []
    cells, share = filled_cells(view.analysis)
    key = "methods.em" if imputer.residual is None else "methods.imputed"
    told = [say(key, cells=cells, share=share)]
    if view.analysis.settings.correlation == "polychoric":
        told.append(say("methods.pairwise"))
    return told


def _decomposition(view: View) -> Sentences:
    analysis, settings = view.analysis, view.analysis.settings
    is_pearson = settings.correlation == "pearson"
    matrix = settings.scale if is_pearson else settings.correlation
    told = [say(f"methods.{matrix}")]
    if analysis.supplements:
        told.append(say("methods.supplementary", columns=names(list(analysis.supplements))))
    if analysis.adequacy is None:
        return [*told, say("methods.singular")]
    is_polychoric = settings.correlation == "polychoric"
    return [*told, say("methods.adequacy_pearson" if is_polychoric else "methods.adequacy")]


def _retention(view: View) -> Sentences:
    settings, retention = view.analysis.settings, view.analysis.retention
    if view.unscaled:
        told = [say("methods.criteria_none", threshold=settings.threshold)]
    else:
        told = [say("methods.criteria", threshold=settings.threshold)]
        if retention.noise_draws:
            told.append(say(f"methods.noise_{retention.noise_kind}", draws=retention.noise_draws))
    if retention.rule == "number":
        return [*told, say("methods.number", k=retention.k)]
    if retention.rule == "criterion":
        return [*told, say("methods.criterion", name=criterion(str(settings.k)))]
    return [*told, say("methods.rule_none" if view.unscaled else "methods.rule")]


def _loadings(view: View) -> Sentences:
    analysis, settings = view.analysis, view.analysis.settings
    if settings.correlation != "pearson":
        told = [say(f"methods.loadings_{settings.correlation}")]
    elif settings.scale == "standard":
        told = [say("methods.loadings_before" if analysis.rotation else "methods.loadings")]
    else:
        told = [say("methods.scaled_before" if analysis.rotation else "methods.scaled")]
    told.append(say(f"methods.{analysis.rotation.method if analysis.rotation else 'unrotated'}"))
    told.append(say("methods.signs_baseline" if analysis.comparison else "methods.signs"))
    if chosen := [direction.partition("=") for direction in settings.positive]:
        items = [say("methods.direction", axis=axis, name=Name(name)) for axis, _, name in chosen]
        told.append(say("methods.signs_chosen", items=items))
    if analysis.reliability:
        told.append(say("methods.alpha"))
    return told


def _intervals(view: View) -> Sentences:
    stability = view.analysis.stability
    if stability is None:
        return []
    key = "methods.bootstrap_none" if view.unscaled else "methods.bootstrap"
    key = key if stability.rotated is None else "methods.bootstrap_rotated"
    told = [say(key, count=stability.resamples)]
    if stability.block > 1:
        told.append(say("methods.blocks", length=stability.block))
    if stability.rotated is not None:
        told.append(say("methods.procrustes"))
    if stability.rows < view.analysis.n:
        told.append(say("methods.subsample", count=stability.rows))
    return told


def _screening(view: View) -> Sentences:
    screen, unusual = view.analysis.screen, view.analysis.unusual
    if unusual is None:
        return []
    told = [say("methods.outliers")]
    if screen and screen.curves:
        told.append(say("methods.symmetrised"))
    if unusual.fitted_on_sample:
        told.append(say("methods.sampled"))
    return told


def _groups(view: View) -> Sentences:
    analysis = view.analysis
    told = []
    if tested := [Name(each.column) for each in analysis.groupings if each.final.overall]:
        has_pairs = any(len(each.names) > 2 for each in analysis.groupings)
        told.append(say("methods.groups", columns=tested))
        told.append(say("methods.follow_up_pairs" if has_pairs else "methods.follow_up"))
    if analysis.scales:
        told.append(say("methods.scales", columns=names(list(analysis.scales))))
    return told


def _types(view: View) -> Sentences:
    types, ranking = view.analysis.types, view.analysis.ranking
    told = []
    if types:
        told.append(
            say("methods.types_fixed" if types.asked else "methods.types", count=types.count)
        )
        if types.distance == "standardised":
            told.append(say("methods.types_standardised"))
        elif types.distance == "within":
            told.append(say("methods.types_within"))
        if types.sharpness != "untested":
            told.append(say("methods.types_test"))
    if ranking:
        told.append(say("methods.ranking", component=Component(ranking.index, ranking.prefix)))
    return told


def _comparison(view: View) -> Sentences:
    comparison = view.analysis.comparison
    if comparison is None:
        return []
    since = baseline_name(comparison)
    told = [
        say(
            "methods.paired" if comparison.paired else "methods.unpaired",
            since=since,
            count=comparison.paired,
        )
    ]
    if comparison.serial:
        told.append(say("methods.effective"))
    return [*told, say("methods.material", level=CHANGE_ALPHA)]
