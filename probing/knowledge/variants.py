"""The rows of knowledge.parquet, in words for people."""

VERB_CLASS, UNSEEN_VERBS = "verb-class", "unseen-verbs"

TESTS = {
    VERB_CLASS: "the class of an unseen verb, from its mean vector",
    UNSEEN_VERBS: "the roles of an unseen verb's arguments",
}

SCORES = {
    VERB_CLASS: {
        "main": "the encoder",
        "majority": "the commonest class",
        "spelling": "the verb's spelling",
        "random-encoder": "the random encoder",
    },
    UNSEEN_VERBS: {
        "main": "the true lexicon",
        "shuffled-lexicon": "shuffled lexicons",
        "random-encoder": "the true lexicon, with the random encoder",
        "random-encoder-shuffled": "shuffled lexicons, with the random encoder",
        "look-up": "a look-up from the gold reference label",
    },
}

# Paired by verb. Above zero, the encoder is ahead.
DIFFERENCES = {
    VERB_CLASS: {
        "over-majority": "lead over the commonest class",
        "over-spelling": "lead over the verb's spelling",
        "over-random-encoder": "lead over the random encoder",
        "context": "what context adds to the embeddings",
    },
    UNSEEN_VERBS: {
        "over-shuffled-lexicon": "lead of the true lexicon over shuffled ones",
        "over-random-encoder": "that lead, less the random encoder's",
        "over-spelling": "that lead, less what the verb's spelling gives",
        "over-look-up": "lead over the look-up",
    },
}

# The row that tests each null. A `yes` needs a small p in all of them.
REQUIRED = {
    VERB_CLASS: {
        "over-majority": "the commonest class",
        "over-spelling": "the verb's spelling",
        "over-random-encoder": "the random encoder",
        "main": "shuffled classes",
    },
    UNSEEN_VERBS: {
        "over-shuffled-lexicon": "shuffled lexicons",
        "over-random-encoder": "the random encoder's gap",
        "over-spelling": "the gap that spelling gives",
    },
}
