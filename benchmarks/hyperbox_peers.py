"""Runs the peers of hyperboxes.py in their own environment: python hyperbox_peers.py JOB.npz ANSWER.npz"""

import sys
import time

import numpy as np
from artlib import FuzzyARTMAP
from hbbrain.numerical_data.incremental_learner.iol_gfmm import ImprovedOnlineGFMM


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def main(job_file, answer_file):
    job = np.load(job_file)
    X, y, new, theta = job["X"], job["y"], job["new"], float(job["theta"])
    brain, brain_fit = timed(lambda: ImprovedOnlineGFMM(theta=theta, gamma=1).fit(X, y))
    brain_answers, brain_predict = timed(lambda: brain.predict(new))
    # Vigilance 1 - theta limits a box's mean side to theta. Complement coding is left out of the time.
    coded, coded_new = np.hstack([X, 1 - X]), np.hstack([new, 1 - new])
    art = FuzzyARTMAP(rho=1 - theta, alpha=1e-10, beta=1.0)
    _, art_fit = timed(lambda: art.fit(coded, y))
    art_answers, art_predict = timed(lambda: art.predict(coded_new))
    np.savez(
        answer_file,
        brain_seconds=[brain_fit, brain_predict],
        brain_answers=brain_answers,
        brain_lower=brain.V,
        brain_upper=brain.W,
        art_seconds=[art_fit, art_predict],
        art_answers=art_answers,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
