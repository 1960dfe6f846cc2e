"""Tell the user where a steered model's fresh samples lie, and what was not found."""

import math

import numpy as np

from isgen.arrays import Floats
from isgen.generator.request import Request
from isgen.generator.search.advice import fixed_settings
from isgen.generator.steering.course import Course
from isgen.learners.families import FAMILY_TITLES
from isgen.text import counted


def steering_notes(
    request: Request, course: Course, profiles: Floats, surprises: Floats, *, reached: bool
) -> tuple[str, ...]:
    assert request.target is not None
    positions = course.positions(profiles)
    distance = math.dist(positions.mean(axis=0), request.target)
    samples = counted(len(positions), "fresh sample")
    where = f"The centre of {samples} of its model lies {distance:.2f} from the target."
    notes = [where if reached else f"Not reached. {where} {_remedy(request)}"]
    if course.family and (regions := course.space.regions):
        title = FAMILY_TITLES[course.family]
        inside = np.count_nonzero([regions.at(z) == course.family for z in positions])
        notes.append(f"Of those, the region of {title} holds {inside}.")
        if course.lead(profiles.mean(axis=0), surprises) <= 0:
            notes.append(f"{title} may not win on it: another family is expected to err as little.")
    return tuple(notes)


def _remedy(request: Request) -> str:
    if request.max_evals is not None:
        return "More evaluations may help."
    if fixed := fixed_settings(request):
        return f"Try without fixing one of these: {', '.join(fixed)}."
    return "Try nearer the known datasets, or another seed."
