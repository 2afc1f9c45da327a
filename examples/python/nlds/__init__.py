"""libnlds for NumPy: estimators for sequences and video, functions on arrays, and in load() every
call of the C interface. The manual is docs/python.md."""
from ._arrays import set_threads
from ._classifiers import ActorSpan, SequenceClassifier, Span, VideoClassifier
from ._covariances import (affine_distances, affine_mean, covariances, from_descriptors,
                           to_descriptors)
from ._emd import (PointSet, emd_distances, nearest_point_sets, nearest_signatures,
                   point_set_distances)
from ._errors import Error
from ._library import Handle, Library, load
from ._locations import built_declarations as _built_declarations
from ._sklearn import NotFittedError
from ._systems import (System, hoof, identify, kernel_distances, kernel_values, nearest_systems,
                       system_distances)
from ._vocabularies import Codebook, FisherEncoder, Mixture

__version__: str = _built_declarations().constants["VERSION_STRING"]

__all__ = [
    "SequenceClassifier", "VideoClassifier", "Span", "ActorSpan",
    "NotFittedError", "Error", "set_threads",
    "covariances", "to_descriptors", "from_descriptors", "affine_distances", "affine_mean",
    "hoof", "kernel_values", "kernel_distances",
    "System", "identify", "system_distances", "nearest_systems",
    "Codebook", "Mixture", "FisherEncoder",
    "emd_distances", "nearest_signatures", "PointSet", "point_set_distances", "nearest_point_sets",
    "load", "Library", "Handle",
]
