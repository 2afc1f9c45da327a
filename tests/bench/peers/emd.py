"""The Earth Mover's Distance against POT, and k-means against scikit-learn."""
import numpy as np
from harness import Contest, row

WORDS = 300
DIMENSION = 36


def descriptors(bench, count):
    """Points whose spread falls from one coordinate to the next, as that of descriptors does."""
    return bench.random.normal(size=(count, DIMENSION)) / np.sqrt(np.arange(1, DIMENSION + 1))


def signatures(bench, count, support):
    masses = np.zeros((count, WORDS))
    for signature in masses:
        words = bench.random.choice(WORDS, support, replace=False)
        signature[words] = bench.random.integers(1, 7, support)
    return masses / masses.sum(axis=1, keepdims=True)


def emd_contest(bench, count, support, metric):
    """POT gets each problem cut down to its words with mass before the clock starts."""
    from ot.lp.emd_wrap import emd_c
    from scipy.spatial.distance import cdist
    words = descriptors(bench, WORDS)
    ground = cdist(words, words, metric)
    a, b = signatures(bench, count, support), signatures(bench, count, support)
    problems = [(x[x > 0], y[y > 0], ground[np.ix_(x > 0, y > 0)]) for x in a for y in b]
    emd = bench.lib.emd_create(ground, WORDS, WORDS)
    out = np.empty(count * count)

    def ours(context):
        bench.lib.emd_distances(emd, context, a, count, b, count, out, out.size)
        return out

    def pot():
        return np.array([emd_c(x, y, costs, 10**8, 1)[1] for x, y, costs in problems])

    return Contest(ours, {"POT emd_c": pot}, per=(out.size, "pair"))


@row("emd-sparse", "EMD, 24 words of 300", floor=2.5)
def emd_sparse(bench):
    return emd_contest(bench, 30, 24, "euclidean")


@row("emd-dense", "EMD, dense 300", floor=2)
def emd_dense(bench):
    return emd_contest(bench, 3, WORDS, "euclidean")


@row("emd-dense-squared", "EMD, dense 300, squared costs (no metric)", floor=2)
def emd_dense_squared(bench):
    return emd_contest(bench, 3, WORDS, "sqeuclidean")


@row("kmeans", "k-means, 100,000 x 36, 300 words, 20 passes", floor=1.3)
def kmeans(bench):
    """Our time includes k-means++. scikit-learn is handed the words that it draws."""
    from sklearn.cluster import KMeans
    lib = bench.lib
    points = descriptors(bench, 100_000)
    settings = lib.kmeans_create()

    def fit(context, passes):
        words = np.empty((WORDS, DIMENSION))
        lib.kmeans_set_max_passes(settings, passes)
        codebook = lib.kmeans_fit(settings, context, DIMENSION, points, len(points))
        lib.codebook_get_words(codebook, words, words.size)
        return words

    lloyd = KMeans(WORDS, init=fit(None, 0), n_init=1, max_iter=20, tol=0, algorithm="lloyd",
                   copy_x=False)
    return Contest(lambda context: fit(context, 20),
                   {"scikit-learn Lloyd": lambda: lloyd.fit(points).cluster_centers_})


@row("point-sets", "EMD, sets of 40 points, L2, L1 and C costs", floor=3, environment="system")
def point_sets(bench):
    import cv2

    lib = bench.lib
    count = 12
    # A row is a weight and then a point. The totals are unequal.
    signatures = bench.random.random((2 * count, 40, 4), np.float32)
    sets = [lib.point_set_create(3, rows[:, 1:].astype(float), len(rows), rows[:, 0].astype(float))
            for rows in signatures]
    costs = {lib.POINT_COST_EUCLIDEAN: cv2.DIST_L2, lib.POINT_COST_MANHATTAN: cv2.DIST_L1,
             lib.POINT_COST_CHEBYSHEV: cv2.DIST_C}
    out = np.empty((len(costs), count * count))

    def ours(context):
        for cost, distances in zip(costs, out):
            lib.point_set_distances(context, cost, sets[:count], count, sets[count:], count,
                                    distances, distances.size)
        return out

    # OpenCV divides the work by the heavier total, and not by the weight that moves.
    totals = signatures[:, :, 0].sum(axis=1).reshape(2, count)
    heavier_by = (np.maximum.outer(*totals) / np.minimum.outer(*totals)).ravel()

    def opencv():
        return heavier_by * [[cv2.EMD(a, b, kind)[0] for a in signatures[:count]
                              for b in signatures[count:]] for kind in costs.values()]

    return Contest(ours, {"cv::EMD": opencv}, tolerance=1e-3, per=(out.size, "pair"))
