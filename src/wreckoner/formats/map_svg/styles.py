"""The map's colors in each theme. A page overrides any of them with the CSS variable --map-NAME."""

import re
from typing import Final, Literal

Theme = Literal["dark", "light", "print"]
THEMES: Final[tuple[Theme, ...]] = ("dark", "light", "print")

# By name: the color in each of THEMES.
COLORS: Final = {
    "margin": ("#0c1119", "#faf9f5", "#fff"),
    "ground": ("#26323a", "#e6e0c8", "#fff"),
    "high": ("#a89a72", "#b98a4e", "#b39b74"),
    "low": ("#04080e", "#7d9088", "#8fa3ad"),
    "speck": ("#8fa39f", "#7d7550", "#fff"),
    "grid": ("#b9d2e6", "#3f3c2c", "#222"),
    "contour": ("#d9cda6", "#6b4c22", "#54401f"),
    "cliff": ("#ff8577", "#ad2217", "#ad2217"),
    "shadow": ("#000", "#33260f", "#444"),
    "text": ("#c3d0e0", "#3a4250", "#222"),
    "rough": ("#6b5a44", "#c2a67c", "#e2d3b8"),
    "rock": ("#9a8f7e", "#a29580", "#c2b7a5"),
    "undergrowth": ("#1f4d33", "#a5c47f", "#d3e8bd"),
    "light-tree": ("#4d9458", "#74ab58", "#a5d18a"),
    "heavy-tree": ("#256b43", "#3d7f48", "#67a56c"),
    "tree-outline": ("#0b2117", "#23492b", "#23492b"),
    "water": ("#14507e", "#7fbde2", "#bfe0f5"),
    "wave": ("#62b4e6", "#2c77ad", "#2c77ad"),
    "wall": ("#66748a", "#858c99", "#9aa0ab"),
    "wall-edge": ("#c2cee0", "#262c37", "#111"),
    "token": ("#0d131c", "#1a2230", "#1a2230"),
    "turn": ("#ffb53d", "#e88a00", "#e88a00"),
    # A token is dark in every theme, so a side has one color.
    **{
        f"side-{index}": (color, color, color)
        for index, color in enumerate(("#4cc9f5", "#ff6f61", "#b9a2ff", "#9be06a", "#ffc857", "#ff8ad1"))
    },
}
SIDE_COLOR_COUNT: Final = 6
_CSS_VARIABLE_PATTERN: Final = re.compile(r'="var\(--([a-z]+)-([a-z0-9-]+),(#[0-9a-f]+)\)"')


def get_css_color(name: str) -> str:
    return f"var(--map-{name},{COLORS[name][0]})"


def _format_declarations(theme: Theme) -> str:
    return "".join(f"--map-{name}:{colors[THEMES.index(theme)]};" for name, colors in COLORS.items())


# The dark theme needs no rule: its colors are the variables' defaults.
THEME_CSS: Final = (
    f':root[data-theme="light"]{{{_format_declarations("light")}}}'
    f"@media print{{:root:root:root{{{_format_declarations('print')}}}}}"
)


def resolve_css_variables(svg: str, theme: Theme) -> str:
    """Replace each color variable in `svg` with its value in `theme`: image editors ignore variables."""
    theme_index = THEMES.index(theme)
    return _CSS_VARIABLE_PATTERN.sub(
        lambda match: f'="{COLORS[match[2]][theme_index] if match[1] == "map" else match[3]}"', svg
    )
