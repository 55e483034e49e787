"""Parses YAML and JSON into dicts and lists that record line numbers.

Every scalar is kept as a string, so the type of its field decides how `no`, `010` or `1:30` is parsed.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

import msgspec
import yaml

from wreckoner.errors import Message, Refusal, ValidationError, quote_input
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.text_input import locate_error, locate_line_error
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import FieldError, FieldPath

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NESTING_ERROR = Message(
    "nesting_too_deep",
    "this is nested over {max_nesting_depth} deep. Flatten it.",
    max_nesting_depth=text_input.MAX_NESTING_DEPTH,
)
_VALUE_COUNT_ERROR = Message(
    "too_many_values",
    "the file has over {max_value_count:,} values. Split it.",
    max_value_count=text_input.MAX_VALUE_COUNT,
)
_PLAIN_TAGS = {None, "!", *(f"tag:yaml.org,2002:{t}" for t in ("str", "int", "float", "bool", "map", "seq"))}


class LocatedDict(dict[str, Any]):
    """A mapping, with the line of each key."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


class LocatedList(list[Any]):
    """A list, with the line of each item."""

    def __init__(self) -> None:
        self.lines: list[int] = []


class Document(NamedTuple):
    """A parsed value with its source location: a whole document or a nested node."""

    name: str
    data: Any
    line: int

    def get_node(self, *path: str | int) -> Document:
        """Return the value at `path`, or None with the line of its nearest ancestor."""
        data, line = self.data, self.line
        for step in path:
            if isinstance(data, LocatedList) and isinstance(step, int) and step < len(data):
                data, line = data[step], data.lines[step]
            elif isinstance(data, LocatedDict) and (key := find_key(data, str(step))) is not None:
                data, line = data[key], data.lines[key]
            else:
                return Document(self.name, None, line)
        return Document(self.name, data, line)

    def list_items(self) -> list[Document]:
        """Return a list's items, or any other value as the only item."""
        if isinstance(self.data, LocatedList):
            return [self.get_node(index) for index in range(len(self.data))]
        return [] if self.data is None else [self]

    def format_location(self, path: FieldPath = ()) -> str:
        return f"{self.name}, line {self.get_node(*path).line}"

    def locate_error(self, error: FieldError) -> Message:
        return locate_line_error(self.name, self.get_node(*error.field_path).line, error.to_message())


def find_key(data: dict[str, Any], requested_key: str) -> str | None:
    """Return the key of `data` that equals `requested_key` after `normalize_key`, or None."""
    if requested_key in data:
        return requested_key
    return next((key for key in data if normalize_key(key) == normalize_key(requested_key)), None)


def read_documents(name: str, data: bytes, notes: list[str]) -> list[Document]:
    """Return the non-empty documents in `data`, and append warnings to `notes`."""
    return parse_documents(name, text_input.read_text(name, data, notes), notes)


def estimate_entry_count(text: str) -> int:
    """Return the number of documents, or of items in the outermost list, without parsing YAML."""
    if (document_count := max(text.count("\n---"), text.count("\n{"))) > 1:
        return document_count
    if text.lstrip().startswith(("{", "[")):
        try:
            data = msgspec.json.decode(text)
        except msgspec.DecodeError, RecursionError:
            return 0
        lists = data.values() if isinstance(data, dict) else [data]
        return sum(len(value) for value in lists if isinstance(value, list))
    first_item = re.search(r"(?m)^ *- ", text)
    return text.count(f"\n{first_item[0]}") + (first_item.start() == 0) if first_item else 0


