"""Linear and generalized linear models, as objects."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust.errors import warn
from matclust.mscript import tables
from matclust.mscript.display import disp_text
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    invalid,
    is_vector,
    matrix,
    method_only,
    options,
    split_options,
)
from matclust.mscript.library._formulas import (
    Term,
    formula_terms,
    formula_text,
    in_order,
    named_terms,
    product_name,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call
from matclust.mscript.library.regression import LeastSquares, least_squares
from matclust.mscript.library.tables import array2table, select, variable_names
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Table,
    Value,
    cell,
    is_numeric,
    is_text,
    is_true,
    normal,
    numel,
    shape_of,
    to_float,
    to_text,
    to_texts,
)


class Link(NamedTuple):
    """A distribution's canonical link: its name, its inverse, and the variance at a mean."""

    name: str
    mean: Callable[[np.ndarray], np.ndarray]
    variance: Callable[[np.ndarray], np.ndarray]


_LINKS = {
    "binomial": Link("logit", lambda x: 1 / (1 + np.exp(-x.clip(-36, 36))), lambda p: p * (1 - p)),
    "poisson": Link("log", np.exp, lambda mean: mean),
}


def _levels(x: Value) -> list[str]:
    return to_texts(call("grp2idx", [x], 2)[1])


class LinearModel(Record):
    """Least squares. Each level of a category but its first has a coefficient."""

    class_name = "LinearModel"
    distribution = "normal"

    def __init__(self, x: Table, response: str, terms: list[Term], coded: list[str]) -> None:
        self.response, self.terms, self.inputs = response, terms, [*x.columns]
        self.inputs.remove(response)
        self.levels = {name: _levels(x.columns[name]) for name in coded}
        self.names, self.design = self.columns(x)
        self.known: dict[str, Any] = {"CoefficientNames": cell(self.names)}
        self.title = ["Linear regression model:", f"    {response} ~ {formula_text(terms)}"]

    def columns(self, x: Table) -> tuple[list[str], np.ndarray]:
        """The coefficients' names, and the design matrix."""

        def factors(name: str) -> list[tuple[str, np.ndarray]]:
            items = tables.get(x, name)
            if name not in self.levels:
                return [(name, flat(items))]
            codes, levels = flat(call("grp2idx", [items], 1)[0]), self.levels[name]
            labels = np.array(["", *_levels(items)])[np.nan_to_num(codes).astype(int)]
            blanks = np.where(np.isin(labels, levels), 0, np.nan)
            return [(f"{name}_{level}", blanks + (labels == level)) for level in levels[1:]]

        products = [
            parts for term in self.terms for parts in itertools.product(*map(factors, term))
        ]
        names = [product_name([name for name, _ in parts]) or "(Intercept)" for parts in products]
        ones = np.ones(x.height)
        return names, np.column_stack([math.prod((v for _, v in p), start=ones) for p in products])

    def record(self, fit: LeastSquares, dispersion: float, dof: float) -> None:
        """Keep the coefficients. Their tests have `dof` degrees of freedom."""
        from scipy.special import stdtr

        self.b, self.covariance, self.dof = fit.b, dispersion * fit.inverse @ fit.inverse.T, dof
        errors, n = np.sqrt(np.diag(self.covariance)), int(fit.complete.sum())
        table = {"Estimate": fit.b, "SE": errors, "tStat": fit.b / errors}
        table["pValue"] = 2 * stdtr(dof, -abs(table["tStat"]))
        columns = {name: normal(column(values)) for name, values in table.items()}
        self.known |= {
            "Coefficients": Table(columns, len(fit.b), tuple(self.names)),
            "CoefficientCovariance": self.covariance,
            "NumObservations": n,
            "NumCoefficients": len(fit.b),
            "DFE": n - fit.rank,
        }

    def fit(self, y: np.ndarray) -> None:
        """Find the coefficients, and what is known of the fit."""
        from scipy.special import fdtrc

        fit = least_squares(self.design, y)
        fitted, n = self.design @ fit.b, int(fit.complete.sum())
        residuals, centre, dof = y - fitted, y[fit.complete].mean(), n - fit.rank
        sse, ssr = np.nansum(residuals**2), ((fitted[fit.complete] - centre) ** 2).sum()
        sst, mse = ((y[fit.complete] - centre) ** 2).sum(), sse / dof
        self.record(fit, mse, dof)
        leverage = np.vecdot(self.design @ self.covariance, self.design) / mse
        standardized = residuals / np.sqrt(mse * (1 - leverage))
        kinds = {
            "Raw": residuals,
            "Pearson": residuals / np.sqrt(mse),
            "Studentized": standardized * np.sqrt((dof - 1) / (dof - standardized**2)),
            "Standardized": standardized,
        }
        likelihood = -n / 2 * (np.log(2 * np.pi * sse / n) + 1)
        shares = {"Ordinary": float(1 - sse / sst), "Adjusted": float(1 - mse * (n - 1) / sst)}
        penalties = {"AIC": 2, "BIC": np.log(n)}
        self.known |= {
            "Rsquared": shares,
            "Fitted": column(fitted),
            "Residuals": Table({name: column(x) for name, x in kinds.items()}, len(y)),
            "LogLikelihood": likelihood,
            "ModelCriterion": {
                k: float(x * fit.rank - 2 * likelihood) for k, x in penalties.items()
            },
            **{"SSE": sse, "SST": sst, "SSR": ssr, "MSE": mse, "RMSE": np.sqrt(mse)},
        }
        self.notes = [
            f"Number of observations: {n}, Error degrees of freedom: {dof}",
            f"Root Mean Squared Error: {np.sqrt(mse):.3g}",
        ]
        if () in self.terms and fit.rank > 1:
            f = ssr / (fit.rank - 1) / mse
            p = fdtrc(fit.rank - 1, dof, f)
            self.notes += [
                "R-squared: {:.3g},  Adjusted R-Squared: {:.3g}".format(*shares.values()),
                f"F-statistic vs. constant model: {f:.3g}, p-value = {p:.3g}",
            ]

    def properties(self) -> dict[str, Value]:
        return {name: normal(value) for name, value in self.known.items()}

    def method(self, name: str) -> Callable[..., Any] | None:
        return {"predict": type(self).predict, "coefCI": LinearModel.intervals}.get(name)  # type: ignore[return-value]

    def margins(self, variances: np.ndarray, alpha: Value) -> np.ndarray:
        """From estimates to the two ends of their confidence intervals."""
        from scipy.special import stdtrit

        return np.outer(np.sqrt(variances) * stdtrit(self.dof, 1 - to_float(alpha) / 2), [-1, 1])

    def intervals(self, alpha: Value = 0.05) -> np.ndarray:
        """The coefficients' confidence intervals."""
        return column(self.b) + self.margins(np.diag(self.covariance), alpha)

    def predict(self, x: Value = None, *args: Value) -> tuple[np.ndarray, ...]:
        """The response for the rows of a table, or of a matrix of the predictors; and intervals."""
        given = options(args, Alpha=0.05, Prediction="curve")
        if x is not None and type(x) is not Table:
            used = [name for name in self.inputs if any(name in term for term in self.terms)]
            x = array2table(
                x, "VariableNames", cell(used if shape_of(x)[1] == len(used) else self.inputs)
            )
        design = self.design if x is None else self.columns(x)[1]
        variances, response = np.vecdot(design @ self.covariance, design), column(design @ self.b)
        if choice(given["Prediction"], "curve", "observation") == "observation":
            variances += self.get("MSE")
        return response, response + self.margins(variances, given["Alpha"])

    def display(self, session: Session) -> list[str]:
        table = disp_text(self.known["Coefficients"], session).splitlines()
        return [*self.title, "", "Estimated Coefficients:", *table, "", *self.notes]


