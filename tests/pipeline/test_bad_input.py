import re

import pytest

from semlink.io.errors import InputError
from tests.pipeline.project import GERMAN

STUDY_FAULTS = [
    ("epochs = 2", "epoch = 2", r"mine.toml:7: unknown key `probe.epoch`. Did you mean `epochs`"),
    ("dev = ", "Dev = ", r"mine.toml:21: unknown key `corpora.en.Dev`. Did you mean `dev`"),
    ('"spr1", path', '"spr1", file', r"mine.toml:23: unknown key `corpora.en.spr.file`.*format, path"),
    ("epochs = 2", "epochs = 0", r"mine.toml:7: `probe.epochs`.*greater than or equal to 1"),
    ("epochs = 2", "epochs = true", r"mine.toml:7: `probe.epochs`.*integer"),
    ("seeds = [1]", "seeds = [1, 1]", r"mine.toml:2: .*listed twice"),
    ("seeds = [1]", "seeds = one", r"mine.toml:2: this is not valid TOML"),
    ("seeds = [1]", "version = 2\nnovelty = 1", r"mine.toml:2: this study has format 2.*Upgrade"),
    ('"pos"', '"POS"', r"mine.toml:3: no task matches 'POS'. Did you mean pos"),
    ('"majority"', '"random"', r"mine.toml:4: .*no control 'random'.*random-encoder"),
    ('"majority"', '"majorty"', r"mine.toml:4: there is no control 'majorty'. Did you mean majority"),
    ('"spr1"', '"spr"', r"mine.toml:23: 'spr' is not a format of `spr`. Did you mean spr1"),
    ("[probe]", '[comparisons.x]\ntasks = ["pos", "deprl"]\n[probe]', r"mine.toml:7: .*Did you mean deprel"),
    ("[probe]", '[comparisons.x]\ntasks = ["pos", "ttype"]\n[probe]', r"mine.toml:7: no corpus has both pos and"),
    ('"no-sense"', '"nonsense"', r"mine.toml:10: .*no setting 'nonsense'"),
    ('"conll2009"', '"conll"', r"mine.toml:19: 'conll' is not a corpus format.*up1"),
    ("en/dev.txt", "en/gone.txt", r"mine.toml:21: there is no file .*gone.txt"),
    (', dev = "my data/en/dev.source_ids"', "", r"mine.toml:18: .*no file for the split dev"),
    ("./tiny", "./absent", r"mine.toml:1: .*absent is no folder with a model"),
]


@pytest.mark.parametrize(("old", "new", "message"), STUDY_FAULTS)
def test_a_faulty_study_is_refused_with_its_line_before_any_work(fresh, old, new, message):
    fresh.edit(old, new)
    with pytest.raises(InputError, match=message):
        fresh.stage("BuildAll")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", "\t\n\n"),
    ],
)
def test_a_study_as_editors_save_it_is_the_same_study(built, save):
    built.study.write_bytes(save(built.study.read_text()).encode())
    assert built.stage("BuildAll").complete()


def drop_first_line(text):
    return text.partition("\n")[2]


@pytest.mark.parametrize(
    ("name", "harm", "message"),
    [
        ("my data/semlink/vnpbMappings", lambda text: text.replace("</argmap>", "", 1), r"vnpbMappings:\d+: "),
        ("my data/en/dev.txt", lambda text: re.sub(r"\n2\t[^\t]+\t[^\t]+", "\n2", text, count=1), r"dev.txt:2: "),
        ("my data/en/dev.txt", lambda text: "", r"dev.txt: the file has no sentences"),
        ("my data/en/dev.source_ids", drop_first_line, r"dev.source_ids"),
        ("mine.toml", lambda text: text.replace("en/dev.", "en/train."), r"train.txt"),
        ("mine.toml", lambda text: text.replace('"conll2009"', '"up1"'), r"(train|dev).txt:1: "),
        ("mine.toml", lambda text: text.replace("seeds", "sedes"), r"mine.toml:2: unknown key"),
    ],
)
def test_bad_input_gives_one_message_and_leaves_earlier_outputs(built, name, harm, message):
    before, path = built.files(), built.root / name
    path.write_text(harm(path.read_text(encoding="utf-8")), encoding="utf-8")
    (line,) = built.command("BuildAll", succeeds=False).stderr.splitlines()
    assert re.search(message, line)
    assert built.files() == before


def test_naming_a_task_that_a_corpus_cannot_support_says_why(fresh):
    fresh.append(GERMAN.replace('["role.*"]', '["role.vn"]\nroles = "none"'))
    log = fresh.command("BuildDatasets", succeeds=False).stderr
    assert re.search(r"mine.toml:30: corpus de cannot support the task role.vn: .*PropBank roles only", log)


def test_a_diverging_probe_is_an_error(built):
    built.edit("epochs = 2", "epochs = 2\nlearning_rate = 1e30")
    assert "is not finite" in built.command("TrainProbes", succeeds=False).stderr
