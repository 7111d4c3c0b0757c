"""The hyperbox methods as their papers state them, one box and one side at a time."""

from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Box:
    v: np.ndarray
    w: np.ndarray
    label: int
    count: int = 1


def ramp(z, gamma):
    return np.clip(gamma * np.nan_to_num(z), 0, 1)


def gfmm_membership(box, low, high, gamma=1.0):
    return min(np.minimum(1 - ramp(high - box.w, gamma), 1 - ramp(box.v - low, gamma)))


def simpson_membership(box, low, high, gamma=1.0):
    faces = np.nan_to_num(np.r_[high - box.w, box.v - low])
    return np.mean(np.maximum(0, 1 - np.maximum(0, gamma * np.minimum(1, faces))))


def cluster_membership(box, low, high, gamma=1.0):
    return np.mean(1 - ramp(high - box.w, gamma) - ramp(box.v - low, gamma))


MEMBERSHIPS = {"simpson": simpson_membership, "clustering": cluster_membership}


def stretched(box, low, high):
    return np.fmin(box.v, low), np.fmax(box.w, high)


def small_enough(v, w, theta, method):
    sides = np.nan_to_num(w - v)
    return (sides.mean() if method in MEMBERSHIPS else sides.max()) <= theta + 1e-12


def touches_another_class(v, w, label, boxes):
    return any(k.label != label and (v <= k.w).all() and (k.v <= w).all() for k in boxes)


def contract(j, k, every_side):
    overlaps = np.minimum(j.w - k.v, k.w - j.v)
    if not (overlaps > 0).all():
        return
    for i in range(len(overlaps)) if every_side else [overlaps.argmin()]:
        if j.v[i] < k.v[i] < j.w[i] < k.w[i]:
            j.w[i] = k.v[i] = (j.w[i] + k.v[i]) / 2
        elif k.v[i] < j.v[i] < k.w[i] < j.w[i]:
            j.v[i] = k.w[i] = (j.v[i] + k.w[i]) / 2
        elif j.v[i] <= k.v[i] and k.w[i] <= j.w[i]:
            if k.w[i] - j.v[i] < j.w[i] - k.v[i]:
                j.v[i] = k.w[i]
            else:
                j.w[i] = k.v[i]
        elif k.w[i] - j.v[i] < j.w[i] - k.v[i]:
            k.w[i] = j.v[i]
        else:
            k.v[i] = j.w[i]


def learn(lows, highs, labels, method, theta):
    """One pass. A label of -1 is none."""
    if method == "agglomerative":
        return agglomerate(lows, highs, labels, theta)
    membership, boxes = MEMBERSHIPS.get(method, gfmm_membership), []
    for low, high, label in zip(lows, highs, labels, strict=True):
        blank = np.isnan(low)
        own = [box for box in boxes if label in (-1, box.label)]
        holder = next((box for box in own if (blank | (box.v <= low) & (high <= box.w)).all()), None)
        if holder:
            holder.count += 1
            continue
        compatible = [box for box in boxes if label in (-1, box.label) or box.label == -1]
        for box in sorted(compatible, key=lambda box: -membership(box, low, high)):
            v, w = stretched(box, low, high)
            blocked = method == "online" and touches_another_class(v, w, label, boxes)
            if small_enough(v, w, theta, method) and not blocked:
                box.v, box.w, box.label, box.count = v, w, max(label, box.label), box.count + 1
                for other in boxes if method in ("simpson", "gfmm", "clustering") else []:
                    if other is not box and (box.label == -1 or other.label != box.label):
                        contract(box, other, method == "clustering")
                break
        else:
            boxes.append(Box(low.copy(), high.copy(), label))
    return boxes


def agglomerate(lows, highs, labels, theta, sigma=0.5):
    def similarity(j, k):
        return max(gfmm_membership(j, k.v, k.w), gfmm_membership(k, j.v, j.w))

    boxes, before = [Box(*row) for row in zip(lows, highs, labels, strict=True)], None
    while len(boxes) != before:
        before = len(boxes)
        for j in list(boxes):
            partners = [k for k in boxes if j in boxes and k is not j and k.label == j.label]
            for k in sorted(partners, key=lambda k: -similarity(j, k)):
                v, w = stretched(j, k.v, k.w)
                allowed = similarity(j, k) >= sigma and small_enough(v, w, theta, "agglomerative")
                if allowed and not touches_another_class(v, w, j.label, boxes):
                    j.v, j.w, j.count = v, w, j.count + k.count
                    boxes.remove(k)
                    break
    return boxes
