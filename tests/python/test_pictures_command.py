"""`teetotum plot`: its files, its refusals, and its sources other than results."""

import csv
import shutil

import pytest
from matplotlib.figure import Figure

import teetotum
from teetotum.pictures import main
from teetotum.pictures.sources import draw

STUDY = "model: oscillator\nstep: 0.1\nduration: 20\nvalues: {m: [1, 2, -1]}\n"
BENCHMARKS = """## Splitting

### Over 14 s at 1e-03, on 8 members

|  | at its best | error | µs/member | time over Teetotum's |
| --- | --- | --- | --- | --- |
| Teetotum | split4 | 9.0e-04 | 0.5 | 1.00 |

### Over 14 s at 1e-06, on 8 members

|  | at its best | error | µs/member | time over Teetotum's |
| --- | --- | --- | --- | --- |
| Teetotum | split6 | 8.0e-07 | 1.5 | 1.00 |

### Peers

| peer | ns/member-step |
| --- | --- |
| plain C | 58.2 |
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("pictures")
    study = folder / "study.yaml"
    study.write_text(STUDY)
    for name in ("r.nc", "r.csv"):
        command("run", study, "-o", folder / name, status=3)
    command("run", study, "--set", "m=1", "--shard", "0/2", "-o", folder / "shard.nc")
    command("converge", study, "--rk4", "-o", folder / "errors.csv")
    (folder / "cut.nc").write_bytes((folder / "r.nc").read_bytes()[:3000])
    (folder / "cut.csv").write_text((folder / "errors.csv").read_text()[:-40])
    (folder / "notes.md").write_text("# Notes\n")
    return folder


@pytest.fixture
def here(made, tmp_path, monkeypatch):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_picture_goes_beside_the_result_and_replaces_nothing_unasked(here, capsys):
    picture = here / "r.png"
    picture.write_text("mine")
    assert main(["r.nc"]) == 2
    assert "--force" in capsys.readouterr().err and picture.read_text() == "mine"
    assert main(["r.nc", "--force", "--outputs", "x"]) == 0
    assert capsys.readouterr() == ("Wrote r.png\n", "")
    assert picture.read_bytes().startswith(b"\x89PNG") and not list(here.glob("*.part"))


@pytest.mark.parametrize(("name", "start"), [("p.svg", b"<?xml"), ("p.PDF", b"%PDF")])
def test_the_ending_chooses_the_format(here, name, start):
    assert main(["r.nc", "--member", "1", "--outputs", "x", "-o", name]) == 0
    assert (here / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required"),
        ("none.nc", "no such file"),
        ("study.yaml", "this is a study"),
        ("cut.nc", "cut.nc"),
        ("shard.nc", "merge the shards"),
        ("r.csv", "not a CSV from converge"),
        ("cut.csv", "not a row as converge writes it"),
        ("notes.md", "no table of times"),
        ("errors.csv --member 0", "only in a netCDF result"),
        ("r.nc -o r.nc --force", "ends in .png"),
        ("r.nc -o no/p.png", "no folder"),
        ("r.nc --outputs x,enrgy", "did you mean 'energy'"),
        ("r.nc --member 3", "member 3"),
        ("r.nc --member 2", "invalid"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(here, capsys, words, cause):
    before = set(here.iterdir())
    assert main(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and set(here.iterdir()) == before


def test_convergence_shows_the_errors_and_fits_of_its_csv(made):
    figure = Figure()
    draw(figure, made / "errors.csv", None, None)
    rows = csv.DictReader((made / "errors.csv").read_text().splitlines())
    steps = [row for row in rows if (row["table"], row["method"]) == ("step", "midpoint")]
    line = figure.axes[0].lines[0]
    assert line.get_xydata().tolist() == [[float(r["step"]), float(r["error"])] for r in steps]
    assert line.get_label() == "midpoint, order 2.00"


def test_benchmarks_join_a_race_across_its_targets(tmp_path):
    path, figure = tmp_path / "bench.md", Figure()
    path.write_text(BENCHMARKS, encoding="utf-8")
    draw(figure, path, None, None)
    race, bars = figure.axes
    assert race.lines[0].get_xydata().tolist() == [[8e-7, 1.5], [9e-4, 0.5]]
    assert [bar.get_width() for bar in bars.patches] == [58.2]


def test_a_shard_does_not_open_as_an_empty_result(made):
    with pytest.raises(teetotum.InputError, match="merge the shards first"):
        teetotum.open(made / "shard.nc")
