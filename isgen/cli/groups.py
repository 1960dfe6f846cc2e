"""Options that several commands share, declared once as the fields of a dataclass."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, get_type_hints


def with_option_group(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of the command's first parameter as options, in place of that parameter."""
    first, *own = inspect.signature(command, eval_str=True).parameters.values()
    kinds = get_type_hints(first.annotation, include_extras=True)
    shared = {
        name: parameter.replace(annotation=kinds[name])
        for name, parameter in inspect.signature(first.annotation).parameters.items()
    }

    @wraps(command)
    def run(**values: Any) -> None:
        options = first.annotation(**{name: values.pop(name) for name in shared})
        command(options, **values)

    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
