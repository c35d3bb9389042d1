"""Models and expressions from SymPy."""

import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols

import teetotum

t, k, c = sp.symbols("t k c")
x = sp.Function("x")(t)
v = x.diff(t)
SPRING = v**2 / 2 - k * x**2 / 2
BRIEF = {"step": 0.1, "duration": 1, "values": {k: 4, "x_0": 1}}


def test_agrees_with_lagranges_method():
    """A pendulum on a cart, with a buffer on one side and a drive."""
    cart, angle = coordinates = dynamicsymbols(r"q_{1} \theta")
    stiffness, young, gamma = sp.symbols(r"lambda E \gamma", positive=True)
    bob = sp.Matrix([cart + sp.sin(angle), -sp.cos(angle)]).diff(t)
    buffer = sp.Piecewise((young * (cart - sp.S(1) / 5) ** 3, cart > sp.S(1) / 5), (0, True))
    lagrangian = cart.diff(t) ** 2 + bob.dot(bob) / 2 - stiffness * cart**2 / 2 - buffer
    lagrangian += 9.81 * sp.cos(angle)
    torque = sp.cos(sp.E * t) - gamma * angle.diff(t)
    values = {stiffness: 3, young: 40, gamma: sp.Rational(1, 7)}
    model = {"lagrangian": lagrangian, "forces": {angle: torque}, "observe": {"across": bob[0]}}
    starts = {"theta_0": sp.pi / 3}
    study = {"model": model, "method": "rk8", "step": 0.01, "duration": 4}
    result = teetotum.run(study | {"values": values | starts, "record": {"far": "max(q_1)"}})

    method = LagrangesMethod(lagrangian, coordinates)
    method.form_lagranges_equations()
    state = [*coordinates, cart.diff(t), angle.diff(t)]
    sides = [method.mass_matrix, method.forcing + sp.Matrix([0, torque])]
    find = sp.lambdify([t, state], [side.subs(values) for side in sides])

    def rates(time, y):
        return [*y[2:], *np.linalg.solve(*find(time, y)).ravel()]

    end = solve_ivp(rates, (0, 4), [0, np.pi / 3, 0, 0], "DOP853", rtol=1e-12, atol=1e-13).y[:, -1]
    assert result.far > 0.3  # the buffer was met
    found = [result[name] for name in ("q_1", "theta", "q_1_dot", "theta_dot")]
    np.testing.assert_allclose(found, end, rtol=0, atol=1e-9)
    assert float(result.across) == pytest.approx(end[2] + np.cos(end[1]) * end[3], abs=1e-9)


def test_every_way_to_give_a_lagrangian_has_the_bits_of_the_typed_one():
    typed = {"coordinates": ["x"], "parameters": {"k": 1}, "lagrangian": "x_dot^2/2 - k*x^2/2"}
    wanted = teetotum.run(BRIEF | {"model": typed})
    y = sp.Function("x")(sp.Symbol("tau"))
    for model in (
        SPRING,
        sp.Matrix([SPRING]),
        y.diff() ** 2 / 2 - k * y**2 / 2,
        sp.Symbol(r"\dot{x}") ** 2 / 2 - k * sp.Symbol("x") ** 2 / 2,
        {"coordinates": [x], "parameters": {k: 1}, "lagrangian": SPRING},
    ):
        assert teetotum.run(BRIEF | {"model": model}).x == wanted.x
    assert teetotum.run(BRIEF | {"model": "top"}, set={"model": SPRING, k: 4}).x == wanted.x
    assert teetotum.replay(BRIEF | {"model": SPRING}).x[-1] == wanted.x
    assert teetotum.prepare(BRIEF | {"model": SPRING}, {k: sp.pi}).run({k: 4}).x == wanted.x


def test_a_setting_gives_a_value_unless_the_first_release_had_its_key():
    study = BRIEF | {"model": SPRING.subs(k, sp.Symbol("discard")), "values": {"x_0": 1}}
    assert teetotum.run(study, set={"discard": 4}).x == pytest.approx(np.cos(2), abs=0.01)
    with pytest.raises(teetotum.InputError, match="no value is given for sensitivity"):
        teetotum.run(
            BRIEF | {"model": SPRING + x * sp.Symbol("sensitivity")}, set={"sensitivity": "x"}
        )


