"""What a reader must know about the data before quoting an answer."""

from probing.overview import CorpusInfo
from probing.report.tables import repeats
from probing.report.wording import listed, percent
from probing.stats.results import Results

SYNTHETIC = "This sample is synthetic and model-labelled. It shows the machinery, and is no evidence about any model."
_FROM_MAPS = (
    "Frame elements from the maps agree with SemLink's own on newspaper text in 96.6% of cases, but with "
    "MASC's independent annotation outside news in only 69% (76% where not provisional)."
)
_LABEL_KINDS = {
    "instances": "VerbNet and FrameNet labels come from instances, which annotate each occurrence of a verb.",
    "maps": f"VerbNet and FrameNet labels are derived from maps, not annotated in context. {_FROM_MAPS}",
    "instances+maps": f"VerbNet and FrameNet labels come from instances, and from maps where those end. {_FROM_MAPS}",
    "given": "The corpus itself gives the labels of all three formalisms.",
}
_LEXICAL = 0.9  # the share from which a task is mostly a matter of the lexicon


def banners(results: Results) -> list[str]:
    """What holds for the whole study, and travels with each of its tables."""
    overview = results.overview
    pilot = f"This is a pilot, on at most {overview.settings.max_sentences or 0:,} sentences of each split."
    return [SYNTHETIC] * overview.synthetic + [pilot] * bool(overview.settings.max_sentences)


def cautions(results: Results) -> dict[str, list[str]]:
    """By corpus."""
    found = {corpus.name: _of_corpus(results, corpus) for corpus in results.overview.corpora}
    return {corpus: sentences for corpus, sentences in found.items() if sentences}


def _of_corpus(results: Results, corpus: CorpusInfo) -> list[str]:
    found = [*repeats.warnings(results, corpus.name), _predicted(results, corpus), _predictable(results, corpus.name)]
    is_labelled = corpus.has_treebank and results.corpus_table(corpus.name, "arguments").source.notna().any()
    return list(filter(None, [*found, _LABEL_KINDS.get(corpus.roles) if is_labelled else None, corpus.note]))


def _predicted(results: Results, corpus: CorpusInfo) -> str | None:
    if not corpus.has_treebank:
        return None
    sentences = results.corpus_table(corpus.name, "sentences")
    splits = list(sentences.split[sentences.syntax_origin == "predicted"].unique())
    text = "a parser's predicted columns stand in for gold tags, lemmas or trees, as labels of the word tasks too"
    return f"In {listed(splits)}, {text}." if splits else None


def _predictable(results: Results, corpus: str) -> str | None:
    rows = results.table("predictability", corpus=corpus, with_entry=True)
    if rows.empty:
        return None
    rows = rows[rows.comparison == rows.comparison.iloc[0]]
    comparison = results.comparisons[corpus][rows.comparison.iloc[0]]
    shares = [f"{percent(row.share)} of {comparison.name_of(row.task)}'s labels" for row in rows.itertuples()]
    text = f"The lexicon entry and the {comparison.name_of(comparison.reference)} label alone predict {listed(shares)}"
    return text + (", which may favour lexical layers by itself." if rows.share.max() >= _LEXICAL else ".")
