"""The detector's response, cuboid covariances and their logarithms."""
import numpy as np
from harness import Bench, Contest, row

SIGMA, TAU = 2, 1.5
SPATIAL_REACH, TEMPORAL_REACH = 6, 5


def grey_values(frames):
    return frames.astype(np.float32) / 255


def temporal_taps(wave):
    times = np.arange(-np.ceil(2 * TAU), np.ceil(2 * TAU) + 1)
    taps = wave(np.pi * times / TAU) * np.exp(-(times / (2 * TAU)) ** 2)
    taps -= taps.mean()
    return (taps / np.abs(taps).sum()).astype(np.float32)


@row("response", "detector response", floor=2, environment="system")
def response(bench: Bench) -> Contest:
    import cv2

    frames = grey_values(bench.clips(1)[0][0])
    count, height, width = frames.shape
    stages = bench.stages()
    responder = stages.stage_responder_create(width, height, count)
    out, smoothed, even, odd = (np.empty_like(frames) for _ in range(4))
    side = 2 * int(np.ceil(2.25 * SIGMA)) + 1
    taps = [temporal_taps(wave) for wave in (np.cos, np.sin)]

    def ours(context):
        stages.stage_respond(responder, context, frames)

    def difference(_, theirs):
        stages.stage_responder_get_responses(responder, out)
        return float(np.abs(out - theirs).max() / theirs.max())

    def filters(strip_rows):
        """Strips of a few rows stay in cache between the filters and the squares."""
        for frame, target in zip(frames, smoothed):
            cv2.GaussianBlur(frame, (side, side), SIGMA, target, borderType=cv2.BORDER_REPLICATE)
        for start in range(0, height * width, strip_rows * width):
            source, first, second = (
                planes.reshape(count, -1)[:, start:start + strip_rows * width]
                for planes in (smoothed, even, odd))
            for kernel, target in zip(taps, (first, second)):
                cv2.filter2D(source, -1, kernel[:, None], target, borderType=cv2.BORDER_REPLICATE)
            cv2.multiply(first, first, first)
            cv2.accumulateSquare(second, first)
        return even

    peers = {"OpenCV filters": lambda: filters(height),
             "OpenCV filters, in strips": lambda: filters(8)}
    return Contest(ours, peers, tolerance=1e-4, difference=difference, per=(frames.size, "pixel"))


def features_of(frames, flow):
    """x, y, t, the three gradients, u and v of all but the first and last frames."""
    along_t, along_y, along_x = np.gradient(255 * frames.astype(np.float64))
    t, y, x = np.indices(frames.shape)
    u, v = np.moveaxis(np.roll(flow, -1, axis=0), -1, 0)
    return np.stack([x, y, t, along_x, along_y, along_t, u, v], -1)[1:-1]


@row("covariance", "cuboid covariance, 13 x 13 x 11", floor=3)
def covariance(bench: Bench) -> Contest:
    """The peer is handed each cuboid's features, whereas libnlds starts from frames and flow."""
    length = 2 * TEMPORAL_REACH + 3
    frames, flow = (part[:length] for part in bench.clips(1)[0])
    frames = grey_values(frames)
    _, height, width = frames.shape
    count, reach = 100, SPATIAL_REACH
    points = bench.random.integers(reach, [width - reach, height - reach], (count, 2), np.uintp)
    features = features_of(frames, flow)
    cuts = [features[:, y - reach:y + reach + 1, x - reach:x + reach + 1]
            for x, y in points.tolist()]
    tables = np.ascontiguousarray([cut.reshape(-1, 8).T for cut in cuts])
    stages = bench.stages()
    describer = stages.stage_describer_create(width, height, frames, flow, length)
    out, theirs = np.empty((2, count, 8, 8))
    centred = np.empty_like(tables)
    samples = tables.shape[2]
    averager = np.full(samples, 1 / samples)

    def ours(context):
        stages.stage_describe(describer, context, points, count, out)
        return out

    def products(batch):
        for start in range(0, count, batch):
            part = tables[start:start + batch]
            rows = np.subtract(part, (part @ averager)[..., None], out=centred[:batch])
            np.matmul(rows, rows.swapaxes(1, 2), out=theirs[start:start + batch])
        return theirs / (samples - 1)

    peers = {"NumPy centred product": lambda: products(count),
             "NumPy centred product, in fours": lambda: products(4)}
    return Contest(ours, peers, per=(count, "cuboid"))


def cuboid_covariances(bench: Bench, clip_count):
    lib = bench.lib
    cuboids = lib.cuboids_create(None)
    found = []
    for frames, flow in bench.clips(clip_count):
        for frame, field in zip(frames, flow):
            lib.cuboids_add_frame(cuboids, None, frame, field, None)
        lib.cuboids_finish(cuboids, None)
        found.append(np.empty((lib.cuboids_get_point_count(cuboids), 8, 8)))
        lib.cuboids_get_covariances(cuboids, found[-1], found[-1].size)
        lib.cuboids_reset(cuboids)
    covariances = np.concatenate(found)
    return covariances + 1e-4 * covariances.trace(axis1=1, axis2=2)[:, None, None] / 8 * np.eye(8)


@row("logarithm", "8 x 8 logarithm", floor=7)
def logarithm(bench: Bench) -> Contest:
    from pyriemann.geometry.base import logm

    lib = bench.lib
    covariances = cuboid_covariances(bench, 20)
    count = len(covariances)
    logcov = lib.logcov_create(8)
    out = np.empty((count, 36))
    rows, columns = np.triu_indices(8)
    weights = np.where(rows == columns, 1, np.sqrt(2))

    def ours(context):
        lib.logcov_from_covariances(logcov, context, covariances, count, out, out.size)
        return out

    def batched_eigh():
        values, vectors = np.linalg.eigh(covariances)
        logarithms = (vectors * np.log(values)[:, None, :]) @ vectors.swapaxes(1, 2)
        return logarithms[:, rows, columns] * weights

    peers = {"NumPy batched eigh": batched_eigh,
             "pyRiemann": lambda: logm(covariances)[:, rows, columns] * weights}
    return Contest(ours, peers, tolerance=1e-10, per=(count, "matrix"))