class GeneralizedModel(LinearModel):
    """Logistic or Poisson regression, by iteratively reweighted least squares."""

    class_name = "GeneralizedLinearModel"

    def deviance(self, y: np.ndarray, mean: np.ndarray) -> float:
        """Twice the loss of log-likelihood, from a perfect fit."""
        from scipy.special import kl_div

        failures = kl_div(1 - y, 1 - mean) if self.distribution == "binomial" else 0
        return 2 * np.sum(kl_div(y, mean) + failures)

    def fit(self, y: np.ndarray) -> None:
        from scipy.special import chdtrc

        link, linear = _LINKS[self.distribution], np.zeros(len(y))
        if (y < 0).any() or (link.name == "logit" and (y > 1).any()):
            raise invalid(
                f"A {self.distribution} response cannot take these values.", "响应的取值无效。"
            )
        linear = linear if link.name == "logit" else np.log(y + 0.25)
        for _ in range(100):
            mean = link.mean(linear)
            roots = np.sqrt(link.variance(mean))
            fit = least_squares(self.design * column(roots), roots * linear + (y - mean) / roots)
            before, linear = linear, self.design @ fit.b
            if np.allclose(linear, before, 1e-8, 1e-10, equal_nan=True):
                break
        else:
            warn(
                "stats:glmfit:IterationLimit", "The fit did not converge: the classes may be apart."
            )
        self.record(fit, 1.0, np.inf)
        y, mean = y[fit.complete], link.mean(linear)
        deviance = self.deviance(y, mean[fit.complete])
        gain = self.deviance(y, np.full(len(y), y.mean())) - deviance
        self.known["Deviance"] = deviance
        self.known["Fitted"] = Table(
            {"Response": column(mean), "LinearPredictor": column(linear)}, len(mean)
        )
        self.title = [
            "Generalized linear regression model:",
            f"    {link.name}({self.response}) ~ {formula_text(self.terms)}",
            f"    Distribution = {self.distribution.title()}",
        ]
        p = chdtrc(fit.rank - 1, gain)
        self.notes = [
            f"{len(y)} observations, {len(y) - fit.rank} error degrees of freedom",
            "Dispersion: 1",
            f"Chi^2-statistic vs. constant model: {gain:.3g}, p-value = {p:.3g}",
        ]

    def predict(self, x: Value = None, *args: Value) -> tuple[np.ndarray, ...]:
        return (_LINKS[self.distribution].mean(super().predict(x, *args)[0]),)


