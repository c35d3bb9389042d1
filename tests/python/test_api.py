"""run, replay, open and summary, beside the command."""

import csv
import pickle
import tempfile
import warnings

import numpy as np
import pytest
import xarray as xr

import teetotum

TOP = {"model": "top", "step": 0.01, "duration": 1}
TILTS = np.array([0.3, 0.1 + 0.2, np.pi / 4, 1.2])


def same_bits(ours, theirs):
    assert list(ours.variables) == list(theirs.variables)
    for name, variable in theirs.variables.items():
        assert (ours[name].dims, ours[name].dtype) == (variable.dims, variable.dtype)
        if variable.dtype.kind == "f":
            assert ours[name].values.tobytes() == variable.values.tobytes(), name
    xr.testing.assert_identical(ours.assign_attrs(seconds=0), theirs.assign_attrs(seconds=0))


@pytest.mark.parametrize("precision", ["double", "single"])
def test_equals_the_command(root, command, tmp_path, precision):
    study, path = root / "examples/top_dispersion.yaml", tmp_path / "command.nc"
    settings = ["--set", "samples=50", "--set", "l=[0.1, 0.2]", "--set", "duration=2"]
    printed = command("run", study, *settings, "--precision", precision, "-o", path)
    changes = {"samples": 50, "l": [0.1, 0.2], "duration": "1 + 1"}
    result = teetotum.run(study, set=changes, precision=precision)
    same_bits(result, xr.load_dataset(path))
    same_bits(teetotum.open(path), result)
    for group in ("trajectory", "statistics", "statistics/time", "statistics/grid"):
        same_bits(teetotum.open(result, group), xr.load_dataset(path, group=group))
    assert teetotum.summary(path) == printed
    assert teetotum.summary(result).splitlines()[-3:] == printed.splitlines()[-3:]


def test_a_dict_is_a_study_file(tmp_path):
    (tmp_path / "study.yaml").write_text("""
model: {coordinates: [x], parameters: {k: 1}, lagrangian: x_dot^2/2 - k*x^2/2}
step: 0.01
duration: 1
seed: 18446744073709551615
samples: 3
values: {x_0: [1, 2], k: [0.5, 1e-7], x_dot_0: {normal: [0, 2 deg]}}
record: {top: "max(max(x, 0))"}
""")
    study = {
        "model": {
            "coordinates": ("x",),
            "parameters": {"k": 1},
            "lagrangian": "x_dot^2/2 - k*x^2/2",
        },
        "step": np.float64(0.01),
        "duration": np.array(1),
        "seed": np.uint64(2**64 - 1),
        "samples": 3.0,
        "values": {"x_0": range(1, 3), "k": [0.5, 1e-7], "x_dot_0": {"normal": [0, "2 deg"]}},
        "record": {"top": "max(max(x, 0))"},
        "stop": None,
    }
    same_bits(teetotum.run(study), teetotum.run(tmp_path / "study.yaml"))


def test_a_list_is_an_axis_and_an_array_a_column():
    axis = teetotum.run(TOP | {"values": {"theta_0": TILTS.tolist(), "l": [1, 2]}})
    rows = teetotum.run(TOP | {"values": {"theta_0": TILTS, "l": [1, 2]}})
    assert (axis.theta.dims, rows.theta.dims) == (("theta_0", "l"), ("l", "row"))
    np.testing.assert_array_equal(rows.theta.values, axis.theta.values.T)


@pytest.mark.parametrize(
    "array",
    [
        TILTS[::-2],
        TILTS.astype(np.float32),
        TILTS.astype(">f8"),
        np.arange(1, 3),
        xr.DataArray(TILTS),
        xr.DataArray(TILTS).to_series(),
    ],
)
def test_takes_any_array_of_real_numbers(array):
    for changes in ({"theta_0": array}, {"values.theta_0": array}, {"values": {"theta_0": array}}):
        np.testing.assert_array_equal(teetotum.run(TOP, set=changes).theta_0, np.asarray(array))


def test_a_setting_replaces_an_array():
    study = TOP | {"values": {"theta_0": TILTS}}
    assert teetotum.run(study, set={"theta_0": "1"}).theta.dims == ()
    assert teetotum.run(study, set={"values": {"l": [1]}}).theta.dims == ("l",)
    saved = teetotum.run(study, set={"save.every": 0.5, "save.members": np.array([1, 3])})
    assert teetotum.open(saved, "trajectory").member.values.tolist() == [1, 3]


