"""Catching a misspelt stage or flag before Luigi answers it with a traceback or pages of usage."""

from collections.abc import Sequence

from luigi.task_register import Register

import pipeline
from semlink.io.errors import InputError
from semlink.io.settings import did_you_mean


def check_spelling(words: Sequence[str]) -> None:
    stages, tasks = pipeline.__all__, Register.task_names()
    flags = [word.partition("=")[0] for word in words if word.startswith("--")]
    if "--help" in flags or "--help-all" in flags:
        return
    task = next((word for word in words if word in tasks), None)
    if task is None:
        after = zip(["", *words], words, strict=False)
        given = next((word for before, word in after if not word.startswith("-") and not _takes_value(before)), "")
        problem = f"there is no stage {given!r}" if given else "no stage is named"
        raise InputError(problem, f"{did_you_mean(given, stages)}The stages are: {', '.join(stages)}.")
    parameters = [(owner, is_bare or owner == task, name) for owner, is_bare, name, _ in Register.get_all_params()]
    short = [_flag(name) for _, is_bare, name in parameters if is_bare]
    known = [*short, *(_flag(f"{owner}_{name}") for owner, _, name in parameters)]
    for flag in flags:
        if not any(name.startswith(flag) for name in known):  # Luigi takes a flag's first letters too
            raise InputError(f"there is no flag {flag}", f"{did_you_mean(flag, short)}--help lists the flags.")


def _takes_value(word: str) -> bool:
    return word.startswith("--") and "=" not in word and word not in ("--force", "--local-scheduler")


def _flag(parameter: str) -> str:
    return f"--{parameter.replace('_', '-')}"
