"""Optimization, nonlinear fits and differential equations, by SciPy's methods."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    floats,
    invalid,
    is_empty,
    matrix,
    number_or,
    options,
)
from matclust.mscript.values import EMPTY, Value, normal, numel, to_float

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_EXIT_FLAGS = {0: 1.0, 1: 0.0, 2: -2.0, 3: -3.0}  # From SciPy's status of a linear program.


def _notice(name: str, session: Session) -> None:
    session.notice(
        f"{name} takes other steps than MATLAB's, so its result agrees only to the tolerance.",
        f"{name} 的迭代步骤与 MATLAB 不同，结果仅在容差范围内一致。",
    )


def _bound(value: Value, default: float, count: int) -> np.ndarray:
    """Elements that are not given have no bound."""
    given = np.zeros(0) if is_empty(value) else flat(value)
    return np.append(given, np.full(count, default))[:count]


def linprog(
    f: Value,
    a: Value = None,
    b: Value = None,
    a_equal: Value = None,
    b_equal: Value = None,
    low: Value = None,
    high: Value = None,
    *,
    session: Session,
) -> tuple[Value, ...]:
    from scipy import optimize

    costs = flat(f)
    constraints: list[Any] = []
    for left, right in ((a, b), (a_equal, b_equal)):
        constraints += [None, None] if is_empty(left) else [matrix(left), flat(right)]
    bounds = np.column_stack([_bound(low, -np.inf, len(costs)), _bound(high, np.inf, len(costs))])
    found = optimize.linprog(costs, *constraints, bounds=bounds)
    if not found.success:
        session.notice(f"linprog: {found.message}")
        return EMPTY, EMPTY, _EXIT_FLAGS.get(found.status, -4.0)
    return column(found.x), found.fun, 1.0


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


def lsqcurvefit(
    f: Value,
    start: Value,
    x: Value,
    y: Value,
    low: Value = None,
    high: Value = None,
    *,
    session: Session,
) -> tuple[Value, ...]:
    _notice("lsqcurvefit", session)
    best, residuals, _ = _fit(lambda b: session.call(f, b, x)[0], start, y, low, high)
    return best, (residuals**2).sum(), residuals


def nlinfit(x: Value, y: Value, f: Value, start: Value, *, session: Session) -> tuple[Value, ...]:
    _notice("nlinfit", session)
    best, residuals, jacobian = _fit(lambda b: session.call(f, b, x)[0], start, y)
    mse = (residuals**2).sum() / np.float64(residuals.size - jacobian.shape[1])
    return best, -residuals, jacobian, np.linalg.pinv(jacobian.T @ jacobian) * mse, mse


def fminunc(f: Value, start: Value, *, session: Session) -> tuple[Value, ...]:
    return _minimum("fminunc", f, start, session, method="BFGS", jac="3-point")


def fmincon(f: Value, start: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

    a, b, a_equal, b_equal, low, high, curved = at_most(args, 7)
    constraints, n = [], numel(start)
    if not is_empty(a):
        constraints.append(LinearConstraint(matrix(a), ub=flat(b)))
    if not is_empty(a_equal):
        constraints.append(LinearConstraint(matrix(a_equal), flat(b_equal), flat(b_equal)))

    def nonlinear(output: int, x: np.ndarray) -> np.ndarray:
        return flat(session.call(curved, _shaped(x, start), nargout=2)[output])

    for output, least in enumerate([] if is_empty(curved) else [-np.inf, 0]):
        if nonlinear(output, flat(start)).size:
            constraints.append(NonlinearConstraint(partial(nonlinear, output), least, 0))
    bounds = Bounds(_bound(low, -np.inf, n), _bound(high, np.inf, n))
    settings = {"bounds": bounds, "constraints": constraints, "options": {"maxiter": 1000}}
    return _minimum("fmincon", f, start, session, method="SLSQP", tol=1e-10, **settings)


def _minimum(name: str, f: Value, start: Value, session: Session, **how: Any) -> tuple[Value, ...]:
    from scipy.optimize import minimize

    _notice(name, session)
    found = minimize(lambda x: to_float(session.call(f, _shaped(x, start))[0]), flat(start), **how)
    if not found.success:
        session.notice(f"{name} may not have converged: {found.message}", f"{name} 可能未收敛。")
    return _shaped(found.x, start), found.fun, float(found.success)


def fsolve(f: Value, start: Value, *, session: Session) -> tuple[Value, ...]:
    _notice("fsolve", session)
    zeros = 0 * floats(session.call(f, start)[0])
    root, residuals, _ = _fit(lambda x: session.call(f, x)[0], start, zeros)
    if (residuals**2).sum() < 1e-6:
        return root, residuals, 1.0
    session.notice("fsolve found no solution.", "fsolve 未找到解。")
    return root, residuals, -2.0


def odeset(*args: Value) -> dict[str, Value]:
    return options(args, RelTol=EMPTY, AbsTol=EMPTY, MaxStep=EMPTY)


def ode45(
    f: Value, span: Value, start: Value, settings: Value = None, *, session: Session, nargout: int
) -> tuple[Value, Value]:
    """Dormand and Prince's pair. Without a list of times, each step gives four points."""
    from scipy.integrate import solve_ivp

    if nargout < 2:
        raise invalid("Call this as [t, y] = ode45(...).", "请用 [t, y] = ode45(...) 的形式调用。")
    session.notice(
        "ode45 takes other steps than MATLAB's, so its times, and its last digits, differ.",
        "ode45 的步长与 MATLAB 不同，因此时间点和末几位数字不同。",
    )
    times, given = flat(span), {} if is_empty(settings) else settings
    for name, value in given.items():
        if not is_empty(value):
            choice(name, *odeset())
    found: Any = solve_ivp(
        lambda t, y: flat(session.call(f, float(t), normal(column(y).copy()))[0]),
        times[[0, -1]],
        flat(start),
        dense_output=True,
        rtol=number_or(given.get("RelTol"), 1e-3),
        atol=1e-6 if is_empty(given.get("AbsTol")) else flat(given["AbsTol"]).squeeze(),
        max_step=number_or(given.get("MaxStep"), np.ptp(times) / 10),
    )
    if not found.success:
        raise invalid(
            f"The solution stops at t = {found.t[-1]:g}.", f"求解止于 t = {found.t[-1]:g}。"
        )
    if len(times) == 2:
        steps = np.arange(len(found.t))
        times = np.interp(np.arange(4 * steps[-1] + 1) / 4, steps, found.t)
    return column(times), found.sol(times).T


def integral2(f: Value, a: Value, b: Value, low: Value, high: Value, *, session: Session) -> Value:
    from scipy.integrate import dblquad

    def limit(given: Value) -> Any:
        return (lambda x: to_float(given(float(x)))) if callable(given) else to_float(given)

    def integrand(y: float, x: float) -> float:
        return to_float(session.call(f, float(x), float(y))[0])

    return dblquad(integrand, to_float(a), to_float(b), limit(low), limit(high))[0]
