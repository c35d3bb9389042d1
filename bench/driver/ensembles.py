"""The ensembles of bench/mixed, whose members differ in difficulty, and their true motions."""

import csv
import hashlib
import json
import math
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from . import measure, report, tops
from .accuracy import Distance, State
from .contenders import ADAPTIVE, Heyoka, Odeint, Problem, start_heyoka
from .session import BENCH, Member, Session, Study

CHECKED, CHECKED_QUICKLY = 2048, 32  # members
MOST_ECCENTRIC = 0.99

# For each system, the program in peers/odeint that has it, and its forms there.
ODEINT_FORMS = {
    "three_body": ("mixed", "three_body/velocities"),
    "wide_scales": ("mixed", "pendulum/velocities"),
    "pendulum": ("mixed", "pendulum/velocities"),
    "duffing": ("mixed", "duffing/velocities"),
    "kepler": ("separable", "kepler/velocities", "kepler/no_division"),
    "double_pendulum": ("pendulum", "exact_sines"),
}

# A member is regular if nudging its start moves its end by less than this share of the tolerance.
REGULAR_SHARE = 0.01


@dataclass(frozen=True)
class Reference:
    truth: State  # as measure.py takes it
    sensitivity: float  # the error that a nudge of the start causes

    def is_regular(self, tolerance: float) -> bool:
        return self.sensitivity <= REGULAR_SHARE * tolerance


@dataclass(frozen=True)
class Run:
    method: str
    members: list[Member]


@dataclass(frozen=True)
class Ensemble:
    name: str
    system: str  # in peers/taylor/mixed.py
    state: Sequence[str]  # the columns of a final state
    start: Callable[[dict[str, float]], State]  # the peer's, from the inputs that vary
    forms: tuple[str, ...] = ("velocities",)
    distance: Distance = measure.of_coordinates
    convert: Callable[[State], State] = list  # a final state, to the peer's variables

    @property
    def title(self) -> str:
        return f"Mixed `{self.name}`"

    @property
    def file(self) -> Study:
        return Study(BENCH / "mixed" / f"{self.name}.yaml")

    def study(self, session: Session, members: int) -> Study:
        """A larger one begins with the members of a smaller one."""
        return self.file.but(samples=members)

    def final(self, member: Member) -> State:
        return self.convert([float(member[name]) for name in self.state])

    def heyoka(self, session: Session) -> AbstractContextManager[Heyoka]:
        return start_heyoka(session, "mixed", tuple(f"{self.system}/{f}" for f in self.forms))

    def odeint(self, session: Session) -> Odeint:
        program, *forms = ODEINT_FORMS[self.system]
        return Odeint(session, program, tuple(form + ADAPTIVE for form in forms))

    def problem(self, session: Session) -> Problem:
        """Of the members that are checked. A run of no length gives their inputs."""
        study = self.study(session, CHECKED_QUICKLY if session.quick else CHECKED)
        members = session.solve(study.but(duration=1e-9, step=1e-9))
        starts = [self.start(varying_inputs(member)) for member in members]
        duration = float(report.setting_in(study.path, "duration"))
        return Problem(study, self.state, starts, duration, len(starts))

    def survey(self, session: Session, problem: Problem) -> list[State]:
        """Kept, since it takes minutes. Remove the folder after changing a system's equations."""
        key = json.dumps([self.system, problem.duration, problem.starts])
        digest = hashlib.sha256(key.encode()).hexdigest()[:16]
        path = session.build / "references" / f"{self.name}-{digest}.json"
        if not path.exists():
            with self.heyoka(session) as heyoka:
                unfinished = session.scratch / path.name
                unfinished.write_text(json.dumps(heyoka.survey(problem)))
            path.parent.mkdir(exist_ok=True)
            unfinished.replace(path)
        rows: list[State] = json.loads(path.read_text())
        return rows

    def references(self, session: Session, problem: Problem) -> list[Reference]:
        size = len(self.convert([0.0] * len(self.state)))
        rows = self.survey(session, problem)
        return [Reference(row[size:], self.distance(row[:size], row[size:])) for row in rows]


class Orbits(Ensemble):
    def study(self, session: Session, members: int) -> Study:
        table, draws = session.scratch / f"orbits-{members}.csv", random.Random(1)
        eccentricities = (MOST_ECCENTRIC * draws.random() for _ in range(members))
        rows = (f"{e!r},{math.sqrt(1 - e * e)!r}\n" for e in eccentricities)
        table.write_text("x_dot_0,y_dot_0\n" + "".join(rows))
        return self.file.but(table=json.dumps(str(table.absolute())))


def varying_inputs(member: Member) -> dict[str, float]:
    names = list(member)
    return {name: float(member[name]) for name in names[: names.index("status")]}


def solve(session: Session, study: Study) -> Run:
    result = session.scratch / "members.csv"
    outcome = session.run_despite_failures(study, "-o", str(result), "--force", "--json")
    members = list(csv.DictReader(result.read_text().splitlines()))
    return Run(json.loads(outcome.output)["method"], members)


def has_failed(member: Member) -> bool:
    return member["status"] != "ok"


def top_start(inputs: dict[str, float]) -> State:
    theta = inputs["theta_0"]
    rates = inputs["phi_dot_0"], inputs.get("theta_dot_0", 0), inputs["psi_dot_0"]
    return [theta, *measure.top_as_body([0, theta, 0, *rates])[4:]]


def orbit_start(inputs: dict[str, float]) -> State:
    return [1, 0, inputs["x_dot_0"], inputs["y_dot_0"]]


LINE, PLANE = ("x", "x_dot"), ("x", "y", "x_dot", "y_dot")
BOTH_FORMS = ("velocities", "momenta")

# The starts repeat what the studies fix. If they differ from the files, every member will miss.
RACED = [
    Ensemble(
        "three_body", "three_body", PLANE, lambda v: [v["x_0"], 0, 0, v["y_dot_0"]], BOTH_FORMS
    ),
    Ensemble("wide_scales", "wide_scales", LINE, lambda v: [1, 0, v["log_frequency"]]),
    Ensemble("separatrix", "pendulum", LINE, lambda v: [0, v["x_dot_0"]]),
    Ensemble("flyby", "kepler", PLANE, lambda v: [0.02, v["y_0"], v["x_dot_0"], -20]),
    Orbits("kepler_10", "kepler", PLANE, orbit_start),
    Orbits("kepler_100", "kepler", PLANE, orbit_start),
    Ensemble(
        "double_pendulum",
        "double_pendulum",
        ("a", "b", "a_dot", "b_dot"),
        lambda v: [v["a_0"], v["b_0"], 0, 0],
        BOTH_FORMS,
    ),
    Ensemble("duffing", "duffing", LINE, lambda v: [1, 0, v["drive"]]),
]
BODIES = [
    *(
        Ensemble(
            name,
            system,
            tops.STATE,
            top_start,
            distance=measure.of_top,
            convert=measure.top_as_body,
        )
        for name, system in (("tops", "top"), ("wide_tops", "default_top"))
    ),
    Ensemble(
        "racket",
        "racket",
        ("qw", "qx", "qy", "qz", "omega_x", "omega_y", "omega_z"),
        lambda v: [0, v["omega_x_0"], 5, 0],
        distance=measure.of_body,
    ),
]