def parse_documents(name: str, text: str, notes: list[str]) -> list[Document]:
    # Separators are counted first, so that a file far past the limit is refused without parsing it.
    key_count = text.count(": ") + text.count(":\n") + text.count('":') - text.count('": ')
    if key_count + max(key_count, text.count(",") + text.count("- ")) > text_input.MAX_VALUE_COUNT:
        raise ValidationError([locate_error(name, _VALUE_COUNT_ERROR)])
    text = _normalize_text(text)
    builder = _DocumentBuilder(name, text, notes)
    try:
        documents = builder.build_documents()
    except yaml.MarkedYAMLError as error:
        raise ValidationError([_describe_syntax_error(name, error)]) from None
    except yaml.reader.ReaderError as error:
        code = int(error.character)
        line = text.count("\n", 0, max(0, text.find(chr(max(0, code))))) + 1
        raise Refusal(
            "control_character",
            "{name}, line {line}: a control character (U+{code:04X}). Remove it.",
            name=name,
            line=line,
            code=code,
        ) from None
    if builder.errors:
        raise ValidationError(builder.errors)
    return documents


def _normalize_text(text: str) -> str:
    """Rewrite JSON, pasted text and tab indentation that YAML would reject or misread."""

    def decode_surrogate_pair(escape: re.Match[str]) -> str:
        pair = escape[1] and bytes.fromhex(escape[1] + escape[2]).decode("utf-16-be")
        return pair or escape[0]

    text = re.sub(r"(?i)\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", decode_surrogate_pair, text)
    text = re.sub("[\xa0\u2007\u202f\x85\u2028\u2029]", " ", text)
    if text.lstrip().startswith(("{", "[", "//")):
        text = re.sub(r"(?m)^([ \t]*)//", r"\1#", text)
    lines = [line for line in text.split("\n") if line.strip()] if text.startswith("{") else []
    if len(lines) > 1 and all(line[0] == "{" and line.rstrip()[-1] == "}" for line in lines):
        return re.sub("(?m)^{", "--- {", text)  # one JSON object a line, as in Foundry's .db files
    if re.search("(?m)^ ", text):
        return text
    return re.sub("(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)


def _describe_syntax_error(name: str, error: yaml.MarkedYAMLError) -> Message:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting" in str(error.problem):
        return locate_line_error(name, line, _NESTING_ERROR)
    start_line = error.context_mark.line + 1 if error.context_mark else line
    start = f", in what begins on line {start_line}" if start_line != line else ""
    return Message(
        "invalid_syntax",
        "{name}, line {line}: not valid YAML or JSON ({problem}{start}). Indent with spaces, "
        "close each bracket and quote, and put quotes around text that holds a colon.",
        name=name,
        line=line,
        problem=error.problem,
        start=start,
    )


class _Anchor(NamedTuple):
    value: Any
    size: int
    height: int


class _DocumentBuilder:
    """Builds documents from parser events, so that parsing stops as soon as a limit is exceeded."""

    def __init__(self, name: str, text: str, notes: list[str]) -> None:
        self.name, self.notes = name, notes
        self.lines = text.split("\n") if " #" in text else []
        self.events: Iterator[Any] = yaml.parse(text, _LOADER)
        self.anchors: dict[str, _Anchor] = {}
        self.errors: list[Message] = []
        self.value_count = self.aliased_count = self.max_depth = 0

    def build_documents(self) -> list[Document]:
        nodes = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        documents = [Document(self.name, self.build_node(event, 0), _get_line(event)) for event in nodes]
        return [document for document in documents if document.data is not None]

    def locate_message(self, event: Any, message: Message) -> Message:
        return locate_line_error(self.name, _get_line(event), message)

    def raise_error(self, event: Any, message: Message) -> NoReturn:
        raise ValidationError([self.locate_message(event, message)])

    def build_node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.build_alias(event, depth)
        if event.tag not in _PLAIN_TAGS:
            message = Message(
                "unsupported_tag", "the tag {tag:quote} is not read. Put the text in quotes.", tag=event.tag
            )
            self.raise_error(event, message)
        initial_count, outer_max_depth, self.max_depth = self.value_count, self.max_depth, depth
        self.count_values(event, 1, depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            # Long text counts as several values, which bounds the cost of its aliases.
            self.value_count += len(event.value) // 50
            value = self.build_scalar(event)
        else:
            value = (
                self.build_dict(depth)
                if isinstance(event, yaml.MappingStartEvent)
                else self.build_list(depth)
            )
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(
                value, self.value_count - initial_count, self.max_depth - depth
            )
        self.max_depth = max(self.max_depth, outer_max_depth)
        return value

    def count_values(self, event: Any, value_count: int, depth: int) -> None:
        self.value_count += value_count
        if depth > text_input.MAX_NESTING_DEPTH:
            self.raise_error(event, _NESTING_ERROR)
        if self.value_count > text_input.MAX_VALUE_COUNT:
            self.raise_error(event, _VALUE_COUNT_ERROR)

    def build_alias(self, event: Any, depth: int) -> Any:
        anchor = self.anchors.get(event.anchor)
        if anchor is None:
            message = Message(
                "undefined_alias",
                "the alias *{anchor} has no finished &{anchor} above it. Define it first.",
                anchor=event.anchor,
            )
            self.raise_error(event, message)
        self.aliased_count += anchor.size
        if self.aliased_count > text_input.MAX_ALIASED_VALUE_COUNT:
            message = Message(
                "too_many_aliased_values",
                "aliases copy over {max_aliased_value_count:,} values. Use fewer.",
                max_aliased_value_count=text_input.MAX_ALIASED_VALUE_COUNT,
            )
            self.raise_error(event, message)
        self.max_depth = max(self.max_depth, depth + anchor.height)
        self.count_values(event, anchor.size, depth + anchor.height)
        return anchor.value

    def build_scalar(self, event: Any) -> Any:
        if event.style:
            return event.value
        end = event.end_mark
        trailing_text = (
            self.lines[end.line][end.column : end.column + 12] if end.line < len(self.lines) else ""
        )
        if comment := re.match(r" (#[0-9]\S*)", trailing_text):
            self.notes.append(
                f"{self.name}, line {_get_line(event)}: {quote_input(comment[1])} was read as a comment. "
                "If it is part of the text, put quotes around it."
            )
        return None if event.value in ("", "~", "null") else event.value

    def build_list(self, depth: int) -> LocatedList:
        items = LocatedList()
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            if (value := self.build_node(event, depth + 1)) is not None:
                items.append(value)
                items.lines.append(_get_line(event))
        return items

    def build_dict(self, depth: int) -> LocatedDict:
        fields = LocatedDict()
        merged: list[Any] = []
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key, value = self.build_node(event, depth + 1), self.build_node(next(self.events), depth + 1)
            if len(fields) >= text_input.MAX_KEY_COUNT:
                message = Message(
                    "too_many_keys",
                    "over {max_key_count:,} fields in one group. Make it a list.",
                    max_key_count=text_input.MAX_KEY_COUNT,
                )
                self.raise_error(event, message)
            if key == "<<":
                merged += (sources := value if isinstance(value, list) else [value])
                if not all(isinstance(source, LocatedDict) for source in sources):
                    message = Message("invalid_merge", "<< takes a group of fields, such as <<: *raider.")
                    self.raise_error(event, message)
            elif not isinstance(key, str):
                message = Message(
                    "invalid_key", "a field's name is missing or is not text. Write 'name: value'."
                )
                self.raise_error(event, message)
            elif key in fields:
                message = Message(
                    "duplicate_key",
                    "{key:quote} is also on line {line}. Keep one, or put a line of --- between two sheets.",
                    key=key,
                    line=fields.lines[key],
                )
                self.errors.append(self.locate_message(event, message))
            else:
                fields[key], fields.lines[key] = value, _get_line(event)
        _merge_keys(fields, merged)
        return fields


def _merge_keys(fields: LocatedDict, sources: list[LocatedDict]) -> None:
    """Copy to `fields` each entry of `sources` whose normalized key is not already present."""
    present_keys = {normalize_key(key) for key in fields} if sources else set()
    for source in sources:
        for key, value in source.items():
            if normalize_key(key) not in present_keys:
                fields[key], fields.lines[key] = value, source.lines[key]
        present_keys.update(map(normalize_key, source))


def _get_line(event: Any) -> int:
    return int(event.start_mark.line) + 1
