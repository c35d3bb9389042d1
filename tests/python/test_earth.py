"""`include`, and the shipped Earth and atmosphere. One model serves every test that runs."""

import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import teetotum

FT, SLUG, DEG, RATE = 0.3048, 14.593902937, np.pi / 180, 7.292115e-5
LOCAL = ["latitude", "longitude", "altitude", "v_north", "v_east", "v_down"]
LOCAL += ["heading", "elevation", "bank"]
AIR = ["air_temperature", "air_pressure", "air_density", "speed_of_sound", "air_viscosity"]


@pytest.fixture
def fly(root, tmp_path):
    """The example's model, with more to observe. Its Earth comes by way of two files."""
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/world.yaml").write_text("include: [air.yaml, wgs84]")
    (tmp_path / "parts/air.yaml").write_text("include: [wgs84, us1976]")
    text = (root / "examples/nesc_sphere.yaml").read_text()
    model = re.search(r"^model:\n(.*)^  observe", text, re.MULTILINE | re.DOTALL)[1]
    model = model.replace("[wgs84, us1976]", "[parts/world.yaml]") + "  observe:\n"
    model += "".join(f"    {name}: {name}\n" for name in [*LOCAL, *AIR, "yaw", "pitch", "roll"])
    model += "    falling: dot(acceleration, down)\n    pull: norm(gravity)\n"
    (tmp_path / "sphere.yaml").write_text(model)

    def run(rows, duration):
        table, numbers = tmp_path / "rows.csv", np.transpose(list(rows.values()))
        np.savetxt(table, numbers, delimiter=",", header=",".join(rows), comments="")
        study = {"model": str(tmp_path / "sphere.yaml"), "method": "rk8", "step": 0.25}
        return teetotum.run(study | {"duration": duration, "table": str(table)})

    return run


def test_nasas_check_cases(fly, tmp_path):
    """The figures are those of tool 05 at 30 s, in the NESC's atmospheric cases."""
    moment = 3.6 * SLUG * FT**2
    sphere = {
        "m": SLUG,
        "Ixx": moment,
        "Iyy": moment,
        "Izz": moment,
        "cd": 0.1,
        "wind": 0,
        "earth_rate": RATE,
    }
    sphere |= {
        "earth_radius": 6378137,
        "earth_flattening": 1 / 298.257223563,
        "earth_j2": 1.08262982e-3,
    }
    sphere |= {"altitude_0": 30000 * FT, "v_east_0": 0, "v_down_0": 0, "heading_0": 0}
    sphere |= {"omega_x_0": -RATE, "omega_y_0": 0, "omega_z_0": 0}
    tumbling = {"omega_x_0": 10 * DEG - RATE, "omega_y_0": 20 * DEG, "omega_z_0": 30 * DEG}
    moments = np.array([0.00189422, 0.006211019, 0.007194665]) * SLUG * FT**2
    brick = dict(zip(["Ixx", "Iyy", "Izz"], moments, strict=True), m=0.155404754 * SLUG, cd=0)
    ball = {"earth_radius": 6371007.1809, "earth_flattening": 0, "earth_j2": 0} | tumbling
    fired = {"altitude_0": 0, "v_east_0": 1000 * FT, "v_down_0": -1000 * FT, "heading_0": 90 * DEG}
    cases = [  # height, velocity east and down, longitude, heading, elevation, bank
        ({"cd": 0}, [15598.904, 2.1010, 960.2931, 5.746e-5, 0, 0, -0.1254]),
        (brick | tumbling, [15598.904, 2.1010, 960.2931, 5.746e-5, -4.2893, -3.8196, -56.1513]),
        (
            ball | {"earth_rate": 0, "omega_x_0": 10 * DEG},
            [16231.307, 0, 867.1048, 0, 37.4532, 17.7466, 17.9253],
        ),
        (ball, [16276.386, 1.8439, 864.4800, 5.347e-5, 37.4213, 17.8229, 17.8207]),
        ({}, [16284.445, 1.8429, 864.0108, 5.338e-5, 0, 0, -0.1254]),
        ({"wind": 20 * FT}, [16285.162, 4.7084, 863.9668, 1.2854e-4, 0, 0, -0.1255]),
        (fired | {"omega_x_0": 0}, [10160.979, 610.7460, 181.7486, 0.06164781, 90, 0.0616, 0]),
    ]
    result = fly({key: [(sphere | own)[key] for own, _ in cases] for key in sphere}, 30)
    names = ["altitude", "v_east", "v_down", "longitude", "heading", "elevation", "bank"]
    units, bounds = [FT] * 3 + [DEG] * 4, [0.02, 0.002, 0.002, 1e-7, 0.001, 0.001, 0.001]
    for k, name in enumerate(names):
        wanted = [figures[k] for _, figures in cases]
        assert_allclose(result[name] / units[k], wanted, rtol=0, atol=bounds[k], err_msg=name)

    for path in tmp_path.rglob("*.*"):
        path.unlink()
    assert teetotum.replay(result, member=6).altitude[-1] == result.altitude[6]