def test_a_point_that_may_mark_thousands_is_warned_of(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("label;phi_0\na;1.200\n", encoding="utf-8")
    with pytest.warns(teetotum.RunWarning, match="decimal"):
        assert teetotum.run(TOP | {"table": table}).phi_0.item() == 1.2
    assert teetotum.run(TOP | {"table": {"file": table, "decimal": ","}}).phi_0.item() == 1200


def test_text_stays_text(tmp_path):
    table = tmp_path / "a: #1 'é' \"😀\" \u2028[x].csv"
    table.write_text('label,l\n"=a, #é\nb",1\n', encoding="utf-8")
    settings = [(TOP, {"table": path}) for path in (table, str(table))]
    for study, changes in [(TOP | {"table": str(table)}, None), *settings]:
        assert teetotum.run(study, set=changes).label.item() == "=a, #é\nb"
        assert teetotum.replay(study, set=changes).label.item() == "=a, #é\nb"


@pytest.mark.parametrize("label", ["'=y", "''+y", "'-2", "-2", "'tis", "'\u00a0=y"])
def test_a_label_keeps_its_own_apostrophe(tmp_path, label):
    (tmp_path / "t.csv").write_text(f"label,l\n{label},1\n", encoding="utf-8")
    assert teetotum.replay(TOP | {"table": str(tmp_path / "t.csv")}).label.item() == label


def test_warns_of_failed_members():
    study = TOP | {"values": {"I1": np.ma.array([2, -1, 2], mask=[0, 0, 1])}}
    with pytest.warns(teetotum.FailureWarning, match=r"2 of 3 members failed \(2 invalid\)") as got:
        result = teetotum.run(study)
    assert got[0].filename == __file__ and "result.energy.where(" in str(got[0].message)
    assert result.status.values.tolist() == [0, 2, 2]
    with pytest.warns(teetotum.FailureWarning, match="member 1 failed: it is invalid"):
        assert teetotum.replay(result, 1).status[-1] == 2


def test_a_stopped_member_has_not_failed():
    with warnings.catch_warnings(action="error", category=teetotum.RunWarning):
        assert teetotum.run(TOP | {"stop": "t > 0.5"}).status == 1
        assert teetotum.replay(TOP | {"stop": "t > 0.5"}).time[-1] == pytest.approx(0.5)


def test_keeps_an_existing_result(tmp_path):
    path = tmp_path / "a\\b #é.nc"
    first = teetotum.run(TOP, output=path)
    with pytest.raises(teetotum.InputError, match="force"):
        teetotum.run(TOP, set={"l": 1}, output=path)
    with pytest.warns(teetotum.RunWarning, match="already complete"):
        same_bits(teetotum.run(TOP, output=path, resume=True), first)
    assert teetotum.run(TOP, set={"l": 1}, output=path, force=True).theta != first.theta
    with pytest.raises(teetotum.InputError, match="replaced by another"):
        teetotum.replay(first)


@pytest.mark.parametrize("mapped_bytes", [0, 10**9])
def test_an_unsaved_result_needs_no_file(tmp_path, monkeypatch, mapped_bytes):
    monkeypatch.setattr("teetotum._results._MAPPED_BYTES", mapped_bytes)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = pickle.loads(pickle.dumps(teetotum.run(TOP, set={"theta_0": TILTS}))).copy(deep=True)
    assert "4 ok" in teetotum.summary(teetotum.open(result).isel(row=0))
    assert teetotum.replay(result, 2).theta[-1] == result.theta[2]
    assert not list(tmp_path.iterdir())


def test_replay_equals_the_command(root, command, tmp_path):
    study, path = root / "examples/top_table.yaml", tmp_path / "table.nc"
    result = teetotum.run(study, output=path)
    rows = list(csv.DictReader(command("replay", path, "--member", 4, "--every", 0.7).splitlines()))
    for source in (study, path, result):
        member = teetotum.replay(source, result.member[4], every=0.7)
        assert list(member.data_vars) == list(rows[0])
        for name in ("t", "theta", "psi_dot", "energy_error"):
            assert member[name].values.tolist() == [float(row[name]) for row in rows]
            assert member[name][-1] == result[name][4]
        assert member.theta.dims == ("time",)
        assert (member.theta.units, member.theta_0.units) == ("rad", "rad")


@pytest.mark.parametrize("keys", [{}, {"method": "rk8"}, {"verify": "sample"}])
def test_a_study_and_its_result_replay_alike_under_a_tolerance(keys):
    values = {"theta_0": [0.4, 0.9], "l": {"normal": [2, 0.1]}}
    study = {"model": "top", "duration": 3, "values": values, "record": {"low": "max(theta)"}}
    study |= keys
    result = teetotum.run(study)
    member, stored = (teetotum.replay(source, 1) for source in (study, result))
    xr.testing.assert_identical(*(m.drop_vars(["member", "status"]) for m in (member, stored)))
    assert (member.method, member.step) == (result.method, result.step)
    assert member.low.formula == result.low.formula == "max(theta)"


FRAME = xr.Dataset({"l": ("row", [1, 2])}).to_dataframe()
ENDLESS = {}
ENDLESS["again"] = ENDLESS


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"values": {"theta0": 1}}, {}, r"^study\['values'\]\['theta0'\]: .*'theta_0'"),
        ({"values": {"l": [1, "2 +"]}}, {}, r"^study\['values'\]\['l'\]\[1\]: "),
        ({"stpe": 1}, {}, r"^study\['stpe'\]: .*'step'"),
        ({"values": {"l": float("nan")}}, {}, "nan"),
        ({"values": {"l": {1, 2}}}, {}, "type set"),
        ({"values": ENDLESS}, {}, "nesting"),
        ({"values": {"l": np.ones((2, 2))}}, {}, r"shape \(2, 2\)"),
        ({"values": {"l": np.array([1j])}}, {}, "real numbers"),
        ({"values": {"l": np.array([])}}, {}, "no numbers"),
        ({"values": {"l": np.ones(2), "m": np.ones(3)}}, {}, "one length"),
        ({"values": {"l": np.ones(2)}, "table": "a.csv"}, {}, "both a table and arrays"),
        ({"table": FRAME}, {}, r"values=dict\(frame\)"),
        ({"values": FRAME}, {}, r"values=dict\(frame\)"),
        ({}, {"set": {"table": FRAME}}, r"values=dict\(frame\)"),
        ({}, {"set": {"model": "absent #1.yaml"}}, "absent #1.yaml"),
        ({}, {"set": {"l": "1\0 + 1"}}, "NUL"),
        ({}, {"set": ["l=1"]}, "must be a dict"),
        ({}, {"output": "a.csv"}, r"must end in \.nc"),
        ({}, {"resume": True}, "need an output"),
        ({}, {"backend": "cuda"}, "cuda"),
        ({}, {"threads": 0}, "threads"),
    ],
)
def test_refuses_bad_studies(changes, options, message):
    with pytest.raises(teetotum.InputError, match=message):
        teetotum.run(TOP | changes, **options)


