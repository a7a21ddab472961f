"""The report's opening: a short answer to each question that the study can speak to."""

from probing.report import rolesets
from probing.report.opening import encoders, knowledge, shift, tasks, twins
from probing.report.parts import Question
from probing.stats.results import Results


def questions(results: Results) -> list[Question]:
    found = [_first(results), knowledge.question(results)]
    if results.has("rolesets") or results.has("rolesets_spans"):  # otherwise its section says why not
        found.append(Question("Which role set is more robust?", rolesets.answers(results)))
    return [question for question in found if question.answers]


def _first(results: Results) -> Question:
    """With several encoders, one table stands for the answers of them all."""
    if not results.cases:
        title, answers = "What do the probes find?", tasks.answers(results)
    else:
        nouns = {case.comparison.noun for case in results.cases}
        title = f"Does the {nouns.pop() if len(nouns) == 1 else 'labelling'} change what the probe finds?"
        answers = [shift.answer(case) for case in results.cases if not twins.original(case)]
        answers.sort(key=lambda answer: answer.conclusion == "open")
    others = twins.answers(results)
    if table := encoders.table(results):
        return Question(title, [*encoders.answers(results), *others], [table], answers)
    return Question(title, [*answers, *others])
