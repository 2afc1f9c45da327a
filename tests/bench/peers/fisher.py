"""The Gaussian mixture against scikit-learn, and Fisher vectors against VLFeat."""
import ctypes
import warnings

import numpy as np
from harness import Contest, row

COMPONENTS = 48
GAUSSIANS = 64
VL_TYPE_FLOAT = 1
VL_FISHER_FLAG_IMPROVED = 3


def descriptors(bench, count, dimension):
    """Overlapping clusters, whose spread falls from one coordinate to the next."""
    centres = 0.6 * bench.random.normal(size=(100, dimension))
    points = centres[bench.random.integers(100, size=count)]
    return (points + bench.random.normal(size=points.shape)) / np.sqrt(np.arange(1, dimension + 1))


def fetch(getter, handle, *shape):
    out = np.empty(shape)
    getter(handle, out, out.size)
    return out


def parts(lib, mixture):
    return (fetch(lib.mixture_get_weights, mixture, GAUSSIANS),
            fetch(lib.mixture_get_means, mixture, GAUSSIANS, COMPONENTS),
            fetch(lib.mixture_get_variances, mixture, GAUSSIANS, COMPONENTS))


@row("mixture", "Gaussian mixture, 20,000 x 48, 64 Gaussians, 20 passes", floor=3)
def mixture(bench):
    """Our time includes the start by k-means. scikit-learn is handed that start, and floats."""
    from sklearn.mixture import GaussianMixture
    lib = bench.lib
    points = descriptors(bench, 20_000, COMPONENTS)
    floats = points.astype(np.float32)
    fitter = lib.mixture_fitter_create()
    lib.mixture_fitter_set_tolerance(fitter, 0)

    def fit(context, passes):
        lib.mixture_fitter_set_max_passes(fitter, passes)
        return parts(lib, lib.mixture_fitter_fit(fitter, context, COMPONENTS, points, len(points)))

    weights, means, variances = (part.astype(np.float32) for part in fit(None, 0))
    peer = GaussianMixture(GAUSSIANS, covariance_type="diag", reg_covar=0, tol=0, max_iter=20,
                           init_params="random_from_data", weights_init=weights, means_init=means,
                           precisions_init=1 / variances)
    warnings.filterwarnings("ignore", ".*did not converge")
    return Contest(lambda context: fit(context, 20)[1],
                   {"scikit-learn, float32": lambda: peer.fit(floats).means_}, tolerance=1e-2)


@row("fisher", "Fisher vector, 1500 x 144 to 48 components, 64 Gaussians", floor=3)
def fisher(bench):
    """VLFeat has no whitening, so NumPy does that. Both of them are handed floats."""
    lib = bench.lib
    count, dimension = 1500, 144
    points = descriptors(bench, 20_000, dimension)
    fitter = lib.fisher_fitter_create()
    encoder = lib.fisher_fitter_fit(fitter, None, dimension, points, len(points))
    floats, mean, whitening, weights, means, variances = (array.astype(np.float32) for array in [
        points[:count], fetch(lib.fisher_encoder_get_mean, encoder, dimension),
        fetch(lib.fisher_encoder_get_whitening, encoder, dimension, COMPONENTS),
        *parts(lib, lib.fisher_encoder_copy_mixture(encoder))])
    offset = mean @ whitening
    whitened = np.empty((count, COMPONENTS), np.float32)
    ours = np.empty(2 * GAUSSIANS * COMPONENTS)
    theirs = np.empty(ours.size, np.float32)
    vlfeat = ctypes.CDLL("libvl.so.1")
    array, size = np.ctypeslib.ndpointer(np.float32, flags="C"), ctypes.c_uint64
    vlfeat.vl_fisher_encode.argtypes = [array, ctypes.c_uint32, array, size, size, array, array,
                                        array, size, ctypes.c_int]

    def encode(context):
        lib.fisher_encoder_encode(encoder, context, points, count, ours, ours.size)
        return ours

    def encode_by_vlfeat():
        np.subtract(np.matmul(floats, whitening, out=whitened), offset, out=whitened)
        vlfeat.vl_fisher_encode(theirs, VL_TYPE_FLOAT, means, COMPONENTS, GAUSSIANS, variances,
                                weights, whitened, count, VL_FISHER_FLAG_IMPROVED)
        return theirs

    # The signed root magnifies any difference near 0, so it is undone.
    def difference(a, b):
        return np.abs(a * np.abs(a) - b * np.abs(b)).max() / (b * b).max()

    return Contest(encode, {"VLFeat": encode_by_vlfeat}, tolerance=1e-2, difference=difference,
                   per=(count, "point"))
