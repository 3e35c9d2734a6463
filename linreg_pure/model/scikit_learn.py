"""The objects that scikit-learn asks an estimator for. Only its own calls make these import it."""

from __future__ import annotations

# The attribute under which `clone` copies an estimator's requests.
REQUEST = "_metadata_request"


def regressor_tags() -> object:
    """Return the tags of a regressor that needs a y."""
    from sklearn.utils import RegressorTags, Tags, TargetTags  # which came with version 1.6

    return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


def metadata_request(model: object) -> object:
    """Return the model's requests. Until it has any, passing `sample_weight` to it is an error."""
    if hasattr(model, REQUEST):
        return getattr(model, REQUEST)
    from sklearn.utils.metadata_routing import MetadataRequest

    request = MetadataRequest(owner=type(model).__name__)
    for method in (request.fit, request.partial_fit, request.score):
        method.add_request(param="sample_weight", alias=None)
    return request


def add_requests(model: object, method: str, requests: dict[str, object]) -> None:
    """Record which arguments are to be routed to one of the model's methods."""
    request = metadata_request(model)
    for name, alias in requests.items():
        getattr(request, method).add_request(param=name, alias=alias)
    setattr(model, REQUEST, request)
