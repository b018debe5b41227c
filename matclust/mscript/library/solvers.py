"""Optimization and nonlinear fits, by SciPy's methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import flat, floats, invalid, is_empty, number_or, options
from matclust.mscript.session import Session
from matclust.mscript.values import Value, is_text, normal, numel, to_float, to_text

_OPTIONS = "Algorithm Display GradObj LargeScale MaxFunEvals MaxIter TolFun TolX".split()
_NEW_NAMES = {
    "MaxIterations": "MaxIter",
    "MaxFunctionEvaluations": "MaxFunEvals",
    "StepTolerance": "TolX",
    "FunctionTolerance": "TolFun",
    "OptimalityTolerance": "TolFun",
    "SpecifyObjectiveGradient": "GradObj",
}


def _notice(name: str, session: Session) -> None:
    session.notice(
        f"{name} takes other steps than MATLAB's, so its result agrees only to the tolerance.",
        f"{name} 的迭代步骤与 MATLAB 不同，结果仅在容差范围内一致。",
    )


def _shaped(x: np.ndarray, start: Value) -> Value:
    return normal(x.reshape(floats(start).shape, order="F").copy())


def nlinfit(x: Value, y: Value, f: Value, start: Value, *, session: Session) -> tuple[Value, ...]:
    from scipy.optimize import least_squares

    _notice("nlinfit", session)
    found = least_squares(
        lambda b: flat(session.call(f, _shaped(b, start), x)[0]) - flat(y),
        flat(start),
        **dict.fromkeys(["ftol", "xtol", "gtol"], 1e-12),
    )
    if not found.success:
        raise invalid("The fit did not converge from this start.", "从该初值出发，拟合未收敛。")
    mse = found.fun @ found.fun / np.float64(numel(y) - numel(start))
    covariance = np.linalg.pinv(found.jac.T @ found.jac) * mse
    return _shaped(found.x, start), _shaped(-found.fun, y), found.jac, covariance, mse


def fminunc(f: Value, start: Value, settings: Value = None, *, session: Session) -> Value:
    from scipy.optimize import minimize

    def with_gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = session.call(f, _shaped(x, start), nargout=2)
        return to_float(value), flat(gradient)

    _notice("fminunc", session)
    has_gradient = bool(_setting(settings, "GradObj", 0))
    found = minimize(
        with_gradient if has_gradient else _objective(f, start, session),
        flat(start),
        jac=has_gradient or "3-point",
        options={"maxiter": _setting(settings, "MaxIter", 400)},
    )
    if not found.success:
        session.notice(f"fminunc may not have converged: {found.message}", "fminunc 可能未收敛。")
    return _shaped(found.x, start), found.fun, float(found.success)


def _settings(*args: Value) -> dict[str, Value]:
    """`optimset`: a struct of options, under their older names. It may start from another."""
    settings: dict[str, Value] = {}
    if len(args) % 2:
        settings, args = args[0] if type(args[0]) is dict else {}, args[1:]
    given = options(args, **dict.fromkeys([*_OPTIONS, *_NEW_NAMES]))
    return settings | {_NEW_NAMES.get(k, k): x for k, x in given.items() if x is not None}


def _setting(settings: Value, name: str, default: float) -> float:
    value = None if is_empty(settings) else settings.get(name)
    return float(to_text(value) == "on") if is_text(value) else number_or(value, default)


def _objective(f: Value, start: Value, session: Session) -> Callable[[Any], float]:
    return lambda x: to_float(session.call(f, _shaped(np.asarray(x, float), start))[0])


def fzero(f: Value, start: Value, settings: Value = None, *, session: Session) -> Value:
    from scipy.optimize import brentq

    function, ends = _objective(f, 0.0, session), flat(start)
    low, high, step = ends[0], ends[-1], abs(ends[0]) / 50 or 0.02
    while len(ends) == 1 and function(low) * function(high) > 0 and step < 1e300:
        step *= 2**0.5
        low, high = ends[0] - step, ends[0] + step
    root = brentq(function, low, high, xtol=_setting(settings, "TolX", 1e-300), maxiter=2000)
    return root, function(root), 1.0


def fminbnd(
    f: Value, low: Value, high: Value, settings: Value = None, *, session: Session
) -> tuple[Value, ...]:
    from scipy.optimize import fminbound

    ends, tolerance = map(to_float, (low, high)), _setting(settings, "TolX", 1e-4)
    best, value, failed, _ = fminbound(
        _objective(f, 0.0, session), *ends, xtol=tolerance, full_output=True, disp=0
    )
    return best, value, float(not failed)


def fminsearch(f: Value, start: Value, settings: Value = None, *, session: Session) -> Value:
    from scipy.optimize import fmin

    best, value, _, _, failed = fmin(
        _objective(f, start, session),
        flat(start),
        xtol=_setting(settings, "TolX", 1e-4),
        ftol=_setting(settings, "TolFun", 1e-4),
        maxiter=_setting(settings, "MaxIter", 200 * numel(start)),
        maxfun=_setting(settings, "MaxFunEvals", 200 * numel(start)),
        full_output=True,
        disp=False,
    )
    if failed:
        session.notice("fminsearch stopped at its limit of steps.", "fminsearch 已达到步数上限。")
    return _shaped(best, start), value, float(not failed)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "optimset": _settings,
    "optimoptions": _settings,
}
