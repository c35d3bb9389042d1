"""Workload W under the midpoint scheme, and the C programs that take the same steps."""

from collections.abc import Sequence
from dataclasses import dataclass

from .accuracy import State, largest_difference, largest_error
from .session import BENCH, ONE_THREAD, BenchmarkError, Member, Session, Setting, Study

W = Study(BENCH / "w.yaml")

# What the study fixes, for the peers. If it differs from the file, they will not agree.
STEP, STEPS = 0.01, 1400
FIXED = {"I1": "0.8", "I3": "1", "m": "1", "g": "9.81", "l": "0.2", "phi_0": "0", "psi_0": "0"}

STATE = ["phi", "theta", "psi", "phi_dot", "theta_dot", "psi_dot"]
PEER_INPUTS = ["I1", "I3", "m", "g", "l", *(f"{name}_0" for name in STATE)]
AGREEMENT = 1e-9


def per_step(seconds: float, members: int) -> float:
    """In nanoseconds."""
    return 1e9 * seconds / (members * STEPS)


def time_steps(
    session: Session, study: Study, members: int, setting: Setting = ONE_THREAD
) -> float:
    return per_step(session.seconds(study.but(samples=members), setting), members)


def states(members: list[Member]) -> list[State]:
    return [[float(member[name]) for name in STATE] for member in members]


def check_agreement(who: str, finals: Sequence[State], members: list[Member]) -> float:
    """The largest difference from the members' final angles and rates."""
    worst = largest_error(largest_difference, finals, states(members))
    if worst > AGREEMENT:
        raise BenchmarkError(f"{who} differs from the built-in top on the CPU by {worst:.1e}")
    return worst


@dataclass(frozen=True)
class Peer:
    program: str
    label: str
    passes: int  # over the members, to make a timing about as long as one of Teetotum's

    def integrate(self, session: Session, members: list[Member]) -> list[str]:
        """A line for each member: its final state, then the seconds that it took."""
        rows = ((FIXED | member) for member in members)
        table = "".join(" ".join(row[key] for key in PEER_INPUTS) + "\n" for row in rows)
        command = [session.peer(self.program), str(STEP), str(STEPS)]
        return session.measure(command, table).output.splitlines()

    def difference(self, session: Session, members: list[Member]) -> float:
        lines = self.integrate(session, members)
        finals = [[float(word) for word in line.split()[:-1]] for line in lines]
        return check_agreement(self.program, finals, members)

    def time_steps(self, session: Session, members: list[Member]) -> float:
        passes = (self.integrate(session, members) for _ in range(self.passes))
        seconds = sum(float(line.split()[-1]) for lines in passes for line in lines)
        return per_step(seconds, self.passes * len(members))


BASELINE = Peer("midpoint_plain", "plain C, guess from seven steps (the baseline)", passes=8)
LINEAR_GUESS = Peer("midpoint_plain_linear", "plain C, linear guess", passes=4)
GSL = Peer("midpoint_gsl", "GSL Newton, guess from seven steps", passes=1)
