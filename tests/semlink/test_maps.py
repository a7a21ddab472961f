from dataclasses import replace

import pytest

from semlink import InputError, Lexicon
from semlink.lexicon.tables import parse_maps
from semlink.lexicon.xml_maps import read_frame_files
from semlink.parquet import read_table, write_table
from tests.semlink.small_lexicon import INSTANCES, PB_VN, TEXTS, VN_FN, VN_FN_ROLES, write_maps


def test_instance_lines(tmp_path):
    tables = parse_maps(write_maps(tmp_path))
    first = (1, "toy_01.mrg:0", 1, "give", "give.01", "13.1-1", "Giving")
    assert tuple(tables["instances"].to_pylist()[0].values()) == first
    assert [tuple(row.values()) for row in tables["instance_arguments"].to_pylist()[:5]] == [
        (1, "A0", None, "Agent", "Donor"),
        (1, "A1", None, "Theme", "Theme"),
        (2, "A0", None, "Co-Agent", None),
        (2, "A1", None, None, None),
        (2, "A2", "to", None, None),
    ]


def test_alternatives_are_one_label_in_either_order(tmp_path):
    text = INSTANCES.replace("Donor", "Goal/Area", 1).replace("Donor", "Area/Goal", 1).replace("Donor", "Goal/Area")
    elements = parse_maps(write_maps(tmp_path, instances=text))["instance_arguments"]["fn"].to_pylist()
    assert [fn for fn in elements if fn and "/" in fn] == ["Goal/Area"] * 4


def test_a_lexicon_survives_parquet(tmp_path):
    tables = parse_maps(write_maps(tmp_path))
    for name, table in tables.items():
        write_table(table, tmp_path / f"{name}.parquet")
    stored = Lexicon.from_tables({name: read_table(tmp_path / f"{name}.parquet") for name in tables})
    assert dict(stored) == dict(Lexicon.from_tables(tables))
    assert stored["bag.01"].vn_class == "9.10"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip("\n"),
        lambda text: "\n\n" + text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", " \t\n"),
    ],
)
def test_ordinary_forms_give_the_clean_result(tmp_path, save):
    clean = dict(Lexicon.load(write_maps(tmp_path)))
    folder = tmp_path / "données à part"
    folder.mkdir()
    assert dict(Lexicon.load(write_maps(folder, **{name: save(text) for name, text in TEXTS.items()}))) == clean


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("pb_vn", PB_VN.replace("</argmap>", "", 1), 4, "malformed XML"),
        ("pb_vn", "", 1, "malformed XML"),
        ("pb_vn", PB_VN.replace(' vn-class="31.2"', ""), 5, "no 'vn-class' attribute"),
        ("pb_vn", PB_VN.replace("31.2", "admire"), 5, "VerbNet class"),
        ("pb_vn", VN_FN, None, "no <predicate>"),
        ("vn_fn", "\n\n" + VN_FN_ROLES, 5, "no 'vnmember' attribute"),
        ("vn_fn_roles", VN_FN, 4, "not roles"),
        ("instances", INSTANCES + "toy.mrg 1 1 gold\n", 8, "4 fields"),
        ("instances", INSTANCES.replace(" 2 1 ", " ² 1 "), 3, "not two numbers"),
        ("instances", INSTANCES.replace(" null ", " ", 1), 1, "a field is missing"),
        ("instances", INSTANCES.replace("ARG2-to", "AGR2"), 2, "not a label"),
        ("instances", INSTANCES.replace("Reason", "Reason\x1b[0m"), 4, "not a label"),
        ("instances", INSTANCES.replace("3:1-ARGM", "3-ARGM"), 3, "not an argument"),
        ("pb_vn2", '{\n"a.01": ', 2, "malformed JSON"),
        ("pb_vn2", '{"a\\ud800.01": {"1": {}}}', None, "malformed JSON"),
        ("pb_vn2", "[" * 100_000, None, "malformed JSON"),
        ("pb_vn2", "[]", None, "one JSON object"),
        ("pb_vn2", TEXTS["vn_fn2"], None, "is not like"),
        ("vn_fn2", TEXTS["pb_vn2"], None, "is not like"),
        ("frames", "<frameset/>", None, "no rolesets"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_place_and_cause(tmp_path, name, content, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_maps(write_maps(tmp_path, **{name: content}))
    assert (caught.value.path, caught.value.line) == (tmp_path / name, line)


def test_outside_entities_are_not_read(tmp_path):
    (tmp_path / "extra.xml").write_text('<vncls class="1" vnmember="smuggle" fnframe="Smuggling"/>')
    text = (
        f'<!DOCTYPE members [<!ENTITY extra SYSTEM "{(tmp_path / "extra.xml").as_uri()}">]><members>&extra;</members>'
    )
    with pytest.raises(InputError, match="never read"):
        parse_maps(write_maps(tmp_path, vn_fn=text))


OLD_FRAME_FILE = """<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="hum"><roleset id="hum.01" name="sing closed-mouthed"><roles>
  <role descr="hummer" n="0"><vnrole vncls="37.3" vntheta="agent"/><vnrole vncls="43.2" vntheta="theme"/></role>
</roles></roleset></predicate></frameset>"""


def test_frame_files_of_version_3_1_in_an_archive_or_a_folder(tmp_path):
    files = write_maps(tmp_path, frames=OLD_FRAME_FILE)
    (tmp_path / "hum.xml").write_text(OLD_FRAME_FILE)
    for source in (files.frames, tmp_path):
        lexicon = Lexicon.load(replace(files, frames=source))
        statements = [(said.name, said.labels) for said in lexicon["hum.01"].class_evidence]
        assert statements == [("37.3", {"A0": "Agent"}), ("43.2", {"A0": "Theme"})]
        assert lexicon.describe("hum.01") == ("sing closed-mouthed", {"A0": "hummer"})


def test_the_published_frame_files_of_version_3_1(shared_data):
    frames = read_frame_files(shared_data / "layout-samples/frames-3.1")
    assert (len(frames.rolesets), len(frames.role_links)) == (15 + 2 + 2, 17 + 6 + 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("frames", OLD_FRAME_FILE.replace("vnrole", "link")),
        ("pb_vn", PB_VN.replace("<role ", "<arg ")),
        ("vn_fn", "<members/>"),
        ("vn_fn_roles", '<entries><vncls class="1" fnframe="A"/></entries>'),
        ("pb_vn2", "{}"),
        ("vn_fn2", '{"1-a": []}'),
    ],
    ids=lambda value: value[:11],
)
def test_a_source_that_yields_nothing_is_an_error(tmp_path, name, content):
    with pytest.raises(InputError) as caught:
        parse_maps(write_maps(tmp_path, **{name: content}))
    assert caught.value.path == tmp_path / name


def test_full_width_letters_in_json_are_the_usual_ones(tmp_path):
    def widen(text):
        return "".join(chr(ord(letter) + 0xFEE0) if letter.isalnum() else letter for letter in text)

    clean = parse_maps(write_maps(tmp_path))
    assert parse_maps(write_maps(tmp_path, pb_vn2=widen(TEXTS["pb_vn2"]), vn_fn2=widen(TEXTS["vn_fn2"]))) == clean


@pytest.mark.parametrize(("key", "cause"), [("v2", "no argument such as ARG0"), ("ARG0", "given twice")])
def test_a_stray_key_in_json_is_refused(tmp_path, key, cause):
    with pytest.raises(InputError, match=cause):
        parse_maps(write_maps(tmp_path, pb_vn2=TEXTS["pb_vn2"].replace("ARG1", key)))
