"""A few invented verbs in the formats of every lexical source, and sentences to label with them."""

import io
import tarfile

from semlink.lexicon.files import MapFiles
from semlink.records import ROOT, Argument, Predicate, Sentence, Syntax

PB_VN = """<pbvn-typemap>
<predicate lemma="give"><argmap pb-roleset="give.01" vn-class="13.1-1">
  <role pb-arg="0" vn-theta="Agent"/><role pb-arg="1" vn-theta="Theme"/><role pb-arg="2" vn-theta="Recipient"/>
</argmap></predicate>
<predicate lemma="adore"><argmap pb-roleset="adore.01" vn-class="31.2">
  <role pb-arg="0" vn-theta="Experiencer"/><role pb-arg="1" vn-theta="Attribute"/>
</argmap></predicate>
<predicate lemma="bag">
  <argmap pb-roleset="bag.01" vn-class="9.10">
    <role pb-arg="0" vn-theta="Agent"/><role pb-arg="1" vn-theta="Theme"/></argmap>
  <argmap pb-roleset="bag.02" vn-class="9.1"/>
</predicate>
<predicate lemma="pass">
  <argmap pb-roleset="pass.01" vn-class="11.1">
    <role pb-arg="0" vn-theta="Agent"/><role pb-arg="1" vn-theta="Theme"/></argmap>
  <argmap pb-roleset="pass.01" vn-class="51.1">
    <role pb-arg="0" vn-theta="Theme"/><role pb-arg="1" vn-theta="Path"/></argmap>
</predicate>
</pbvn-typemap>
"""
VN_FN = """<?xml version="1.0"?>
<members>
<!-- a comment is no entry -->
<vncls class="13.1-1" vnmember="give" fnframe="Giving"/>
<vncls class="31.2" vnmember="adore" fnframe="Liking"/>
<vncls class="9.10" vnmember="bag" fnframe="Placing"/>
</members>
"""
VN_FN_ROLES = """<?xml version="1.0"?>
<entries>
<vncls class="13.1" fnframe="Giving"><roles>
  <role fnrole="Donor" vnrole="Agent"/><role fnrole="Theme" vnrole="Theme"/>
  <role fnrole="Recipient" vnrole="Recipient"/>
</roles></vncls>
<vncls class="13.1" fnframe="Supply"><roles><role fnrole="Supplier" vnrole="Agent"/></roles></vncls>
<vncls class="31.2" fnframe="Liking"><roles>
  <role fnrole="Experiencer" vnrole="Experiencer"/><role fnrole="Reason" vnrole="Attribute"/>
  <role fnrole="Content" vnrole="Stimulus"/>
</roles></vncls>
<vncls class="9.10" fnframe="Placing"><roles>
  <role fnrole="Cause" vnrole="Agent"/><role fnrole="Agent" vnrole="Agent"/><role fnrole="Theme" vnrole="Theme"/>
</roles></vncls>
</entries>
"""
INSTANCES = """\
nw/toy_01.parse 0 1 gold give-v 13.1-1 Giving give.01 null ----- 0:1-ARG0=Agent;Donor 1:0-rel 2:1;4:1-ARG1=Theme;Theme
toy/toy_01.mrg 1 1 gold give-v 13.1-1 IN give.01 null ----- 0:1-ARG0=Co-Agent 1:0-rel 2:1*3:0-ARG1 4:1-ARG2-to
toy/toy_01.mrg 2 1 gold give-v 13.1-1 NF give.01 null ----- 0:1-ARG0=Agent 1:0-rel 2:1-ARG1=Theme 3:1-ARGM-TMP
toy/toy_01.mrg 3 1 gold adore-v 31.2 Liking adore.01 1 ----- 0:1-ARG0=Experiencer;Experiencer 2:1-ARG1=Attribute;Reason
toy/toy_01.mrg 4 2 gold give-v 13.1-1 Giving give.01 null ----- 0:1-ARG0=Agent;Donor 2:0-rel
toy/toy_01.mrg 4 2 gold give-v 13.1-1 Giving give.01 null ----- 0:1-ARG0=Agent;Donor 2:0-rel 5:1-ARGM-LOC
toy/toy_02.mrg 0 1 gold give-v 13.1-1 Giving give.01 null ----- 0:1-ARG0=Agent;Donor 1:0-rel
"""
PB_VN2 = '{"lob.01": {"17.1": {"ARG0": "agent", "ARG1": "theme"}}, "bag.02": {"9.1": {}}}'
VN_FN2 = '{"17.1-1-co-lob": ["Cause_motion"]}'
FRAME_FILE = """<frameset><predicate lemma="adore">
<roleset id="adore.01" name="like a lot"><roles>
  <role n="1"><rolelinks>
    <rolelink class="admire-31.2" resource="VerbNet" version="3.3">stimulus</rolelink></rolelinks></role>
</roles></roleset>
<roleset id="blend.01"><roles>
  <role n="1"><rolelinks>
    <rolelink class="mix-22.1" resource="VerbNet" version="3.3">co_patient</rolelink>
    <rolelink class="Amalgamation" resource="Framenet" version="1.7">part_2</rolelink>
  </rolelinks></role>
  <role n="2"><rolelinks><rolelink class="mix-22.1" resource="VerbNet" version="3.3">nm</rolelink></rolelinks></role>
</roles></roleset>
</predicate></frameset>
"""
TEXTS = {
    "pb_vn": PB_VN,
    "vn_fn": VN_FN,
    "vn_fn_roles": VN_FN_ROLES,
    "instances": INSTANCES,
    "pb_vn2": PB_VN2,
    "vn_fn2": VN_FN2,
    "frames": FRAME_FILE,
}


