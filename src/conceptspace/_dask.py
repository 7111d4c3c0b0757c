"""Where estimators and models hand Dask input over. Nothing more is imported until some arrives."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def is_dask(value: Any) -> bool:
    """Whether the value is a Dask array, DataFrame or Series."""
    return hasattr(type(value), "to_delayed")


def takes_dask(method: Method) -> Method:
    """Let ``fit``, or a method that answers for each row of ``X``, work a partition at a time."""

    @functools.wraps(method)
    def either(self: Any, X: Any, *arguments: Any, **keywords: Any) -> Any:
        if not is_dask(X):
            return method(self, X, *arguments, **keywords)
        from conceptspace.distributed.collections import call

        return call(method, self, X, *arguments, **keywords)

    return cast(Method, either)
