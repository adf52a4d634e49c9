"""A critic as a classifier, with "true" as the positive class: as in the ChaTS-Pi paper's table 2."""

from collections.abc import Iterable, Sequence

import numpy as np

from chartproof.evaluation.extra import needed_for
from chartproof.evaluation.statistics import Statistic, Weights, mean, ratio, value_of
from chartproof.frozen import Frozen


class Rates(Frozen):
    """From 0 to 1. One with nothing to divide by is 0."""

    accuracy: float
    balanced_accuracy: float
    precision: float
    recall: float
    f1: float


class Point(Rates):
    """The rates if a score over `threshold` passes."""

    threshold: float


class Classification(Rates):
    """AUC is of the scores, and Pearson's r of the verdicts. Each is None where it is not defined."""

    items: int
    auc: float | None = None
    pearson: float | None = None
    pearson_p: float | None = None


def rate_statistics(labels: Sequence[bool], passed: Sequence[bool]) -> dict[str, Statistic]:
    true, yes = np.array(labels, bool), np.array(passed, bool)
    recalls = ratio(true & yes, true), ratio(~true & ~yes, ~true)
    return {
        "accuracy": mean(true == yes),
        "balanced_accuracy": lambda weights: float(np.nanmean([recall(weights) for recall in recalls])),
        "precision": ratio(true & yes, yes),
        "recall": recalls[0],
        "f1": ratio(2 * (true & yes), true.astype(int) + yes),
    }


def auc_statistic(labels: Sequence[bool], scores: Sequence[float]) -> Statistic:
    """The chance that a true item outscores a false one. scikit-learn's call is too slow for a bootstrap."""
    true, levels = np.array(labels, bool), np.unique(scores, return_inverse=True)[1]

    def auc(weights: Weights) -> float:
        trues, falses = np.bincount(levels, weights * true), np.bincount(levels, weights * ~true)
        pairs = trues.sum() * falses.sum()
        return float(trues @ (falses.cumsum() - falses / 2) / pairs) if pairs else np.nan

    return auc


def rates(labels: Sequence[bool], passed: Sequence[bool]) -> Rates:
    statistics = rate_statistics(labels, passed)
    return Rates(**{name: value_of(one, len(labels)) or 0 for name, one in statistics.items()})


def classify(
    labels: Sequence[bool], passed: Sequence[bool], scores: Sequence[float] | None
) -> Classification:
    with needed_for("AUC and correlations"):
        from scipy.stats import pearsonr
        from sklearn.metrics import roc_auc_score

    varies = len(set(labels)) == len(set(passed)) == 2
    pearson, p = pearsonr(np.array(labels, float), np.array(passed, float)) if varies else (None, None)
    return Classification(
        **dict(rates(labels, passed)),
        items=len(labels),
        auc=roc_auc_score(labels, scores) if scores and len(set(labels)) == 2 else None,
        pearson=pearson,
        pearson_p=p,
    )


def sweep(labels: Sequence[bool], scores: Sequence[float], thresholds: Iterable[float]) -> list[Point]:
    return [
        Point(**dict(rates(labels, [score > threshold for score in scores])), threshold=threshold)
        for threshold in thresholds
    ]


def quantiles(scores: Sequence[float], count: int = 40) -> list[float]:
    """Thresholds for a score that has no natural ones."""
    return sorted(set(np.quantile(scores, np.arange(count) / count, method="lower").tolist()))


def kendall_tau(labels: Sequence[bool], scores: Sequence[float]) -> float | None:
    """Stuart's tau-c, as CHOCOLATE's authors use."""
    from scipy.stats import kendalltau

    varies = len(set(labels)) > 1 and len(set(scores)) > 1
    return float(kendalltau(scores, labels, variant="c").statistic) if varies else None
