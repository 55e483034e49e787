"""A bare NiceGUI page of 40 cards, with no rules and no file: `python cards.py PORT`.

On the first card, one button redraws the cards and the other changes only that card's value and bar.
"""

import sys

from nicegui import ui


def render_card(index: int, hit_points: list[int], refresh_cards) -> None:
    def apply_hit() -> None:
        hit_points[index] -= 1
        refresh_cards()

    def update_card() -> None:
        hit_points[index] -= 1
        points.text, bar.value = str(hit_points[index]), hit_points[index] / 1000

    with ui.card():
        ui.label(f"Unit {index}")
        points, bar = (
            ui.label(str(hit_points[index])),
            ui.linear_progress(hit_points[index] / 1000, show_value=False),
        )
        for weapon in ("laser", "blade", "rockets"):
            with ui.row():
                ui.label(weapon)
                ui.label("3d10")
        ui.button("Attack", on_click=apply_hit).classes("redraws")
        if index == 0:
            ui.button("Touch", on_click=update_card).classes("touches")


@ui.page("/")
def render_page() -> None:
    hit_points = [1000] * 40

    @ui.refreshable
    def render_cards() -> None:
        with ui.row():
            for index in range(len(hit_points)):
                render_card(index, hit_points, render_cards.refresh)

    render_cards()


ui.run(host="127.0.0.1", port=int(sys.argv[1]), show=False, reload=False)