def test_refuses_bad_results_and_members(tmp_path):
    result = teetotum.run(TOP)
    xr.Dataset({"a": 1}).to_netcdf(tmp_path / "foreign.nc")
    for attempt, message in [
        (lambda: teetotum.run(tmp_path / "absent.yaml"), "absent.yaml"),
        (lambda: teetotum.run(3), "a path or a dict"),
        (lambda: teetotum.open(tmp_path / "absent.nc"), "absent.nc"),
        (lambda: teetotum.open(tmp_path / "foreign.nc"), "not a Teetotum result"),
        (lambda: teetotum.open(result, "trajectory"), "it has statistics"),
        (lambda: teetotum.summary(xr.Dataset()), "no result file"),
        (lambda: teetotum.replay(result, 1), "no member 1"),
        (lambda: teetotum.replay(TOP, 2**64), "whole number"),
        (lambda: teetotum.replay(TOP, -1), "whole number"),
        (lambda: teetotum.replay(TOP, every=0), "positive"),
        (lambda: teetotum.replay(result, set={"l": 1}), "this is a result"),
    ]:
        with pytest.raises(teetotum.InputError, match=message):
            attempt()


def test_a_missing_compiler_is_the_machines_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("TEETOTUM_CACHE", str(tmp_path))
    monkeypatch.setenv("TEETOTUM_CC", str(tmp_path / "absent"))
    with pytest.raises(teetotum.MachineError, match="compiler"):
        teetotum.run(TOP | {"model": {"coordinates": ["x"], "lagrangian": "x_dot^2 - x^4"}})


def test_a_mixture_of_runs_is_not_taken_for_the_first():
    first, other = (teetotum.run(TOP, set={"l": np.arange(k, k + 20.0)}) for k in (1, 2))
    finer = teetotum.run(TOP, set={"l": first.l, "step": 0.005})
    for mixed in (xr.concat([first, other], "row"), xr.concat([first, finer], "run")):
        for ask in (teetotum.summary, teetotum.replay, teetotum.open):
            with pytest.raises(teetotum.InputError, match="not those of its result file"):
                ask(mixed)
    assert teetotum.replay(first.isel(row=[7, 2]), 7).l == 8


def test_arrays_do_not_replace_a_table_unasked(tmp_path):
    (tmp_path / "rows.csv").write_text("l\n1\n")
    study = tmp_path / "study.yaml"
    study.write_text("{model: top, step: 0.01, duration: 1, table: rows.csv}")
    with pytest.raises(teetotum.InputError, match="both a table and arrays"):
        teetotum.run(study, set={"theta_0": TILTS})
    assert teetotum.run(study, set={"theta_0": TILTS, "table": ""}).sizes == {"row": 4}


def test_a_study_key_leaves_an_array_of_the_same_name():
    model = {"coordinates": ["x"], "parameters": {"seed": 1}, "lagrangian": "x_dot^2 - seed*x^2"}
    result = teetotum.run(TOP | {"model": model, "values": {"seed": TILTS}}, set={"seed": 3})
    np.testing.assert_array_equal(result["seed"], TILTS)
