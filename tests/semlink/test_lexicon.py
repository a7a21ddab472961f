import subprocess
import sys

import pytest

from semlink import Lexicon
from tests.semlink.small_lexicon import INSTANCES, write_maps


@pytest.fixture
def lexicon(tmp_path):
    return Lexicon.load(write_maps(tmp_path))


def test_instances_come_first_and_the_maps_complete_them(lexicon):
    entry = lexicon["give.01"]
    assert entry.roles == {"A0": "Agent", "A1": "Theme", "A2": "Recipient"}
    assert (entry.frame, entry.elements) == ("Giving", {"A0": "Donor", "A1": "Theme", "A2": "Recipient"})
    assert not entry.provisional
    assert [(said.source, said.instances) for said in entry.class_evidence] == [
        ("map-instances", 5),
        ("map-1.2.2c", 0),
    ]


def test_newer_sources_speak_where_the_older_are_silent(lexicon):
    assert lexicon.choose_roles("lob.01").sources == {"A0": "map-semlink2", "A1": "map-semlink2"}
    assert (lexicon["blend.01"].roles, lexicon["blend.01"].elements) == ({"A1": "Co-Patient"}, {"A1": "Part_2"})


def test_what_makes_an_entry_provisional(lexicon):
    assert lexicon.choose_roles("adore.01").doubtful == {"A1"}  # the frame files disagree
    assert lexicon.choose_roles("pass.01").doubtful == {"A0", "A1"}  # two classes, and no instance to choose by
    assert not lexicon.choose_roles("bag.01").doubtful
    assert lexicon["bag.01"].provisional  # nobody chose its frame
    assert lexicon["bag.01"].elements["A0"] == "Agent/Cause"


def test_an_instance_without_roles_still_chooses_the_class(tmp_path):
    text = INSTANCES + "toy.mrg 0 1 gold pass-v 51.1 IN pass.01 null ----- 0:1-ARG0 1:0-rel\n"
    assert Lexicon.load(write_maps(tmp_path, instances=text))["pass.01"].roles == {"A0": "Theme", "A1": "Path"}


def test_role_of_reads_no_instance(tmp_path):
    lexicon = Lexicon.load(write_maps(tmp_path, instances=INSTANCES.replace("=Agent", "=Cause")))
    assert (lexicon["give.01"].roles["A0"], lexicon.role_of("give.01", "13.1-1", "A0")) == ("Cause", "Agent")
    assert [lexicon.role_of("pass.01", name, "A0") for name in ("11.1", "51.1-2", "9.1")] == ["Agent", "Theme", None]


def test_the_way_back(lexicon):
    def find(**wanted):
        return [(entry.roleset, pb) for entry, pb in lexicon.find(**wanted)]

    assert find(vn_class="13.1", role="recipient") == find(frame="giving", element="Recipient") == [("give.01", "A2")]
    assert find(element="Cause") == [("bag.01", "A0")]
    assert find(vn_class="9.1") == []
    with pytest.raises(KeyError, match="no source maps"):
        lexicon["give"]


def test_importing_the_package_loads_no_table_library():
    code = "import sys, semlink; semlink.MapFiles; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
