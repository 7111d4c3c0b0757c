"""Time the c-means peers, in their own environment. cmeans.py calls this, and reads its JSON."""

import json
import sys
import timeit

import fcmeans
import numpy as np
import skfuzzy


def seconds(*calls):
    return [min(timeit.repeat(call, number=1, repeat=2)) for call in calls]


def fuzzy_c_means(X, count, m, iterations):
    peer = fcmeans.FCM(n_clusters=count, m=m, max_iter=iterations, error=1e-9, random_state=0)  # Its least.
    return seconds(lambda: peer.fit(X), lambda: peer.predict(X), lambda: peer.soft_predict(X))


def scikit_fuzzy(X, count, m, iterations):
    centres, *_, done, _ = skfuzzy.cmeans(X[:500].T, count, m, 0, iterations, seed=0)
    limit = 2 * iterations - done  # Some releases stop one short of the limit.

    def degrees():
        return skfuzzy.cmeans_predict(X.T, centres, m, 0, limit - iterations + 1, seed=0)[0]

    return seconds(
        lambda: skfuzzy.cmeans(X.T, count, m, 0, limit, seed=0), lambda: degrees().argmax(axis=0), degrees
    )


if __name__ == "__main__":
    job = np.load(sys.argv[1]), *json.loads(sys.argv[2])
    print(json.dumps({"fuzzy-c-means": fuzzy_c_means(*job), "scikit-fuzzy": scikit_fuzzy(*job)}))
