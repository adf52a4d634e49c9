"""Fitting straight segments to a track. Their corners are the data."""

from typing import NamedTuple

import numpy as np

from chartproof.derender.look.pixels import Array
from chartproof.derender.look.tracks import Track

_STIFFNESS = 1e-3  # only enough to carry a line straight through where it is hidden
_ROUNDS = 3


class Polyline(NamedTuple):
    heights: Array  # at each corner; NaN beyond the track's ends
    misfit: float  # pixels within which nearly all of the track lies


def fit(track: Track, corners: Array) -> Polyline:
    """Least squares, with less weight on what lies far off, such as a label that touches the line."""
    heights = np.full(len(corners), np.nan)
    slack = 3 + track.width
    slack = max(slack, 0.3 * float(np.diff(corners).min())) if len(corners) > 1 else slack
    inside = (corners >= track.seen[0] - slack) & (corners <= track.seen[-1] + slack)
    corners = corners[inside]
    if len(corners) < 2:
        heights[inside] = np.nanmedian(track.heights)
        return Polyline(heights, 0)
    if np.diff(corners).min() <= 0:
        return Polyline(heights, np.inf)
    columns = track.seen[(track.seen + 0.5 >= corners[0]) & (track.seen + 0.5 <= corners[-1])]
    if not len(columns):
        return Polyline(heights, np.inf)
    xs, ys = columns + 0.5, track.heights[columns]
    segments = np.clip(np.searchsorted(corners, xs) - 1, 0, len(corners) - 2)
    lengths = np.diff(corners)
    shares = (xs - corners[segments]) / lengths[segments]
    hats = np.zeros((len(xs), len(corners)))
    hats[np.arange(len(xs)), segments], hats[np.arange(len(xs)), segments + 1] = 1 - shares, shares
    bends = np.diff(np.diff(np.eye(len(corners)), axis=0) / lengths[:, None], axis=0) * lengths.mean()
    # Near a corner, the middle of a thick line's column is drawn towards the other segment.
    clear = np.minimum(shares, 1 - shares) * lengths[segments] > np.minimum(
        track.width / 2, lengths[segments] / 4
    )
    weights = trust = np.where(clear, 1, 0.05)
    for _ in range(_ROUNDS):
        weighted = hats.T * weights
        solved = np.linalg.lstsq(weighted @ hats + _STIFFNESS * bends.T @ bends, weighted @ ys, rcond=None)[0]
        misses = np.abs(hats @ solved - ys) / np.hypot(1, np.diff(solved) / lengths)[segments]
        weights = trust / (1 + (misses / 0.7) ** 2)
    heights[inside] = solved
    return Polyline(heights, float(np.quantile(misses, 0.92)))


def overshoot(track: Track, corners: Array, heights: Array) -> float:
    """How far the line goes above or below both corners on either side: a peak or dip that they miss."""
    known = ~np.isnan(heights)
    corners, heights = corners[known], heights[known]
    if len(corners) < 2 or len(track.seen) < 5:
        return 0
    steady = np.median(np.lib.stride_tricks.sliding_window_view(track.heights[track.seen], 5), axis=1)
    segments = np.clip(np.searchsorted(corners, track.seen[2:-2] + 0.5) - 1, 0, len(corners) - 2)
    ends = np.stack([heights[segments], heights[segments + 1]])
    return float(np.maximum(ends.min(axis=0) - steady, steady - ends.max(axis=0)).max())