def test_events_and_stop():
    bounce = {"when": x < 0, "set": {v: -c * v}}
    study = BRIEF | {"model": SPRING, "duration": 5, "step": 0.001, "events": {"bounce": bounce}}
    result = teetotum.run(study, set={c: 0.5, "stop": (v < 0) & (t > 1) & (x < sp.Symbol("x_0"))})
    assert float(result.bounce_t) == pytest.approx(np.pi / 4, abs=1e-6)
    assert float(result.t) == pytest.approx(np.pi / 2, abs=1e-5)
    assert float(result.x) == pytest.approx(0.5, abs=1e-6)


def doubled_often(start):
    """A number and an expression for it, which as a tree has 2^30 leaves."""
    deep = k
    for _ in range(30):
        deep = sp.Add(sp.sin(deep, evaluate=False), sp.cos(deep, evaluate=False), evaluate=False)
        start = np.sin(start) + np.cos(start)
    return start, deep


def test_functions_digits_and_repeated_parts():
    number, deep = doubled_often(0.3)
    u = sp.Symbol("u")
    functions = "sin cos tan asin acos atan sinh cosh tanh exp log cot sec csc coth sech csch"
    expressions = [getattr(sp, name)(k) for name in functions.split()] + [
        sp.atan2(k, u) * sp.sign(u) * sp.Abs(u) / sp.sqrt(k),
        sp.Min(k, u, 0) - sp.Max(k, u, 0) ** sp.Rational(-3, 2),
        -(k**2) + (-u) ** k**2 + (k**2) ** u + 2**-k + 1 / (k * u) - (k - u) / (k + u) ** 2,
        sp.floor(u) + 10 * sp.ceiling(u) + sp.Mod(u, k) / sp.UnevaluatedExpr(k + 1),
        sp.Heaviside(u) + 2 * sp.Heaviside(k) + sp.log(k, 2) * sp.EulerGamma,
        sp.Piecewise(
            (1, sp.Eq(k, u) | (k > 1)), (2, ~((k > 0) & (u < 0))), (3, sp.Ne(k, 0)), (4, True)
        ),
    ]
    exact = {"tiny": 1.2345678901234567e-200 * k, "sum": sp.Float(0.1 + 0.2), "circle": sp.pi}
    observe = (
        {f"f{i}": expression for i, expression in enumerate(expressions)} | exact | {"deep": deep}
    )
    values = {k: 0.3, u: -1.7}
    result = teetotum.run(
        BRIEF | {"model": {"lagrangian": SPRING, "observe": observe}, "values": values}
    )
    for i, expression in enumerate(expressions):
        assert float(result[f"f{i}"]) == pytest.approx(
            float(expression.doit().subs(values)), rel=1e-14
        )
    assert float(result.deep) == pytest.approx(number, rel=1e-14)
    assert [result[name] for name in exact] == [1.2345678901234567e-200 * 0.3, 0.1 + 0.2, np.pi]


@pytest.mark.parametrize(
    ("term", "words"),
    [
        (c * x, "no value is given for c;"),
        (sp.Symbol("deg") * x, "no value is given for deg;"),
        (sp.Symbol("seed") * x, "no value is given for seed;"),
        (sp.besselj(0, x), r"study\['model'\]\['lagrangian'\]: .* the function besselj"),
        (sp.I * x, "SymPy's I"),
        (x.diff(t, 2), "acceleration"),
        (sp.Function("F")(t) * x, r"F\(t\) is not a coordinate"),
        (sp.Function("V")(x), r"V\(x\(t\)\) is an undefined function"),
        (sp.Function("y")(c).diff() ** 2, "function of c, and another is of t"),
        (sp.Symbol(r"\hat{m}"), r"\\hat\{m\} cannot be a name"),
        (sp.Symbol(r"\mu") * sp.Symbol("mu"), "would both be called mu"),
        (sp.Dummy("a") * sp.Dummy("a"), "would both be called a"),
        ((x - sp.Symbol("x_0")) ** 2, "x_0 is the name of a start value"),
        (sp.Piecewise((x, x > 0)), "needs a last piece"),
        (sp.Derivative(sp.sin(x), t), r"doit\(\)"),
        (-(v**2) / 2, "no velocity"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_refusals(term, words):
    with pytest.raises(teetotum.InputError, match=words):
        teetotum.run(BRIEF | {"model": SPRING + term}, set={"seed": 2})


def test_sympy_is_not_imported():
    program = """
import sys, teetotum
study = {"model": "oscillator", "step": 0.1, "duration": 1}
teetotum.prepare(study, {"k": 1}).run(k=2)
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
