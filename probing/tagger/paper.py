"""F1 and verbs as published by Zapirain, Agirre and Màrquez (2008), on CoNLL-2005 spans with predicted syntax."""

# Tables 1, 5 and 6, by setting and formalism. Their out-of-domain text is Brown.
OVERALL = {
    ("sense", "pb"): 0.7953, ("sense", "vn"): 0.7861,
    ("no-sense", "pb"): 0.7893, ("no-sense", "vn"): 0.7699,
    ("no-filter", "pb"): 0.7884, ("no-filter", "vn"): 0.7581,
    ("no-verb", "pb"): 0.7346, ("no-verb", "vn"): 0.6178,
    ("unseen-verbs", "pb"): 0.7325, ("unseen-verbs", "vn"): 0.5782,
    ("papers-unseen-verbs", "pb"): 0.7325, ("papers-unseen-verbs", "vn"): 0.5782,
    ("mapped-gold", "vn"): 0.7917, ("mapped-frequent", "vn"): 0.7715,
    ("mapped-ood", "vn"): 0.6479, ("ood", "vn"): 0.6287,
    ("grouped", "vn"): 0.7811, ("mapped-grouped", "vn"): 0.7821,
}  # fmt: skip

# The main rows of Table 2: under no-sense, then under no-verb.
BY_ROLE = {
    "A0": (0.8849, 0.8402), "A1": (0.7981, 0.7329), "A2": (0.6544, 0.4858), "A3": (0.5263, 0.1429),
    "Agent": (0.8731, 0.7721), "Experiencer": (0.8776, 0.8669), "Patient": (0.7864, 0.2506),
    "Recipient": (0.7981, 0.6273), "Theme": (0.7546, 0.5214), "Topic": (0.8570, 0.7358),
}  # fmt: skip

# Table 3: PropBank, then VerbNet.
BY_FREQUENCY = {
    "0-49": (0.7421, 0.7111), "50-99": (0.7479, 0.7183), "100-499": (0.7716, 0.7541), "500-899": (0.7797, 0.7577),
    "900+": (0.9183, 0.9223),
}  # fmt: skip

CLASS_ACCURACY = 0.97

# Table 4.
TRAINING_VERBS = frozenset({
    "affect", "announce", "ask", "attempt", "avoid", "believe", "build", "care", "cause", "claim", "complain",
    "complete", "contribute", "describe", "disclose", "enjoy", "estimate", "examine", "exist", "explain", "express",
    "feel", "fix", "grant", "hope", "join", "maintain", "negotiate", "occur", "prepare", "promise", "propose",
    "purchase", "recall", "receive", "regard", "remember", "remove", "replace", "say",
})  # fmt: skip
TEST_VERBS = frozenset({"allow", "approve", "buy", "find", "improve", "kill", "produce", "prove", "report", "rush"})