def test_a_start_anywhere_is_observed_as_it_was_given(fly):
    given = {
        "latitude": [0.7, -1.2, np.pi / 2 - 1e-6, 0.3, 0.9],
        "longitude": [-2, 3, 1, 0.5, 0.1],
        "altitude": [100, -400, 1e4, 4e5, 3.6e7],
        "v_north": [1, 2, 3, 4, 5],
        "v_east": [-3, 1, 0, 2, 7],
        "v_down": [2, 2, -1, 0, 1],
        "heading": [0.1, -3, 2, 1, -1],
        "elevation": [0.2, 1.5, -1, 0, 0.4],
        "bank": [0.3, 2, -2.5, 1, 0],
    }
    result = fly({f"{name}_0": values for name, values in given.items()}, 1e-14)
    for name in LOCAL:
        assert_allclose(
            result[name], given[name], rtol=0, atol=1e-7 if name == "altitude" else 1e-9
        )
    attitudes = Rotation.from_quat(np.transpose([result.qx, result.qy, result.qz, result.qw]))
    angles = np.transpose([result[name] for name in ("yaw", "pitch", "roll")])
    assert_allclose(angles, attitudes.as_euler("ZYX"), atol=1e-12)
    assert result.latitude.attrs["units"] == "rad"


def test_a_body_at_rest_falls_with_normal_gravity(fly):
    """Somigliana's formula has the harmonics beyond J2 too, which are 1.2e-5 of it at a pole."""
    latitudes = np.array([0, 30, -45, 90]) * DEG
    result = fly({"latitude_0": latitudes}, 1e-14)
    squares = np.sin(latitudes) ** 2
    normal = 9.7803253359 * (1 + 0.00193185265241 * squares) / np.sqrt(1 - 0.00669437999 * squares)
    assert_allclose(result.falling, normal, rtol=1.3e-5)
    assert_allclose(result.pull - result.falling, RATE**2 * 6378137 * (1 - squares), atol=5e-5)
    assert_allclose(
        result.pull[[0, 3]] - result.falling[[0, 3]], [RATE**2 * 6378137, 0], atol=1e-12
    )


def test_the_atmosphere_has_the_standards_values_in_every_layer(fly):
    table = np.array(
        [  # m, K, Pa, kg/m^3, m/s
            [0, 288.150, 101325, 1.2250, 340.29],
            [8000, 236.215, 35652, 0.52579, 308.11],
            [19000, 216.650, 6467.5, 0.10400, 295.07],
            [29000, 225.518, 1390.4, 2.1478e-2, 301.05],
            [41000, 253.114, 251.13, 3.4564e-3, 318.94],
            [50000, 270.650, 79.779, 1.0269e-3, 329.80],
            [60000, 247.021, 21.958, 3.0968e-4, 315.07],
            [80000, 198.639, 1.0524, 1.8458e-5, 282.54],
            [86000, 186.946, 0.37338, 6.9578e-6, 274.10],  # the molecular-scale temperature
        ]
    )
    result = fly({"altitude_0": table[:, 0]}, 1e-14)
    for k, name in enumerate(AIR[:4]):
        assert_allclose(result[name], table[:, 1 + k], rtol=1e-4 if k else 3e-6, err_msg=name)
    assert_allclose(result.air_viscosity[0], 1.7894e-5, rtol=3e-5)


@pytest.fixture
def describe(program, tmp_path):
    """What `teetotum models` says of the first of some files, which compiles nothing."""

    def run(model, **others):
        for name, text in ({"model": model} | others).items():
            (tmp_path / f"{name}.yaml").write_text(text)
        words = [program, "models", tmp_path / "model.yaml"]
        done = subprocess.run(words, capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


DECAY = "states: {n: {rate: -k*n}}\n"


def test_a_models_own_names_win_and_settle_a_clash(describe):
    files = {"a": "parameters: {k: 11, j: 12}\nstart: {n: 13}", "b": "define: {k: 14}"}
    clash = describe(DECAY + "include: [a.yaml, b.yaml]", **files)
    assert "b.yaml:1:10: 'k' comes from both a.yaml and b.yaml" in clash
    text = describe(DECAY + "include: [a.yaml, b.yaml]\nparameters: {k: 15}\nstart: {n_0: 16}")
    assert re.findall(r"^ *(k|j|n_0) .*?(1\d)", text, re.MULTILINE) == [
        ("k", "15"),
        ("j", "12"),
        ("n_0", "16"),
    ]


@pytest.mark.parametrize(
    ("include", "a", "message"),
    [
        ("[a.yaml]", "include: ./a.yaml", "circular: a.yaml includes ./a.yaml"),
        ("[wgs48]", "", "did you mean 'wgs84'"),
        ("[absent.yaml]", "", "cannot open the included file"),
        ("{a: b}", "", "include must be a list"),
        ("[[a.yaml]]", "", "include must be a list"),
        ("[a.yaml]", "lagrangian: 0", "a.yaml:1:1: unknown key 'lagrangian'"),
        ("[a.yaml]", "define: [k]", "define must be pairs"),
        ("[a.yaml]", "define: {k: j}", "a.yaml:1:13: unknown name 'j'"),
        ("[us1976]", "", "unknown name 'altitude'"),
        (f"[{'us1976, ' * 65}]", "", "limit of 64 includes"),
    ],
)
def test_a_bad_include_is_refused(describe, include, a, message):
    assert message in describe(f"{DECAY}include: {include}", a=a)


def test_a_load_cannot_use_the_acceleration(describe):
    body = "body: {motion: free, mass: 1, inertia: [1, 1, 1]}\nloads: [{force: -acceleration}]\n"
    assert "so they cannot use it" in describe(body)
    assert "a free rigid body" in describe(body + "define: {acceleration: velocity}")
