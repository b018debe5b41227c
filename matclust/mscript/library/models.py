"""`fitlm`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript import tables
from matclust.mscript.display import disp_text
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    invalid,
    is_vector,
    matrix,
    split_options,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call
from matclust.mscript.library.regression import least_squares
from matclust.mscript.library.tables import array2table, variable_names
from matclust.mscript.values import (
    Table,
    Value,
    cell,
    is_numeric,
    is_text,
    normal,
    to_text,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def _levels(x: Value) -> list[str]:
    return to_texts(call("grp2idx", [x], 2)[1])


class LinearModel(Record):
    """Least squares with a constant. Each level of a category but its first has a term."""

    class_name = "LinearModel"

    def __init__(self, x: Table, response: str, predictors: list[str]) -> None:
        from scipy.special import stdtr

        self.formula = " + ".join([f"{response} ~ 1", *predictors])
        self.levels = {
            name: [] if is_numeric(x.columns[name]) else _levels(x.columns[name])
            for name in predictors
        }
        terms, y = self._terms(x), flat(x.columns[response])
        design = np.column_stack(list(terms.values()))
        complete, self.b, inverse, rank = least_squares(design, y)
        n, residuals = int(complete.sum()), y - design @ self.b
        sse, sst = (residuals[complete] ** 2).sum(), y[complete].var() * n
        mse = sse / (n - rank)
        table = {"Estimate": self.b, "SE": np.sqrt(mse * (inverse**2).sum(axis=1))}
        table["tStat"] = self.b / table["SE"]
        table["pValue"] = 2 * stdtr(n - rank, -abs(table["tStat"]))
        columns = {name: column(values) for name, values in table.items()}
        shares = {"Ordinary": float(1 - sse / sst), "Adjusted": float(1 - mse * (n - 1) / sst)}
        self.known: dict[str, Any] = {
            "Coefficients": Table(columns, len(terms), tuple(terms)),
            "CoefficientNames": cell(terms),
            "Rsquared": shares,
            "Fitted": column(design @ self.b),
            "Residuals": Table({"Raw": column(residuals)}, len(y)),
            "NumObservations": n,
            "NumCoefficients": len(terms),
            "DFE": n - rank,
            **{"SSE": sse, "SST": sst, "SSR": sst - sse, "MSE": mse, "RMSE": np.sqrt(mse)},
        }

    def _terms(self, x: Table) -> dict[str, np.ndarray]:
        terms = {"(Intercept)": np.ones(x.height)}
        for name, levels in self.levels.items():
            items = tables.get(x, name)
            if not levels:
                terms[name] = flat(items)
                continue
            codes = np.nan_to_num(flat(call("grp2idx", [items], 1)[0])).astype(int)
            labels = np.array(["", *_levels(items)])[codes]
            blanks = np.where(np.isin(labels, levels), 0, np.nan)
            terms |= {f"{name}_{level}": blanks + (labels == level) for level in levels[1:]}
        return terms

    def properties(self) -> dict[str, Value]:
        return {name: normal(value) for name, value in self.known.items()}

    def method(self, name: str) -> Callable[..., Any] | None:
        return LinearModel.predict if name == "predict" else None

    def predict(self, x: Value) -> np.ndarray:
        """The response for the rows of a table, or of a matrix of the predictors."""
        rows = x if type(x) is Table else array2table(x, "VariableNames", cell(self.levels))
        return column(np.column_stack(list(self._terms(rows).values())) @ self.b)

    def display(self, session: Session) -> list[str]:
        from scipy.special import fdtrc

        known = self.known
        n, dof = known["NumObservations"], known["DFE"]
        f = known["SSR"] / (n - dof - 1) / known["MSE"]
        return [
            "Linear regression model:",
            f"    {self.formula}",
            "",
            "Estimated Coefficients:",
            *disp_text(known["Coefficients"], session).splitlines(),
            "",
            f"Number of observations: {n}, Error degrees of freedom: {dof}",
            f"Root Mean Squared Error: {known['RMSE']:.3g}",
            "R-squared: {:.3g},  Adjusted R-Squared: {:.3g}".format(*known["Rsquared"].values()),
            f"F-statistic vs. constant model: {f:.3g}, p-value = {fdtrc(n - dof - 1, dof, f):.3g}",
        ]


def fitlm(x: Value, *args: Value) -> LinearModel:
    """From ``X, y`` or a table; then perhaps a formula that is a sum of variables."""
    rest, given = split_options(args, VarNames=None, ResponseVar=None, PredictorVars=None)
    if type(x) is not Table:
        if not rest:
            raise invalid("fitlm needs a response.", "fitlm 需要响应变量。")
        data = np.column_stack([flat(x) if is_vector(x) else matrix(x), flat(rest.pop(0))])
        usual = cell([*(f"x{k}" for k in range(1, data.shape[1])), "y"])
        x = array2table(data, "VariableNames", given["VarNames"] or usual)
    elif rest and is_text(rest[0]) and to_text(rest[0]) in x.columns:
        given["ResponseVar"] = rest.pop(0)
    model = to_text(at_most(rest, 1)[0] or "linear")
    if re.fullmatch(r"\s*\w+\s*~[\w\s+]+", model):
        response, *named = variable_names(x, cell(re.findall(r"(?!1\b)\b\w+", model)))
    else:
        choice(model, "linear")
        response = variable_names(x, given["ResponseVar"])[-1]
        named = variable_names(x, given["PredictorVars"])
    return LinearModel(x, response, [name for name in x.columns if name in {*named} - {response}])
