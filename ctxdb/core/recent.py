"""Keeping a function's latest answers for as long as the build lasts."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ctxdb.db.store import Store

Function = TypeVar("Function", bound=Callable[..., Any])


def recent(size: int = 1) -> Callable[[Function], Function]:
    """For a function of a store and hashable arguments. Callers must not change what it returns."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def remembered(store: Store, /, *arguments: Any) -> Any:
            if function not in store.cache:
                store.cache[function] = functools.lru_cache(size)(functools.partial(function, store))
            return store.cache[function](*arguments)

        return cast(Function, remembered)

    return decorate
