"""Two sentences with trees and spans, in each layout that has them."""

from semlink.readers import SplitFiles, read_corpus

CONLL2012 = """\
#begin document (nw/wsj/90/wsj_9001); part 000
nw/wsj/90/wsj_9001 0 0 The     DT   (TOP(S(NP-SBJ* -    -  - - *      (ARG1*      *       (1
nw/wsj/90/wsj_9001 0 1 boxes   NNS  *)             box  -  1 - *      *)          *       1)
nw/wsj/90/wsj_9001 0 2 were    VBD  (VP*           -    -  - - *      *           *       -
nw/wsj/90/wsj_9001 0 3 sold    VBN  (VP*           sell 01 - - *      (V*)        *       -
nw/wsj/90/wsj_9001 0 4 after   IN   (SBAR*         -    -  - - *      (ARGM-TMP*  *       -
nw/wsj/90/wsj_9001 0 5 Mia     NNP  (S(NP*)        -    -  - - (PER)  *           (ARG0*) -
nw/wsj/90/wsj_9001 0 6 left    VBD  (VP*)))))      leave 11 - - *     *)          (V*)    -
nw/wsj/90/wsj_9001 0 7 /.      .    *))            -    -  - - *      *           *       -

#end document
#begin document (nw/wsj/90/wsj_9001); part 001
nw/wsj/90/wsj_9001 1 0 #       #     (TOP(NP*      -    -  - - *  -
nw/wsj/90/wsj_9001 1 1 5       CD    *             -    -  - - *  -
nw/wsj/90/wsj_9001 1 2 -RRB-   -RRB- *))           -    -  - - *  -
#end document
"""
_COLUMNS = {
    "word": ("The boxes were sold after Mia left .", "# 5 -RRB-"),
    "tag": ("DT NNS VBD VBN IN NNP VBD .", "# CD -RRB-"),
    "parse": ("(S1(S(NP* *) (VP* (VP* (SBAR* (S(NP*) (VP*))))) *))", "(S1(NP* * *))"),
    "chunk": ("(NP* *) (VP* *) (SBAR*) (NP*) (VP*) *", "(NP* *) *"),
    "clause": ("(S* * * * (S(S* * *)) *)", "(S* * *)"),
    "entity": ("* * * * * (PER*) * *", "* * *"),
    "sense": ("- - - 01 - - 11 -", "- - -"),
    "lemma": ("- - - sell - - leave -", "- - -"),
    "first": ("(A1* *) * (V*) (AM-TMP* * *) *", ""),
    "second": ("* * * * * (A0*) (V*) *", ""),
}


def paste(names, sentences=(0, 1)):
    blocks = ([_COLUMNS[name][n].split() for name in names.split() if _COLUMNS[name][n]] for n in sentences)
    return "".join("".join("  ".join(row) + "\n" for row in zip(*block, strict=True)) + "\n" for block in blocks)


def conll2005(order="tag parse entity sense"):
    return paste(f"word {order} lemma first second")


def read_text(tmp_path, format, text, name="train.gold_conll"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_corpus(format, [SplitFiles("train", tmp_path / name)])
