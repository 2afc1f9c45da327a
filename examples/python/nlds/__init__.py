"""libnlds for NumPy: classifiers of sequences and video, functions on arrays, and in load() every
call of the C interface. The manual is docs/python.md."""
from ._arrays import set_threads
from ._classifiers import ActorSpan, NotFittedError, SequenceClassifier, Span, VideoClassifier
from ._covariances import (affine_distances, affine_mean, covariances, from_descriptors,
                           to_descriptors)
from ._emd import (PointSet, emd_distances, nearest_point_sets, nearest_signatures,
                   point_set_distances)
from ._headers import NUMBERS, base_type, public_headers
from ._library import Error, Function, Handle, Library, load
from ._systems import (System, hoof, identify, kernel_distances, kernel_values, nearest_systems,
                       system_distances)
from ._views import Flow, Image
from ._vocabularies import Codebook, FisherEncoder, Mixture

__all__ = [
    "SequenceClassifier", "VideoClassifier", "Span", "ActorSpan", "NotFittedError", "Error",
    "set_threads",
    "covariances", "to_descriptors", "from_descriptors", "affine_distances", "affine_mean",
    "hoof", "kernel_values", "kernel_distances",
    "System", "identify", "system_distances", "nearest_systems",
    "Codebook", "Mixture", "FisherEncoder",
    "emd_distances", "nearest_signatures", "PointSet", "point_set_distances", "nearest_point_sets",
    "load", "Library", "Function", "Handle", "Flow", "Image", "NUMBERS", "base_type",
    "public_headers",
]
