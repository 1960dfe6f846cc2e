"""Figures are built once for each version of the data."""

import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

from cachelib.serializers import JSONSerializer
from flask import Flask
from flask_caching import Cache
from redis import RedisError

from isgen.settings import Settings

Value = TypeVar("Value")


class FigureCache:
    """Holds JSON, never pickles, so that whoever can write to the cache cannot run code here."""

    def __init__(self, server: Flask, settings: Settings) -> None:
        config: dict[str, Any] = {"CACHE_SERIALIZER": JSONSerializer, "CACHE_DEFAULT_TIMEOUT": 3600}
        if settings.redis_url:
            config |= {
                "CACHE_TYPE": "RedisCache",
                "CACHE_REDIS_URL": settings.redis_url,
                "CACHE_KEY_PREFIX": "isgen:figure:",
                "CACHE_OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1},
            }
        else:
            config |= {
                "CACHE_TYPE": "FileSystemCache",
                "CACHE_DIR": settings.folder("cache"),
                "CACHE_THRESHOLD": 200,
            }
        self._cache = Cache(server, config=config)
        self._release = version("isgen")
        if not settings.redis_url:
            self._cache.clear()  # The folder's file count was pickled before the serializer was set.

    def get(self, key: tuple[str | int, ...], build: Callable[[], Value]) -> Value:
        name = ":".join(map(str, (self._release, *key)))
        try:
            value: Value | None = self._cache.get(name)
            if value is None:
                value = build()
                self._cache.set(name, value)
        except RedisError as error:
            logging.getLogger(__name__).warning("Drawing without the cache: %s", error)
            return build()
        return value
