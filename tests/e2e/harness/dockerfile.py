"""Reads the Dockerfile, so that tests can do outside Docker what it says."""

import shlex

from .places import ROOT


def stages():
    """Each stage as a list of (instruction, argument)."""
    found = []
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, argument = line.partition(" ")
        if instruction == "FROM":
            found.append([])
        if instruction.isupper():
            found[-1].append((instruction, argument))
    return found


def arguments(stage, wanted):
    return [argument for instruction, argument in stage if instruction == wanted]


def image_environment():
    return dict(word.split("=", 1) for argument in arguments(stages()[-1], "ENV") for word in shlex.split(argument))
