"""libnlds for NumPy: estimators for sequences and video, functions on arrays, and in load() every
call of the C interface. The manual is docs/python.md."""
from ._arrays import set_threads
from ._classifiers import SequenceClassifier, VideoClassifier
from ._covariances import (affine_distances, affine_mean, covariances, from_descriptors,
                           to_descriptors)
from ._cuboids import Cuboids, cuboids
from ._emd import (PointSet, emd_distances, nearest_point_sets, nearest_signatures,
                   point_set_distances)
from ._errors import Error
from ._footage import Video, frames_and_flow
from ._library import Handle, Library, load
from ._locations import built_declarations as _built_declarations
from ._segmenters import SequenceSegmenter, VideoSegmenter
from ._sklearn import NotFittedError
from ._spans import ActorSpan, Span
from ._systems import (System, hoof, identify, kernel_distances, kernel_values, nearest_systems,
                       system_distances)
from ._unlabelled import (SequenceEmbedder, SequenceNoveltyDetector, VideoEmbedder,
                          VideoNoveltyDetector)
from ._vocabularies import Codebook, FisherEncoder, Mixture

__version__: str = _built_declarations().constants["VERSION_STRING"]

__all__ = [
    "SequenceClassifier", "VideoClassifier", "Video", "Span", "ActorSpan",
    "SequenceSegmenter", "VideoSegmenter",
    "SequenceEmbedder", "VideoEmbedder", "SequenceNoveltyDetector", "VideoNoveltyDetector",
    "NotFittedError", "Error", "set_threads",
    "covariances", "to_descriptors", "from_descriptors", "affine_distances", "affine_mean",
    "frames_and_flow", "cuboids", "Cuboids", "hoof", "kernel_values", "kernel_distances",
    "System", "identify", "system_distances", "nearest_systems",
    "Codebook", "Mixture", "FisherEncoder",
    "emd_distances", "nearest_signatures", "PointSet", "point_set_distances", "nearest_point_sets",
    "load", "Library", "Handle",
]
