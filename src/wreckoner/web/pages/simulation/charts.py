"""Converts reports to ECharts options, with CSS variables as colours. ECharts escapes tooltip text."""

from collections.abc import Mapping, Sequence
from math import ceil, floor
from typing import Any

from wreckoner.analysis import Balance, Comparison, Simulation

ChartOptions = dict[str, Any]
SideColours = Mapping[str, int]  # each side's index in the theme's palette
MAX_BAR_COUNT = 40
_TEXT_STYLE = {"color": "var(--muted)", "fontFamily": "inherit", "fontSize": 12}
_NO_EMPHASIS = {"emphasis": {"disabled": True}}  # ECharts cannot lighten a CSS variable on hover


def _get_side_colour(side: str, colours: SideColours) -> str:
    return f"var(--side-{colours.get(side, 0)})"


def _build_axis(type: str, name: str = "", label: str = "{value}", **overrides: Any) -> ChartOptions:
    return {
        "type": type,
        "name": name,
        "nameLocation": "middle",
        "nameGap": 25,
        "nameTextStyle": _TEXT_STYLE,
        "axisLabel": {**_TEXT_STYLE, "formatter": label, "hideOverlap": True},
        "axisLine": {"lineStyle": {"color": "var(--edge)"}},
        "axisTick": {"show": False},
        "splitLine": {"show": label.endswith("%"), "lineStyle": {"color": "var(--line)"}},
        **overrides,
    }


def _build_chart(x_axis: ChartOptions, y_axis: ChartOptions, series: list[ChartOptions]) -> ChartOptions:
    return {
        "animationDuration": 0,
        "animationDurationUpdate": 200,
        "grid": {"left": 48, "right": 22, "top": 12, "bottom": 42},
        "tooltip": {
            "trigger": "axis",
            "confine": True,
            "backgroundColor": "var(--raised)",
            "borderColor": "var(--edge)",
            "textStyle": {"color": "var(--text)"},
            ":valueFormatter": "value => `${value}%`",
        },
        "xAxis": x_axis,
        "yAxis": y_axis,
        "series": [{**series_options, **_NO_EMPHASIS} for series_options in series],
    }


def _convert_to_percent(fraction: float) -> float:
    return round(100 * fraction, 2)


def build_convergence_chart(history: Sequence[Simulation], colours: SideColours) -> ChartOptions:
    """Chart the leading side's win rate and its confidence interval against the fight count."""
    wins = history[-1].wins
    side = max(wins, key=wins.__getitem__)
    intervals = [report.intervals[side] for report in history]
    line = {"type": "line", "color": _get_side_colour(side, colours), "showSymbol": False}
    band = {**line, "stack": "band", "lineStyle": {"opacity": 0}, "tooltip": {"show": False}}
    series = [
        {**band, "data": [_convert_to_percent(low) for low, _ in intervals]},
        {
            **band,
            "areaStyle": {"opacity": 0.22},
            "data": [_convert_to_percent(high - low) for low, high in intervals],
        },
        {
            **line,
            "name": side,
            "showSymbol": len(history) == 1,
            "data": [_convert_to_percent(entry.wins[side]) for entry in history],
        },
    ]
    x_axis = _build_axis(
        "category", "fights", data=[f"{report.fights:,}" for report in history], boundaryGap=False
    )
    minimum, maximum = (
        floor(100 * min(low for low, _ in intervals)),
        ceil(100 * max(high for _, high in intervals)),
    )
    y_axis = _build_axis(
        "value", label="{value}%", min=minimum, max=maximum, interval=(maximum - minimum) / 2
    )
    return _build_chart(x_axis, y_axis, series)


def build_duration_chart(result: Simulation) -> ChartOptions:
    """Chart a histogram of fight lengths, in bins if there are many."""
    min_rounds, max_rounds = min(result.rounds), max(result.rounds)
    bin_size = (max_rounds - min_rounds) // MAX_BAR_COUNT + 1
    fractions = [0.0] * ((max_rounds - min_rounds) // bin_size + 1)
    for rounds, fraction in result.rounds.items():
        fractions[(rounds - min_rounds) // bin_size] += fraction
    labels = [
        f"{bin_start}" + f"–{bin_start + bin_size - 1}" * (bin_size > 1)
        for bin_start in range(min_rounds, max_rounds + 1, bin_size)
    ]
    bars = {
        "type": "bar",
        "name": "Fights",
        "color": "var(--accent-fill)",
        "barCategoryGap": "14%",
        "barMaxWidth": 60,
    }
    y_axis = _build_axis("value", label="{value}%", splitNumber=3)
    return _build_chart(
        _build_axis("category", "rounds", data=labels),
        y_axis,
        [{**bars, "data": list(map(_convert_to_percent, fractions))}],
    )


def list_report_sides(report: Comparison) -> list[str]:
    return list(dict.fromkeys(side for trial in report.trials for side in trial.result.wins))


def build_comparison_chart(report: Comparison, colours: SideColours) -> ChartOptions:
    """Chart each value's win rates as a stacked bar, with a line at 50% or at the target rate."""
    results = [trial.result for trial in report.trials]
    sides, goal = list_report_sides(report), 0.5
    if isinstance(report, Balance):
        sides, goal = sorted(sides, key=report.party.__ne__), report.goal
    fractions = [
        (side, _get_side_colour(side, colours), [trial_result.wins.get(side, 0) for trial_result in results])
        for side in sides
    ]
    if any(result.unresolved for result in results):
        fractions.append(("Unresolved", "var(--muted)", [result.unresolved for result in results]))
    label = {
        "show": True,
        "color": "var(--panel)",
        "fontWeight": 700,
        "fontFamily": "inherit",
        "fontSize": 14,
    }
    series: list[ChartOptions] = [
        {
            "type": "bar",
            "stack": "all",
            "name": name,
            "color": colour,
            "barMaxWidth": 96,
            "itemStyle": {"borderColor": "var(--panel)", "borderWidth": 1},
            "label": {**label, ":formatter": "({value}) => value >= 8 ? `${Math.round(value)}%` : ''"},
            "data": list(map(_convert_to_percent, values)),
        }
        for name, colour, values in fractions
    ]
    for series_options in series:
        series_options["label"]["show"] = len(report.values) <= 16
    goal_line = {
        "symbol": "none",
        "silent": True,
        "label": {"show": False},
        "lineStyle": {"color": "var(--text)"},
    }
    series[0]["markLine"] = {**goal_line, "z": 1, "data": [{"yAxis": _convert_to_percent(goal)}]}
    x_axis = _build_axis("category", report.varied, data=report.values)
    return _build_chart(x_axis, _build_axis("value", label="{value}%", max=100, interval=25), series)
