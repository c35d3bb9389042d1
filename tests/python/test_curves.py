"""Curves, against NumPy's and SciPy's interpolation and against exact integrals; and noise."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import CubicSpline, RegularGridInterpolator

import teetotum

X = np.array([-1, 0, 0.001, 0.002, 0.003, 0.7, 2, 5])
Y = np.array([2, 3, 3.001, 3.003, 3.004, -1, 0.5, 4])
ACROSS = np.array([0, 1, 2.5, 3])
GRID = np.cos(X[:, None] + 0.3 * ACROSS**2)
LINE = np.column_stack([X, Y]).tolist()
TRIPLES = [[x, y, GRID[j, k]] for k, y in enumerate(ACROSS) for j, x in enumerate(X)]
BURN = np.array([[0, 0], [0.05, 1500], [0.1, 2000], [0.3, 1700], [2.9, 1650], [3.3, 530], [3.9, 0]])
MOTOR = "; ours\nM1 75 757 0 3.1 5.2 Us\n" + "".join(f"  {t} {f}\n" for t, f in BURN[1:]) + ";\n"
CURVES = {
    "line": {"points": LINE},
    "smooth": {"points": LINE, "interpolation": "cubic"},
    "grid": {"points": TRIPLES},
    "sheet": {"points": TRIPLES, "interpolation": "cubic"},
}
CALLS = {"line": "line(a)", "smooth": "smooth(a)", "grid": "grid(a, b)", "sheet": "sheet(a, b)"}
A = np.concatenate([X, np.linspace(-2, 6, 23), [0.0015]])
B = np.array([-1, 0.3, 1, 2.7, 4])
LOOK_UPS = {
    "model": {
        "states": {
            "a": {"start": 0, "rate": 0},
            "b": {"start": 0, "rate": 0},
            "area": {"start": 0, "rate": "line(t + a_0)"},
        },
        "curves": CURVES,
        "observe": {f"of_{name}": call for name, call in CALLS.items()},
    },
    "values": {"a_0": A.tolist(), "b_0": B.tolist()},
    "derivatives": {"of": ["of_smooth", "of_sheet", "area"], "by": ["a_0", "b_0"]},
    "method": "rk8",
    "step": 1,
    "duration": 1,
}


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEETOTUM_CACHE", str(folder))
        yield folder


def natural(x, y, at, order=0):
    inside = (at >= x[0]) & (at < x[-1]) if order else np.ones(len(at))
    spline = CubicSpline(x, y, bc_type="natural")(np.clip(at, x[0], x[-1]), order)
    return (spline.T * inside).T


def rocket(thrust, **keys):
    model = {"coordinates": ["z"], "lagrangian": "z_dot^2/2", "forces": {"z": "k*thrust(t)"}}
    model |= {"parameters": {"k": 1}, "curves": {"thrust": thrust}}
    model |= {"noise": {"gust": {"sd": 1.5, "correlation": "200*k"}}}
    return {"model": model, "method": "rk8", "duration": 5, "step": 0.01} | keys


def on_host(curve, *at):
    """The value as a study's own, which the host finds."""
    study = rocket({"points": LINE}, duration=0.01)
    study["model"]["curves"]["f"] = curve
    study["values"] = {"k": f"f({', '.join(map(str, at))})"}
    return teetotum.run(study).k.item()