def write_maps(folder, **replaced):
    paths = {name: folder / name for name in TEXTS}
    for name, text in (TEXTS | replaced).items():
        content = text if isinstance(text, bytes) else text.encode()
        if name == "frames":
            with tarfile.open(paths[name], "w:gz") as archive:
                member = tarfile.TarInfo("top/frames/adore.xml")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        else:
            paths[name].write_bytes(content)
    return MapFiles(**paths)


def sentence(name, text, *predicates, split="train"):
    """Each word is its own lemma. A predicate is (position, roleset, {position: label}), and a noun if it adds "NN"."""
    words = text.split()
    tags = ["X"] * len(words)
    built = []
    for position, roleset, arguments, *tag in predicates:
        tags[position] = tag[0] if tag else "VB"
        built.append(Predicate(position, roleset, not tag, [Argument(*item) for item in arguments.items()]))
    syntax = Syntax(list(words), tags, ["_"] * len(words), [ROOT] * len(words), ["dep"] * len(words))
    return Sentence(split, name, words, syntax, predicates=built)


def small_corpus():
    both = {0: "A0", 2: "A1"}
    return [
        sentence(
            "toy_01.mrg:0",
            "they give gifts today",
            (1, "give.01", both | {3: "AM-TMP"}),
            (2, "gift.01", {0: "A0"}, "NN"),
        ),
        sentence("toy_01.mrg:1", "we give bread", (1, "give.01", both)),
        sentence("toy_01.mrg:2", "who give way", (1, "give.01", both | {0: "R-A0"})),
        sentence("toy_01.mrg:3", "cats adore boxes", (1, "adore.01", both)),
        sentence("toy_01.mrg:4", "=1+1 give , give", (1, "give.01", {0: "A0"}), (3, "give.01", {0: "A0"})),
        sentence("toy_01.mrg:5", "dogs adore sticks", (1, "adore.01", both)),
        sentence("toy_01.mrg:6", "clerks bag plums", (1, "bag.01", both)),
        sentence("toy_01.mrg:7", "owls blink", (1, "blink.01", {0: "A0"})),
    ]


def labels(predicate):
    return {argument.pb: (argument.vn, argument.fn) for argument in predicate.numbered}
