"""Shared pydantic types, and the one way in which a ``ValidationError`` becomes an ``InputError``.

A refusal is worded from the field: its ``title`` names it, and its type and ``ge`` and ``le`` say what it
must be, unless its ``description`` does. A validator that raises ``InputError`` keeps its own message.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field
from functools import lru_cache, wraps
from numbers import Integral, Real
from typing import Annotated, Any, TypeVar, cast, dataclass_transform, overload

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails

from isgen.errors import InputError

Value = TypeVar("Value")

_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "a set of names and values",
}
_BOUNDS = {
    "of at least": ("ge", "minimum"),
    "above": ("gt", "exclusiveMinimum"),
    "of at most": ("le", "maximum"),
    "below": ("lt", "exclusiveMaximum"),
}
_MOST_SHOWN = 60


def _as_int(value: Any) -> Any:
    return int(value) if _is_real(value) and abs(value) < float("inf") and value == int(value) else value


def _as_float(value: Any) -> Any:
    if not _is_real(value):
        raise ValueError("not a number")  # A strict float would take whatever has __float__.
    return int(value) if isinstance(value, Integral) else float(value)


def _as_bool(value: Any) -> Any:
    return bool(value) if value in (True, False) else value


def _is_real(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


Whole = Annotated[int, Field(strict=True), BeforeValidator(_as_int)]
"""Takes 5, 5.0 and numpy's numbers, but neither a bool nor text."""
Finite = Annotated[float, Field(strict=True, allow_inf_nan=False), BeforeValidator(_as_float)]
"""Takes Python's and numpy's numbers, but neither a bool, text, NaN nor infinity."""
Flag = Annotated[bool, Field(strict=True), BeforeValidator(_as_bool)]
"""Takes Python's and numpy's bools, 0 and 1."""


@contextmanager
def plain_errors(kind: Any) -> Iterator[None]:
    """Raise a failed validation of ``kind``, a model or any other type, as one ``InputError``."""
    try:
        yield
    except ValidationError as error:
        raise input_error(error, kind) from None


@overload
def parsed(kind: type[Value], given: object) -> Value: ...
@overload
def parsed(kind: Any, given: object) -> Any: ...
def parsed(kind: Any, given: object) -> Any:
    """``given`` as a model, a validated dataclass or an annotated type, or else an ``InputError``."""
    with plain_errors(kind):
        return _adapter(kind).validate_python(given)


@lru_cache(256)
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@dataclass_transform(frozen_default=True, field_specifiers=(field, Field))
def validated(*, kw_only: bool = False) -> Callable[[type[Value]], type[Value]]:
    """Make a class a frozen pydantic dataclass whose constructor raises ``InputError``."""

    def decorate(plain: type[Value]) -> type[Value]:
        cls: Any = dataclass(plain, frozen=True, kw_only=kw_only, config=ConfigDict(extra="forbid"))
        validate = cls.__init__

        @wraps(validate)
        def initialise(self: Value, /, *args: Any, **kwargs: Any) -> None:
            try:
                validate(self, *args, **kwargs)
            except ValidationError as error:
                inspect.signature(cls).bind(*args, **kwargs)  # A wrong call is a TypeError, as anywhere.
                raise input_error(error, cls) from None

        cls.__init__ = initialise
        return cast(type[Value], cls)

    return decorate


def input_error(error: ValidationError, kind: Any) -> InputError:
    """The first fault in a validation of ``kind``, as a sentence for the user."""
    fault = error.errors()[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return cause
    schema = _adapter(kind).json_schema(schema_generator=_PlainSchema)
    return InputError(_sentence(fault, schema))


def shown(value: object) -> str:
    """A value as a user would write it, cut short if it is long."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None:
        return "empty"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return _KINDS["object"] if value else "empty"
    if isinstance(value, list | tuple):
        text = f"the list {', '.join(map(shown, value))}" if value else "an empty list"
    else:
        text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…"


class _PlainSchema(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # A made-up title would hide that of an optional field's type.

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        return {}


def _sentence(fault: ErrorDetails, schema: JsonSchemaValue) -> str:
    place = fault["loc"]
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        known = _field_at(place[:-1], schema).get("properties", ())
        return f"There is no setting {place[-1]!r}. Choose from {', '.join(f'`{name}`' for name in known)}."
    if fault["type"] == "missing" and isinstance(fault["input"], list | tuple):
        place = place[:-1]  # The list is too short.
    elif fault["type"] == "missing":
        return f"{_field_at(place, schema)['title']} must be given."
    wrong = _field_at(place, schema)
    return f"{wrong['title']} must be {_allowed(wrong)}, not {shown(fault['input'])}."


def _field_at(place: Sequence[int | str], schema: JsonSchemaValue) -> JsonSchemaValue:
    """The schema of the value at that place, with the nearest title."""
    definitions = schema.get("$defs", {})

    def opened(node: JsonSchemaValue) -> JsonSchemaValue:
        if "$ref" in node:
            return _unnamed(definitions[node["$ref"].rpartition("/")[2]]) | node
        return opened(node["anyOf"][0]) | node if "anyOf" in node else node

    node = opened(schema)
    node = (
        {"title": "The settings"} | _unnamed(node) if "properties" in node else {"title": "The value"} | node
    )
    for step in place:
        title = node["title"]
        if fields := node.get("properties"):
            name = list(fields)[step] if isinstance(step, int) else step
            title, inner = name.replace("_", " ").capitalize(), fields.get(name)
        elif isinstance(step, int) and "prefixItems" in node:
            inner = node["prefixItems"][step]
        else:
            title = title if title.startswith("Each ") else f"Each of {title[0].lower()}{title[1:]}"
            inner = node.get("items") or node.get("additionalProperties")
        if not isinstance(inner, dict):
            break
        node = {"title": title} | opened(inner)
    return node


def _unnamed(schema: JsonSchemaValue) -> JsonSchemaValue:
    """A class's schema without its name and docstring, which are not written for a message."""
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def _allowed(node: JsonSchemaValue) -> str:
    if node.get("description"):
        return str(node["description"])
    if choices := node.get("enum") or ("const" in node and [node["const"]]):
        *others, last = map(shown, choices)
        return f"{', '.join(others)} or {last}" if others else last
    kind = _KINDS.get(node.get("type", ""), "something else")
    # Pydantic names a bound in its own way where it follows a validator, and else as JSON Schema does.
    limits = {words: node[key] for words, keys in _BOUNDS.items() for key in keys if key in node}
    if limits.keys() == {"of at least", "of at most"}:
        return "{} from {:,} to {:,}".format(kind, *limits.values())
    return f"{kind} {' and '.join(f'{words} {limit:,}' for words, limit in limits.items())}".strip()
