"""scikit-learn's base classes where it is installed, and otherwise the little that we need of them.

The estimators need no scikit-learn. But it knows its errors by their class, and its base class
routes metadata such as groups.
"""
import importlib.util
import inspect
from typing import TYPE_CHECKING, Any, TypeVar

Self = TypeVar("Self", bound="BaseEstimator")

__all__ = ["BaseEstimator", "ClassifierMixin", "DataConversionWarning", "NotFittedError",
           "OutlierMixin", "TransformerMixin"]

if not TYPE_CHECKING and importlib.util.find_spec("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin, TransformerMixin
    from sklearn.exceptions import DataConversionWarning, NotFittedError
else:
    class BaseEstimator:
        def get_params(self, deep: bool = True) -> dict[str, Any]:
            return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

        def set_params(self: Self, **parameters: Any) -> Self:
            for name in parameters.keys() - self.get_params().keys():
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
            vars(self).update(parameters)
            return self

        def __repr__(self) -> str:
            settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
            return f"{type(self).__name__}({settings})"

        def __sklearn_tags__(self) -> Any:
            raise NotImplementedError("only scikit-learn asks for tags")

    class ClassifierMixin:
        pass

    class OutlierMixin:
        def fit_predict(self: Any, X: Any, y: Any = None, **metadata: Any) -> Any:
            return self.fit(X, **metadata).predict(X)

    class TransformerMixin:
        def fit_transform(self: Any, X: Any, y: Any = None, **metadata: Any) -> Any:
            return self.fit(X, y, **metadata).transform(X)

    class DataConversionWarning(UserWarning):
        """Data was read in another shape than it came in."""

    class NotFittedError(ValueError, AttributeError):
        """An estimator was asked before fit()."""
