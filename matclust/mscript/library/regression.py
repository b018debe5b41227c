"""Linear models."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.display import disp_text
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import column, flat, floats, invalid, matrix, mismatch
from matclust.mscript.library.bridge import call
from matclust.mscript.library.tables import variable_names
from matclust.mscript.values import (
    Object,
    Table,
    Value,
    cell,
    is_numeric,
    normal,
    to_float,
    to_text,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session


class LinearModel(Object):
    """Least squares with a constant. Each level of a category but its first has a term."""

    class_name = "LinearModel"

    def __init__(self, data: dict[str, Value], response: str, predictors: list[str]) -> None:
        from scipy.special import stdtr

        self.formula = " + ".join([f"{response} ~ 1", *predictors])
        self.levels = {name: _levels(data[name]) for name in predictors}
        terms, y = self._terms(data), flat(data[response])
        x = np.column_stack(list(terms.values()))
        kept, self.b, inverse = _least_squares(x, y)
        n, p = x[kept].shape
        residuals = y - x @ self.b
        sse, sst = (residuals[kept] ** 2).sum(), y[kept].var() * n
        mse = sse / (n - p)
        errors = np.sqrt(mse * (inverse**2).sum(axis=1))
        t = self.b / errors
        table = {"Estimate": self.b, "SE": errors, "tStat": t, "pValue": 2 * stdtr(n - p, -abs(t))}
        self.known = {
            "Coefficients": Table({k: normal(column(v)) for k, v in table.items()}, p, (*terms,)),
            "CoefficientNames": cell(terms),
            "Rsquared": {
                "Ordinary": float(1 - sse / sst),
                "Adjusted": float(1 - mse * (n - 1) / sst),
            },
            "Fitted": column(x @ self.b),
            "Residuals": Table({"Raw": column(residuals)}, len(y)),
            "NumObservations": n,
            "NumCoefficients": p,
            "DFE": n - p,
            "SSE": sse,
            "SST": sst,
            "SSR": sst - sse,
            "MSE": mse,
            "RMSE": np.sqrt(mse),
        }

    def _terms(self, data: dict[str, Value]) -> dict[str, np.ndarray]:
        terms = {}
        for name, levels in self.levels.items():
            if not levels:
                terms[name] = flat(data[name])
                continue
            codes, names = call("grp2idx", [data[name]], 2)
            labels = np.array(["", *to_texts(names)])[np.nan_to_num(flat(codes)).astype(int)]
            for level in levels[1:]:
                terms[f"{name}_{level}"] = np.where(
                    np.isin(labels, levels), labels == level, np.nan
                )
        return {"(Intercept)": np.ones(len(next(iter(terms.values()))))} | terms

    def get(self, name: str) -> Value:
        return self.known[name] if name in self.known else super().get(name)

    def method(self, name: str) -> Callable[..., Any] | None:
        return LinearModel.predict if name == "predict" else None

    def predict(self, x: Value) -> np.ndarray:
        """The response for the rows of a table, or of a matrix of the predictors."""
        data = x.columns if type(x) is Table else dict(zip(self.levels, _columns(x), strict=True))
        return column(np.column_stack(list(self._terms(data).values())) @ self.b)

    def display(self, session: Session) -> list[str]:
        from scipy.special import fdtrc

        known, dof = self.known, self.known["NumCoefficients"] - 1
        f = known["SSR"] / dof / known["MSE"]
        table = disp_text(known["Coefficients"], session)
        return [
            "Linear regression model:",
            f"    {self.formula}",
            "",
            "Estimated Coefficients:",
            *table.splitlines(),
            "",
            f"Number of observations: {known['NumObservations']}, "
            f"Error degrees of freedom: {known['DFE']}",
            f"Root Mean Squared Error: {known['RMSE']:.3g}",
            "R-squared: {:.3g},  Adjusted R-Squared: {:.3g}".format(*known["Rsquared"].values()),
            f"F-statistic vs. constant model: {f:.3g}, p-value = {fdtrc(dof, known['DFE'], f):.3g}",
        ]


def _levels(x: Value) -> list[str]:
    return [] if is_numeric(x) else to_texts(call("grp2idx", [x], 2)[1])


def _columns(x: Value) -> list[np.ndarray]:
    return list(matrix(x).T[:, :, None])


def _least_squares(design: np.ndarray, response: np.ndarray) -> tuple[np.ndarray, ...]:
    """Which rows are complete, the coefficients, and the pseudo-inverse of those rows."""
    if len(design) != len(response):
        raise mismatch(column(response), design)
    kept = ~np.isnan(design).any(axis=1) & ~np.isnan(response)
    if np.linalg.matrix_rank(design[kept]) < design.shape[1]:
        raise unsupported("a regression with dependent columns", "列线性相关时的回归")
    inverse = np.linalg.pinv(design[kept])
    return kept, inverse @ response[kept], inverse


def fitlm(x: Value, *args: Value) -> LinearModel:
    """``fitlm(X, y)`` or ``fitlm(table)``, perhaps with a formula that is a sum of variables."""
    if type(x) is not Table:
        if not args:
            raise invalid("fitlm needs a response.", "fitlm 需要响应变量。")
        y, *args = args  # type: ignore[assignment]
        parts = _columns(floats(x).T if len(floats(x)) == 1 else x)
        x = Table({f"x{k}": part for k, part in enumerate(parts, 1)} | {"y": y}, len(parts[0]))
    *predictors, response = x.columns
    formula = " ".join(map(to_text, args[:1]))
    if len(args) > 1 or not re.fullmatch(r"(linear)?|\s*\w+\s*~[\w\s+]+", formula):
        raise unsupported(
            "fitlm with options, or with a model that is not a sum of variables",
            "带选项或非线性项的 fitlm",
        )
    if "~" in formula:
        response, *named = variable_names(x, cell(re.findall(r"(?!1\b)\b\w+", formula)))
        predictors = [name for name in x.columns if name in named]
    return LinearModel(x.columns, response, predictors)


def regress(y: Value, x: Value, alpha: Value = 0.05) -> tuple[Value, ...]:
    from scipy.special import fdtrc, stdtrit

    design, response = matrix(x), flat(y)
    kept, b, inverse = _least_squares(design, response)
    n, p = design[kept].shape
    residuals = response - design @ b
    sse, dof = (residuals[kept] ** 2).sum(), n - p
    t = stdtrit(dof, 1 - to_float(alpha) / 2)
    margin = t * np.sqrt(sse / dof * (inverse**2).sum(axis=1))
    leverage = (design @ inverse @ inverse.T * design).sum(axis=1)
    left_out = (sse - residuals**2 / (1 - leverage)) / (dof - 1)
    reach = t * np.sqrt((1 - leverage) * np.maximum(left_out, 0))
    total = ((response[kept] - response[kept].mean()) ** 2).sum()
    f = ((design[kept] @ b - response[kept].mean()) ** 2).sum() / (p - 1) / (sse / dof)
    return (
        b[:, None],
        np.column_stack([b - margin, b + margin]),
        residuals[:, None],
        np.column_stack([residuals - reach, residuals + reach]),
        np.array([1 - sse / total, f, fdtrc(p - 1, dof, f), sse / dof]),
    )
