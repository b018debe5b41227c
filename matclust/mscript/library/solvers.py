"""Optimization and nonlinear fits, by SciPy's methods."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    column,
    flat,
    floats,
    invalid,
    is_empty,
    matrix,
    number_or,
    options,
    positions,
)
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, is_text, normal, numel, to_float, to_text

_EXIT_FLAGS = {0: 1.0, 1: 0.0, 2: -2.0, 3: -3.0}  # From SciPy's status of a linear program.
_OPTIONS = """Algorithm ConstraintTolerance Display GradObj LargeScale MaxFunEvals MaxIter TolCon
    TolFun TolX""".split()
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


def _bound(value: Value, default: float, count: int) -> np.ndarray:
    """Elements that are not given have no bound."""
    given = np.zeros(0) if is_empty(value) else flat(value)
    return np.append(given, np.full(count, default))[:count]


def _constraints(count: int, *args: Value) -> dict[str, Any]:
    """``A, b, Aeq, beq, lb, ub`` as SciPy's keywords."""
    from scipy.optimize import Bounds, LinearConstraint

    a, b, a_equal, b_equal, low, high = args
    linear = [] if is_empty(a) else [LinearConstraint(matrix(a), ub=flat(b))]
    if not is_empty(a_equal):
        linear.append(LinearConstraint(matrix(a_equal), flat(b_equal), flat(b_equal)))
    bounds = Bounds(_bound(low, -np.inf, count), _bound(high, np.inf, count))
    return {"constraints": linear, "bounds": bounds}


def intlinprog(f: Value, whole: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    """A start and options may follow the bounds. They do not change the least value."""
    from scipy.optimize import milp

    is_whole = np.isin(np.arange(numel(f)), positions(whole, numel(f)))
    found = milp(flat(f), integrality=is_whole, **_constraints(numel(f), *at_most(args, 8)[:6]))
    if not found.success:
        session.notice(f"The linear program has no solution: {found.message}", "线性规划无解。")
        return EMPTY, EMPTY, _EXIT_FLAGS.get(found.status, -4.0)
    return column(found.x), found.fun, 1.0


def linprog(f: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    x, value, flag = intlinprog(f, EMPTY, *args, session=session)
    settings = args[-1] if args and type(args[-1]) is dict else {}
    if flag == 1 and to_text(settings.get("Display", "final")) not in ("off", "none"):
        session.write("\nOptimal solution found.\n\n")
    return x, value, flag


def lsqnonneg(a: Value, b: Value) -> tuple[Value, ...]:
    from scipy.optimize import nnls

    x, length = nnls(matrix(a), flat(b))
    return column(x), length**2, column(flat(b) - matrix(a) @ x)


def _shaped(x: np.ndarray, start: Value) -> Value:
    return normal(x.reshape(floats(start).shape, order="F").copy())


def _fit(
    model: Callable[[Value], Value], start: Value, y: Value, low: Value = None, high: Value = None
) -> tuple[Value, np.ndarray, np.ndarray]:
    """The least-squares parameters, the model less `y`, and the Jacobian."""
    from scipy.optimize import least_squares

    first = flat(start)
    bounds = _bound(low, -np.inf, len(first)), _bound(high, np.inf, len(first))
    found = least_squares(
        lambda b: flat(model(_shaped(b, start))) - flat(y),
        first.clip(*bounds),
        bounds=bounds,
        ftol=1e-12,
        xtol=1e-12,
        gtol=1e-12,
    )
    if not found.success:
        raise invalid("The fit did not converge from this start.", "从该初值出发，拟合未收敛。")
    return _shaped(found.x, start), found.fun.reshape(floats(y).shape, order="F"), found.jac


def nlinfit(x: Value, y: Value, f: Value, start: Value, *, session: Session) -> tuple[Value, ...]:
    _notice("nlinfit", session)
    best, residuals, jacobian = _fit(lambda b: session.call(f, b, x)[0], start, y)
    mse = (residuals**2).sum() / np.float64(residuals.size - jacobian.shape[1])
    return best, -residuals, jacobian, np.linalg.pinv(jacobian.T @ jacobian) * mse, mse


def lsqcurvefit(
    f: Value, start: Value, x: Value, y: Value, *args: Value, session: Session
) -> Value:
    _notice("lsqcurvefit", session)
    best, residuals, _ = _fit(lambda b: session.call(f, b, x)[0], start, y, *at_most(args, 3)[:2])
    return best, (residuals**2).sum(), residuals


def lsqnonlin(
    f: Value, start: Value, *args: Value, session: Session, name: str = "lsqnonlin"
) -> Value:
    _notice(name, session)
    zeros = 0 * floats(session.call(f, start)[0])
    best, residuals, _ = _fit(lambda b: session.call(f, b)[0], start, zeros, *at_most(args, 3)[:2])
    return best, (residuals**2).sum(), residuals


def fsolve(f: Value, start: Value, settings: Value = None, *, session: Session) -> Value:
    root, squares, residuals = lsqnonlin(f, start, session=session, name="fsolve")
    if squares >= 1e-6:
        session.notice("fsolve found no solution.", "fsolve 未找到解。")
    return root, residuals, 1.0 if squares < 1e-6 else -2.0


def _minimum(name: str, f: Any, start: Value, session: Session, **how: Any) -> tuple[Value, ...]:
    from scipy.optimize import minimize

    _notice(name, session)
    found = minimize(f, flat(start), **how)
    if not found.success:
        session.notice(f"{name} may not have converged: {found.message}", f"{name} 可能未收敛。")
    return _shaped(found.x, start), found.fun, float(found.success)


def fminunc(f: Value, start: Value, settings: Value = None, *, session: Session) -> Value:
    def with_gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = session.call(f, _shaped(x, start), nargout=2)
        return to_float(value), flat(gradient)

    limit = {"maxiter": _setting(settings, "MaxIter", 400)}
    if _setting(settings, "GradObj", 0):
        return _minimum("fminunc", with_gradient, start, session, jac=True, options=limit)
    objective = _objective(f, start, session)
    return _minimum("fminunc", objective, start, session, jac="3-point", options=limit)


def fmincon(f: Value, start: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    from scipy.optimize import NonlinearConstraint

    *linear, curved, settings = at_most(args, 8)
    how = _constraints(numel(start), *linear)

    def nonlinear(output: int, x: np.ndarray) -> np.ndarray:
        return flat(session.call(curved, _shaped(x, start), nargout=2)[output])

    for output, least in enumerate([] if is_empty(curved) else [-np.inf, 0]):
        if nonlinear(output, flat(start)).size:
            how["constraints"].append(NonlinearConstraint(partial(nonlinear, output), least, 0))
    how["options"] = {"maxiter": int(_setting(settings, "MaxIter", 1000)), "ftol": 1e-10}
    return _minimum("fmincon", _objective(f, start, session), start, session, method="SLSQP", **how)


def quadprog(h: Value, f: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    curvature = (matrix(h) + matrix(h).T) / 2
    slope = np.zeros(len(curvature)) if is_empty(f) else flat(f)

    def with_gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
        return x @ curvature @ x / 2 + slope @ x, curvature @ x + slope

    how = _constraints(len(slope), *at_most(args, 8)[:6])
    how |= {"method": "SLSQP", "jac": True, "options": {"maxiter": 1000, "ftol": 1e-12}}
    return _minimum("quadprog", with_gradient, column(0 * slope), session, **how)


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
