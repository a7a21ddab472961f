"""Small corpus files in each format, and the ways in which editors save them."""

from semlink.readers import SplitFiles, read_corpus


def tabs(text):
    return text.lstrip("\n").replace(" | ", "\t")


CONLL = tabs("""
1 | Mia | mia | mia | NNP | NN | _ | _ | 2 | 2 | SBJ | SBJ | _ | _ | A0 | A0
2 | made | make | make | VBD | VBD | _ | _ | 0 | 0 | ROOT | ROOT | Y | make.01 | _ | _
3 | offers | offer | offer | NNS | NNS | _ | _ | 2 | 1 | OBJ | NMOD | Y | offer.01 | A1 | _
4 | today | today | today | NN | NN | _ | _ | 2 | 2 | TMP | TMP | _ | _ | AM-TMP | _

1 | Oh | oh | oh | UH | UH | _ | _ | 0 | 0 | ROOT | ROOT | _ | _
""")
UP1 = tabs("""
# sent_id = email-box-0001
1-2 | Mia's | _ | _ | _ | _ | _ | _ | _ | _
1 | Mia | Mia | PROPN | NNP | Number=Sing | 3 | nsubj | _ | _ | _ | ARG1 | ARG0
2 | 's | be | AUX | VBZ | _ | 3 | aux | _ | _ | be.03 | V | _
2.1 | busy | busy | ADJ | JJ | _ | _ | _ | _ | _
3 | giving | give | VERB | VBG | _ | 0 | root | _ | _ | give_up.07 | _ | V
4 | up | up | ADP | _ | _ | 3 | compound:prt | _ | _ | _ | _ | C-V
5 | now | now | ADV | RB | _ | 3 | advmod | _ | _ | _ | _ | ARGM-TMP

# propbank = no-up
# sent_id = other-2
1 | Run | run | VERB | VB | _ | 0 | root | _ | _
""")
UD = tabs("""
# sent_id = a
1 | Mia | Mia | PROPN | NE | _ | 2 | nsubj | _ | _
2 | geht | gehen | VERB | VVFIN | _ | 0 | root | _ | _
3-4 | zum | _ | _ | _ | _ | _ | _ | _ | _
3 | zu | zu | ADP | APPR | _ | 5 | case | _ | _
4 | dem | der | DET | ART | _ | 5 | det | _ | _
5 | Fluß | Fluß | NOUN | NN | _ | 2 | obl | _ | _

# sent_id = b
1 | Ja | ja | INTJ | ITJ | _ | 0 | root | _ | _
""")
UP2 = tabs("""
# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = a
1 | _ | _ | _
2 | go.02 | A4:5|A0:1 | A4:3-5|A0:1-1
3-4 | _ | _ | _
3 | _ | _ | _
4 | _ | _ | _
5 | _ | _ | _
""")


def _german(sense, subject, thing):
    return tabs(f"""
1 | Mia | Mia | Mia | NE | NE | _ | _ | 2 | 2 | SB | SB | _ | _ | {subject}
2 | kauft | kaufen | kaufen | VVFIN | VVFIN | _ | _ | 0 | 0 | ROOT | ROOT | Y | {sense} | _
3 | Äpfel | Apfel | Apfel | NN | NN | _ | _ | 2 | 2 | OA | OA | _ | _ | {thing}
""")


# The first file of each format is the one that a study names.
FILES = {
    "conll2009": {"train.txt": CONLL, "train.ids": "wsj_9001.mrg:0\nwsj_9001.mrg:4\n"},
    "up1": {"train.conllu": UP1},
    "up2": {"train.conllup": UP2, "ud.conllu": UD},
    "sr3de": {
        "PB/train.conll": _german("kaufen.1", "A0", "A1"),
        "VN/train.conll": _german("13.5.1", "agent", "Theme"),
        "FN/train.conll": _german("Commerce_buy", "Buyer", "Goods"),
    },
}
SAVINGS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n \n") + "\n\n",
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(format, folder, files=None):
    paths = {name: write(folder / name, text) for name, text in (files or FILES[format]).items()}
    split = SplitFiles("train", next(iter(paths.values())), paths.get("train.ids"), paths.get("ud.conllu"))
    return read_corpus(format, [split])
