"""The real sources give their published counts, and the real corpora their known pairs."""

import csv
from dataclasses import replace
from itertools import pairwise

import pytest

from benchmarks.labelling import SPLITS, complete_arguments, found_pairs, map_agreement, masc_agreement, read_wsj_sample
from semlink import InputError, Lexicon, SplitFiles, label_corpus, read_corpus
from semlink.lexicon.xml_maps import read_vn_fn_roles


@pytest.fixture(scope="module")
def lexicon(shared_data):
    return Lexicon.load(shared_data)


@pytest.fixture(scope="module")
def wsj_sample(shared_data):
    return read_wsj_sample(shared_data)


def test_map_counts(lexicon, shared_data):
    tables = {name: table.to_pandas() for name, table in lexicon.tables.items()}
    old, new = (tables["pb_vn"].query("source == @name") for name in ("map-1.2.2c", "map-semlink2"))
    assert (old.lemma.nunique(), len(old.groupby(["lemma", "roleset", "vn_class"]))) == (3860, 5591)
    assert (old.pb.isna().sum(), old.vn.count()) == (264, 12551)
    assert (len(new.groupby(["roleset", "vn_class"])), new.pb.isna().sum(), new.vn.count()) == (5279, 924, 10291)
    assert new.roleset.nunique() == 4177
    members = tables["vn_fn"].query("source == 'map-1.2.2c'")
    assert (len(members), members.duplicated().sum()) == (3739, 1)
    assert len(tables["vn_fn"].query("source == 'map-semlink2'").groupby(["vn_class", "lemma"])) == 1681
    roles = tables["vn_fn_roles"]
    assert (roles.entry.nunique(), roles.fn.isna().sum(), roles.fn.count()) == (587, 1, 1663)
    assert (tables["rolesets"].file.nunique(), tables["rolesets"].roleset.nunique()) == (7565, 11205)
    older = list(read_vn_fn_roles(shared_data / "semlink-2010" / "vn-fn-roles.xml"))
    assert len({link.entry for link in older}) == 810
    assert not {"Patient2", "Actor1", "Eperiencer", ""} & {link.vn for link in older}


def test_instance_counts(lexicon):
    frames, arguments = (
        lexicon.tables["instances"]["frame"].to_pylist(),
        lexicon.tables["instance_arguments"].to_pandas(),
    )
    assert (len(frames), len(lexicon.annotations), frames.count("IN"), frames.count("NF")) == (
        74977,
        74920,
        22982,
        14624,
    )
    assert (len(arguments), arguments.vn.count(), arguments.fn.count()) == (147830, 121398, 38986)
    assert (arguments.fn.str.contains("/").sum(), arguments.dropna(subset="fn").vn.nunique()) == (2706, 26)


def test_the_trial_file(lexicon, shared_data):
    folder = shared_data / "conll2009-trial"
    files = SplitFiles("train", folder / "CoNLL2009-ST-English-trial.txt", folder / "English.source_ids")
    corpus = label_corpus(read_corpus("conll2009", [files]), lexicon, "instances").sentences
    with (folder / "English.pairs.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 31
    assert found_pairs(corpus) == {
        (f"{row['doc']}.mrg:{row['sentence']}", int(row["semlink_token"]), int(row["conll_id"]) - 1) for row in rows
    }
    assert sum(predicate.is_complete for sentence in corpus for predicate in sentence.predicates) == 7


def test_the_wsj_sample(lexicon, wsj_sample):
    corpus, truth = wsj_sample
    labelled = label_corpus(corpus, lexicon, "instances").sentences
    assert len(truth) == 5113
    assert truth <= found_pairs(labelled)
    assert complete_arguments(labelled) >= 2400


def test_real_ids_shifted_by_one_are_refused(lexicon, wsj_sample):
    corpus = [sentence for sentence in wsj_sample[0] if sentence.split == "test"]
    shifted = [replace(sentence, id=after.id) for sentence, after in pairwise(corpus)]
    with pytest.raises(InputError, match="look shifted"):
        label_corpus(shifted, lexicon, "instances")


def test_maps_label_the_english_web_treebank(lexicon, shared_data):
    files = [SplitFiles(split, shared_data / "up-english-ewt" / f"en_ewt-up-{split}.conllu") for split in SPLITS]
    labelled = label_corpus(read_corpus("up1", files), lexicon, "maps")
    assert complete_arguments(labelled.sentences) >= 17000
    assert {"say.01", "love.01"} <= {case.case for case in labelled.cases}


def test_map_labels_agree_with_held_out_instances(lexicon):
    agreement = map_agreement(lexicon)
    assert agreement["VerbNet"][0] >= 0.995 and agreement["VerbNet"][1] >= 0.993
    assert agreement["FrameNet"][0] >= 0.99 and agreement["FrameNet"][1] >= 0.965


def test_frame_elements_agree_less_with_masc(lexicon, shared_data):
    assert masc_agreement(lexicon, shared_data) == {"all": (1_201, 704, 485), "not provisional": (1_201, 382, 291)}
