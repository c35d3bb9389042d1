"""The contenders' times at one error: a table for each race, and one that sums up them all.

`teetotum plot` joins the tables whose headings are the same up to " at ".
"""

from collections.abc import Sequence
from dataclasses import dataclass

from . import report

PEERS = ("odeint", "heyoka")


@dataclass(frozen=True)
class Result:
    name: str
    setting: str
    error: float
    seconds: float  # for one member


@dataclass(frozen=True)
class Standing:
    """Teetotum's result comes first."""

    case: str
    level: str  # of the error
    results: Sequence[Result]

    def __str__(self) -> str:
        return f"{self.case} at {self.level}"

    def best(self, peer: str) -> float:
        return min(result.seconds for result in self.results if peer in result.name)

    def speed(self, *peers: str) -> float:
        """Over the fastest of these, or of all."""
        return min(map(self.best, peers or PEERS)) / self.results[0].seconds

    def goal(self, bound: float, *peers: str) -> report.Goal:
        rival = " and ".join(peers) or "the faster peer"
        return report.Goal(f"{self}, over {rival}", self.speed(*peers), bound)

    def report(self, members: int, peers_members: int) -> "Standing":
        report.paragraph(f"### {self}, on {members:,} members ({peers_members:,} for the peers)")
        report.table(
            ["", "at its best", "error", "µs/member", "time over Teetotum's"],
            (
                [
                    result.name,
                    result.setting,
                    f"{result.error:.1e}",
                    report.figure(1e6 * result.seconds),
                    f"{result.seconds / self.results[0].seconds:.2f}",
                ]
                for result in self.results
            ),
        )
        return self


def sum_up(standings: Sequence[Standing]) -> None:
    def cells(standing: Standing) -> list[str]:
        ours, speed = standing.results[0], f"{standing.speed():.2f}"
        times = ours.seconds, *map(standing.best, PEERS)
        return [
            standing.case,
            standing.level,
            ours.setting.partition(",")[0],
            *(report.figure(1e6 * seconds) for seconds in times),
            f"**{speed}**" if standing.speed() < 1 else speed,
        ]

    report.paragraph("## Summary\n\nTimes are µs for one member, and bold is where a peer wins.")
    header = ["case", "error", "method", "Teetotum", *PEERS, "over the faster peer"]
    report.table(header, map(cells, standings))