_OPTIONS = dict.fromkeys(["VarNames", "ResponseVar", "PredictorVars", "CategoricalVars"])


def _fitted(x: Value, args: Sequence[Value], **defaults: Value) -> LinearModel:
    """From ``X, y`` or a table; then perhaps the model's name or formula; then options."""
    rest, given = split_options(args, **_OPTIONS, Intercept=True, **defaults)
    if type(x) is not Table:
        if not rest:
            raise invalid("The model needs a response.", "模型需要响应变量。")
        data = np.column_stack([flat(x) if is_vector(x) else matrix(x), flat(rest.pop(0))])
        usual = cell([*(f"x{k}" for k in range(1, data.shape[1])), "y"])
        x = array2table(data, "VariableNames", given["VarNames"] or usual)
    elif rest and is_text(rest[0]) and to_text(rest[0]) in x.columns:
        given["ResponseVar"] = rest.pop(0)
    model = to_text(at_most(rest, 1)[0] or "linear")
    left, is_formula, right = model.partition("~")
    (response,) = variable_names(x, left.strip() if is_formula else given["ResponseVar"])[-1:]
    inputs = [name for name in variable_names(x, given["PredictorVars"]) if name != response]
    coded = [name for name in inputs if not is_numeric(x.columns[name])]
    coded += [] if given["CategoricalVars"] is None else variable_names(x, given["CategoricalVars"])
    terms = formula_terms(right) if is_formula else named_terms(model, inputs)
    terms -= {(name, name) for name in coded} | (set() if is_true(given["Intercept"]) else {()})
    used = variable_names(x, cell({name for term in terms for name in term}))
    if () not in terms and set(coded) & set(used):
        raise unsupported("categories in a model with no constant", "无常数项模型中的分类变量")
    distribution = choice(given.get("Distribution", "normal"), "normal", *_LINKS)
    if given.get("Link") is not None:
        choice(given["Link"], _LINKS[distribution].name if distribution in _LINKS else "identity")
    kind = LinearModel if distribution == "normal" else GeneralizedModel
    result = kind(
        select(x, [n for n in x.columns if n in (*inputs, response)]),
        response,
        in_order(terms, [*x.columns]),
        coded,
    )
    result.distribution = distribution
    result.fit(flat(x.columns[response]))
    return result


def glmfit(x: Value, y: Value, distribution: Value = "normal", *args: Value) -> tuple[Value, ...]:
    link = options(args, Link=None)["Link"]
    model = _fitted(x, [y], Distribution=distribution, Link=link)
    b, *others = model.get("Coefficients").columns.values()
    stats = {"beta": b, "dfe": model.get("DFE")} | dict(zip(("se", "t", "p"), others, strict=True))
    return b, model.get("Deviance" if isinstance(model, GeneralizedModel) else "SSE"), stats


def glmval(b: Value, x: Value, link: Value) -> Value:
    means = {each.name: each.mean for each in _LINKS.values()} | {"identity": np.asarray}
    return means[choice(link, *means)](
        flat(b)[0] + matrix(x).reshape(-1, numel(b) - 1) @ column(flat(b)[1:])
    )


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fitlm": lambda x, *args: _fitted(x, args),
    "fitglm": lambda x, *args: _fitted(x, args, Distribution="normal", Link=None),
    **method_only("LinearModel", ["coefCI"]),
}
