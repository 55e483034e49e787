"""User-facing errors. Each has a stable code and parameters, which a front end formats for its own user."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from string import Formatter
from typing import Any

MAX_QUOTED_LENGTH = 60
MAX_LISTED_NAME_COUNT = 12
MAX_SHOWN_ERROR_COUNT = 50


def quote_input(value: object) -> str:
    """Return a user's `value` in quotes, printable and cut to `MAX_QUOTED_LENGTH` characters."""
    text = "".join(c if c.isprintable() else "?" for c in str(value)[: MAX_QUOTED_LENGTH + 1])
    return f"'{text[:MAX_QUOTED_LENGTH]}…'" if len(text) > MAX_QUOTED_LENGTH else f"'{text}'"


def format_name_list(names: Iterable[str]) -> str:
    """Join the first `MAX_LISTED_NAME_COUNT` of `names`, and count the rest."""
    iterator = iter(names)
    text = ", ".join(islice(iterator, MAX_LISTED_NAME_COUNT))
    omitted_count = sum(1 for _ in iterator)
    return f"{text} and {omitted_count} more" if omitted_count else text


class Message:
    """An unformatted error message. `template` uses `str.format` syntax, with these additions:

    - `{name:quote}` quotes a user's text, `{names:list}` joins names, and `{errors:lines}` indents messages.
    - `{force:field}` and `{new:command}` name a command's field or a command, in the front end's spelling.
      The name is taken literally unless it is one of `parameters`.
    - A parameter that is itself a `Message` or a `Refusal` is formatted by the same formatter.
    """

    __slots__ = ("code", "parameters", "template")

    def __init__(self, code: str, template: str, /, **parameters: Any) -> None:
        self.code = code
        self.template = template
        self.parameters = parameters

    def __str__(self) -> str:
        return LIBRARY_FORMATTER.format_message(self)

    def __repr__(self) -> str:
        return f"Message({self.code!r}, {str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.parameters) == (other.code, other.parameters)

    def __hash__(self) -> int:
        return hash(self.code)


class Refusal(Exception):
    """Input that Wreckoner does not act on. Its message names the cause and the remedy."""

    def __init__(self, code: str, template: str, /, **parameters: Any) -> None:
        super().__init__()
        self.message = Message(code, template, **parameters)

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def parameters(self) -> dict[str, Any]:
        return self.message.parameters

    @property
    def errors(self) -> list[Message]:
        """Each separate error that this refusal reports."""
        return [self.message]

    def __str__(self) -> str:
        return str(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without calling `__init__`, whose signature differs among subclasses."""
        return Exception.__new__, (type(self),), self.__dict__


class ValidationError(Refusal):
    """Every error in one input, so that the user can correct them in one pass."""

    def __init__(self, errors: Sequence[Message]) -> None:
        self._errors = list(errors)
        if len(errors) == 1:
            super().__init__("invalid_input", "{error}", error=errors[0])
            return
        shown_errors = self._errors[:MAX_SHOWN_ERROR_COUNT]
        if omitted_count := len(errors) - len(shown_errors):
            shown_errors.append(Message("more_errors", "and {count} more", count=omitted_count))
        super().__init__(
            "invalid_input", "{count} errors:{errors:lines}", count=len(errors), errors=shown_errors
        )

    @property
    def errors(self) -> list[Message]:
        return self._errors


class VersionConflictError(Refusal):
    """A command's `based_on` version is not the encounter's current version."""


class MessageFormatter:
    """Formats messages for users of the library and the API. Each other front end has a subclass."""

    templates_by_code: Mapping[str, str] = {}  # replaces the templates that do not suit this front end

    def format_field_name(self, name: str) -> str:
        return f"`{name}`"

    def format_command_name(self, name: str) -> str:
        return f"`{name}`"

    def format_message(self, source: Message | Refusal | str) -> str:
        if isinstance(source, str):
            return source
        message = source.message if isinstance(source, Refusal) else source
        template = self.templates_by_code.get(message.code, message.template)
        return "".join(
            text + ("" if name is None else self._format_parameter(name, spec or "", message.parameters))
            for text, name, spec, _ in Formatter().parse(template)
        )

    def _format_parameter(self, name: str, spec: str, parameters: Mapping[str, Any]) -> str:
        if spec == "field":
            return self.format_field_name(parameters.get(name, name))
        if spec == "command":
            return self.format_command_name(parameters.get(name, name))
        value = parameters[name]
        if spec == "quote":
            return quote_input(value)
        if spec == "list":
            return format_name_list(value)
        if spec == "lines":
            return "".join(f"\n  {self.format_message(item)}" for item in value)
        return self.format_message(value) if isinstance(value, Message | Refusal) else format(value, spec)


LIBRARY_FORMATTER = MessageFormatter()
