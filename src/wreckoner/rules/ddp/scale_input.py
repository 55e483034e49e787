"""P22: extract the damage scale suffix of an amount, before the input is parsed into a struct."""

from collections.abc import Iterator, Mapping
from typing import Any

from wreckoner.dice import parse_scale, split_scale
from wreckoner.errors import Message
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import FieldError, FieldPath


def normalize_scale_field(values: dict[str, Any]) -> None:
    """Replace other spellings in `values["scale"]`, such as S.D.C. or M.D., with "dap" or "ddp"."""
    scale = values.get("scale")
    if isinstance(scale, list | tuple):
        values["scale"] = [parse_scale(str(item)) or item for item in scale]
    elif isinstance(scale, str):
        values["scale"] = parse_scale(scale) or scale


def extract_scale(
    values: dict[str, Any], key: str, scale_owner: dict[str, Any], field_path: FieldPath
) -> Iterator[FieldError]:
    """Move the scale suffix of `values[key]` to `scale_owner["scale"]`; yield an error on a conflict."""
    text = values.get(key)
    if not isinstance(text, str):
        return
    values[key], scale = split_scale(text)
    if scale and (expected := str(scale_owner.setdefault("scale", scale)).upper()) != scale.upper():
        template = "{text:quote} is in {scale}, but its scale is {expected:quote}. Make the two agree."
        yield FieldError(
            field_path,
            Message("conflicting_scales", template, text=text, scale=scale.upper(), expected=expected),
        )


def extract_damage_scale(values: dict[str, Any]) -> Iterator[FieldError]:
    """Move the scale written in `values["damage"]` to `values["scale"]`."""
    normalize_scale_field(values)
    return extract_scale(values, "damage", values, ("damage",))


def extract_section_scales(values: dict[str, Any]) -> Iterator[FieldError]:
    """Move the scale written in each section's `points` to the sheet's `scale`."""
    normalize_scale_field(values)
    if not isinstance(values.get("sections"), list | tuple):
        return
    sections = values["sections"] = list(values["sections"])
    for index, section in enumerate(sections):
        if isinstance(section, Mapping):
            fields = sections[index] = dict(section)
            for key in [key for key in fields if normalize_key(str(key)) == "points"]:
                yield from extract_scale(fields, key, values, ("sections", index, "points"))
