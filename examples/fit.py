"""Fits a damped pendulum to noisy measurements of its angle. Needs SymPy and SciPy."""

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from numpy.typing import NDArray
from scipy.optimize import least_squares

import teetotum

t, length, damping = sp.symbols("t length damping")
theta = sp.Function("theta")(t)
pendulum = {
    "lagrangian": length**2 * theta.diff(t) ** 2 / 2 + 9.81 * length * sp.cos(theta),
    "forces": {theta: -damping * length**2 * theta.diff(t)},
}
truth = {"length": 1.2, "damping": 0.25, "theta_0": 2.0}
guess = {"length": 1.0, "damping": 0.5, "theta_0": 1.5}
NOISE = 0.1  # rad

study = {
    "model": pendulum,
    "method": "gauss4",
    "step": 0.025,
    "duration": 12,
    "save": {"every": 0.1},
    "derivatives": {"of": [theta], "by": list(guess)},
}
prepared = teetotum.prepare(study, guess)

# The measurements are made up from the true values.
exact = prepared.run(truth).trajectory
measured = exact.theta + np.random.default_rng(1).normal(0, NOISE, exact.time.size)


def residuals(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    path = prepared.run(dict(zip(guess, numbers, strict=True))).trajectory
    return np.asarray((path.theta - measured) / NOISE)


def jacobian(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    path = prepared.run(dict(zip(guess, numbers, strict=True))).trajectory
    return np.column_stack([path[f"dtheta_d{name}"] / NOISE for name in guess])


fit = least_squares(residuals, list(guess.values()), jacobian, bounds=(0, np.inf))
found = dict(zip(guess, fit.x, strict=True))
errors = dict(zip(guess, np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac))), strict=True))
for name in guess:
    print(f"{name} = {found[name]:.4f} ± {errors[name]:.4f}; truly {truth[name]}")

figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
axes.plot(exact.time, measured, ".", color="0.3", label="measured")
axes.plot(exact.time, prepared.run(guess).trajectory.theta, "--", color="C1", label="first guess")
axes.plot(exact.time, prepared.run(found).trajectory.theta, color="C0", label="fit")
axes.set(xlabel="time (s)", ylabel="theta (rad)")
axes.legend(ncols=3, frameon=False)
figure.savefig("fit.png", dpi=100)
