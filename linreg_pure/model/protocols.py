"""What `pickle` and scikit-learn ask of a model. A board needs none of it."""

from __future__ import annotations

from .analyses import Analyses
from .stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Model = TypeVar("Model", bound="Protocols")


class Protocols(Analyses, Stream):
    """A base of `LinearRegression`. Only scikit-learn calls the methods that import it."""

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the saved format in place of internal classes, which are free to change."""
        from .saving import to_document

        state = self._state and to_document(self._state)
        own = {key: value for key, value in vars(self).items() if key not in ("_fit", "_waiting")}
        return dict(own, _state=state)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        from .saving import from_document
        from .version1 import ADDED_OPTIONS

        self.__dict__.update(ADDED_OPTIONS)  # an older pickle lacks the newer options
        self.__dict__.update({name: saved[name] for name in saved if name != "_state"})
        self._state = saved["_state"] and from_document(saved["_state"])

    def __sklearn_is_fitted__(self) -> bool:
        return self._state is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn that weights must be either routed here or refused, never dropped."""
        from sklearn.utils.metadata_routing import MetadataRequest

        if hasattr(self, "_metadata_request"):  # the name under which `clone` copies it
            return self._metadata_request
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.partial_fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self: Model, **requests: Any) -> Model:
        """Ask scikit-learn's routing to pass `sample_weight` to `fit`, or not to."""
        return self._request("fit", requests)

    def set_score_request(self: Model, **requests: Any) -> Model:
        """Ask the same for `score`."""
        return self._request("score", requests)

    def _request(self: Model, method: str, requests: dict[str, Any]) -> Model:
        self._metadata_request: Any = self.get_metadata_routing()
        for name, alias in requests.items():
            getattr(self._metadata_request, method).add_request(param=name, alias=alias)
        return self