def test_values_and_derivatives_agree_with_numpy_and_scipy(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TEETOTUM_INTERPRET", "0")
        result = teetotum.run(LOOK_UPS)
    assert_allclose(result.of_line[:, 0], np.interp(A, X, Y), atol=1e-14)
    assert_array_equal(result.of_line[: len(X), 0], Y)
    assert_allclose(result.of_smooth[:, 0], natural(X, Y, A), rtol=0, atol=1e-11)
    inside = np.meshgrid(np.clip(A, -1, 5), np.clip(B, 0, 3), indexing="ij")
    bilinear = RegularGridInterpolator((X, ACROSS), GRID)(tuple(inside))
    assert_allclose(result.of_grid, bilinear, rtol=0, atol=1e-14)
    bicubic = natural(ACROSS, natural(X, GRID, A).T, B).T
    assert_allclose(result.of_sheet, bicubic, rtol=0, atol=1e-11)
    assert on_host(CURVES["sheet"], A[17], B[3]) == result.of_sheet[17, 3]
    assert_allclose(result.dof_smooth_da_0[:, 0], natural(X, Y, A, 1), rtol=0, atol=1e-9)
    rise = np.interp(A + 1, X, Y) - np.interp(A, X, Y)
    assert_allclose(result.darea_da_0[:, 0], rise, rtol=0, atol=1e-9)
    by_a = natural(ACROSS, natural(X, GRID, A, 1).T, B).T
    by_b = natural(ACROSS, natural(X, GRID, A).T, B, 1).T
    assert_allclose(result.dof_sheet_da_0, by_a, rtol=0, atol=1e-9)
    assert_allclose(result.dof_sheet_db_0, by_b, rtol=0, atol=1e-9)


def test_a_motors_impulse_meets_its_tolerance(tmp_path):
    (tmp_path / "m.eng").write_text(MOTOR)
    study = rocket({"file": str(tmp_path / "m.eng")}, tolerance={"z_dot": 1e-3})
    del study["step"]
    result = teetotum.run(study | {"values": {"k": [0.3, 1]}})
    impulse = np.sum(np.diff(BURN[:, 0]) * (BURN[1:, 1] + BURN[:-1, 1]) / 2)
    assert result.attrs["tolerance_met"] == 1
    assert_allclose(result.z_dot[:, 0], impulse * result.k, rtol=0, atol=1e-3)


def test_no_step_passes_over_a_brief_pulse():
    study = rocket({"points": [[0, 0], [5, 0], [5.01, 100], [5.02, 0]]}, duration=20)
    # A knot is found to about 1e-13 s, for which a force of 100 acts, 15 s before the end.
    assert_allclose(teetotum.run(study | {"step": 7}).z, 20 - 5.01, rtol=0, atol=1e-9)


def test_a_member_at_rest_meets_a_late_ignition():
    model = {"states": {"v": {"start": 0, "rate": "push(t - late)"}}, "parameters": {"late": 0}}
    model["curves"] = {"push": {"points": [[0, 0], [0.1, 20], [2.9, 10], [3, 0]]}}
    study = {"model": model, "values": {"late": {"from": 20, "to": 280, "count": 12}}}
    result = teetotum.run(study | {"duration": 300, "step": {"local_tolerance": 1e-9}})
    assert_allclose(result.v, 1 + 42 + 0.5, rtol=1e-9)


SPIKE = [[0, 0], [1.503, 0], [1.504, 10], [1.505, 0], [3, 0]]
WATCHED = rocket(
    {"points": SPIKE},
    events={
        "lit": {"when": "thrust(k*t) > 4", "set": {"z_dot": "z_dot + thrust(k*t)"}},
        "out": {"when": "thrust(k*t) <= 0"},
    },
    record={"top": "max(z - t^2 + thrust(z))"},
    values={"k": {"from": 0.5, "to": 2, "count": 70}},
)


def test_events_see_a_spike_within_a_step_with_the_same_bits_on_any_threads(tmp_path):
    result = teetotum.run(WATCHED, output=tmp_path / "r.nc", threads=1)
    assert_allclose(result.lit_t * result.k, 1.5034, rtol=1e-13)
    assert_allclose(result.out_t * result.k, 1.505, rtol=1e-13)
    assert teetotum.replay(tmp_path / "r.nc", member=69).z[-1] == result.z[69]
    shared = teetotum.run(WATCHED, threads=2)
    for name in ("z", "z_dot", "lit_t", "top"):
        assert_array_equal(shared[name], result[name])


def test_other_points_compile_nothing(cache):
    assert_allclose(teetotum.run(rocket({"points": [[0, 1], [5, 1]]})).z_dot, 5, rtol=1e-14)
    compiled = sorted(cache.rglob("*"))
    many = [[t, 2 * t] for t in np.geomspace(1e-9, 5, 3000)]
    assert_allclose(teetotum.run(rocket({"points": many})).z_dot, 25, rtol=1e-12)
    assert compiled and sorted(cache.rglob("*")) == compiled


@pytest.mark.parametrize(
    ("text", "encoding", "at", "value"),
    [
        ("0,1.5\n2,1001.5", "utf-8", [1], 501.5),
        ("Drag, 2027\r\n\r\nMach;Cd;\r\n0;1,5;\r\n2;1.001,5;\r\n;;\r\n", "utf-16", [1], 501.5),
        ('h (km),v (km/h)\n0,"3,600"\n2,"7,200.0"\n', "utf-8-sig", [1000], 1500),
        ("x\ty\tf\n0\t0\t1\n1\t0\t2\n0\t2\t3\n1\t2\t8\n", "utf-8", [0.5, 2], 5.5),
        (",0,2\n0,1,3\n1,2,8\n", "utf-8", [0.5, 2], 5.5),
        ("Höhe\\β;0;1;2\n0;1;0;3\n1;2;0;8\n", "utf-8", [0.5, 2], 5.5),
    ],
)
def test_files_as_spreadsheets_save_them(tmp_path, text, encoding, at, value):
    (tmp_path / "f.csv").write_bytes(text.encode(encoding))
    assert on_host({"file": str(tmp_path / "f.csv")}, *at) == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("f.csv", "x,y\n0,1\n2,1\n1,1\n", "f.csv:4:1: the abscissae of 'f' must be sorted"),
        ("f.csv", "0,1\n2,1\n2,3\n", "f.csv:3:1: the abscissa 2 of 'f' is repeated"),
        ("f.csv", "x,y\n0,n/a\n1,1\n2,3\n", "f.csv:2:2: 'n/a' .* is not a number"),
        ("f.csv", ",0,1,2\n0,1,,3\n1,2,0,8\n", "f.csv:2:3: .* gap in the grid"),
        ("f.csv", ",0,2,1\n0,1,2,3\n1,2,0,8\n", "f.csv:1:4: .* 1 follows 2"),
        ("f.csv", "0,0,1\n1,0,2\n1,2,8\n", r"has a gap: there is no value at \(0, 2\)"),
        ("f.csv", "0,0,1\n1,0,2\n1,2,8\n1,0,3\n", r"f.csv:4:1: the point \(1, 0\) .* repeated"),
        ("f.csv", "0;1,200\n1;1,300\n", "ambiguous.* in the curve"),
        ("f.csv", "0,1\n", "at least 2 points"),
        ("f.csv", "0,1\n" * 250001, "limit of 250000 points"),
        ("f.eng", MOTOR + MOTOR, "f.eng:11: .* only one motor"),
    ],
    ids=lambda value: value[:12],
)
def test_a_faulty_file_is_refused_at_its_fault(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(teetotum.InputError, match=message):
        on_host({"file": str(tmp_path / name)}, 0)


def test_a_result_needs_no_file(tmp_path, command):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/m.eng").write_text(MOTOR)
    study = rocket({"file": "m.eng"})
    (tmp_path / "parts/motor.yaml").write_text(json.dumps({"curves": study["model"].pop("curves")}))
    study["model"]["include"] = ["parts/motor.yaml"]
    (tmp_path / "s.yaml").write_text(json.dumps(study))
    command("run", tmp_path / "s.yaml", "-o", tmp_path / "r.nc")
    (tmp_path / "parts/m.eng").unlink()
    assert_allclose(teetotum.replay(tmp_path / "r.nc", member=0).z_dot[-1], 5445, rtol=1e-12)


def gusts(**keys):
    """Records keep the noise at some arguments, so that the model's kernel is the usual one."""
    record = {f"at_{s}": f"max(gust({s} + 0*t))" for s in (0, 50, 200, 600)}
    return rocket({"points": LINE}, duration=0.01, record=record) | keys


def test_a_noise_has_its_deviation_and_correlation(monkeypatch):
    monkeypatch.setenv("TEETOTUM_INTERPRET", "1")
    result = teetotum.run(gusts(samples=20000))
    error = 4 / np.sqrt(20000)
    assert abs(result.at_0.mean()) < 1.5 * error
    assert_allclose([result.at_0.std(), result.at_600.std()], 1.5, rtol=error / np.sqrt(2))
    assert_allclose((result.at_50**4).mean() / 1.5**4, 3, atol=np.sqrt(96) * error)
    for s in (50, 200, 600):
        found = np.corrcoef(result.at_0, result[f"at_{s}"])[0, 1]
        assert_allclose(found, np.exp(-s / 200), rtol=0.021, atol=error)


def test_a_members_noise_is_its_own_whatever_the_step():
    study = gusts(duration=1, record={"average": "mean(gust(100*t))"}, samples=3)
    coarse, fine = teetotum.run(study | {"step": 0.02}), teetotum.run(study | {"samples": 2})
    assert_allclose(coarse.average[:2], fine.average, rtol=0, atol=1e-6)
    assert len(np.unique(coarse.average)) == 3
    assert teetotum.run(study | {"seed": 2}).average[0] != fine.average[0]
    seed = {"gust_seed": fine.gust_seed[1].item()}
    assert teetotum.run(study | {"samples": 1, "values": seed}).average == fine.average[1]
    with pytest.raises(teetotum.InputError, match="picks a noise's function"):
        teetotum.run(study | {"derivatives": {"of": "average", "by": "gust_seed"}})
