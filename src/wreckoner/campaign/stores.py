"""The stores and the prices, and the commands that only move money or items."""

from collections.abc import Iterator

import msgspec

from wreckoner.campaign import units
from wreckoner.campaign.commands import BuyCommand, EarnCommand, SetPriceCommand, SpendCommand
from wreckoner.campaign.context import CampaignContext
from wreckoner.campaign.formatting import format_credits
from wreckoner.campaign.records import CampaignSettings, Company, Part, StockItem
from wreckoner.campaign.state import CampaignState
from wreckoner.encounter.handlers.roster import NameAllocator
from wreckoner.engine import resources
from wreckoner.engine.game import Game
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import find_near_miss, normalize_name

PARTS_PRICE, AMMO_PRICE, LABOR_PRICE = GENERAL_PRICES = "parts", "ammo", "labor"


def get_price(settings: CampaignSettings, item_name: str) -> int | None:
    """Return the price of `item_name`, else the general price of its kind, else None."""
    key = normalize_name(item_name)
    general_price = settings.prices.get(AMMO_PRICE if key.endswith(units.AMMO_SUFFIX) else PARTS_PRICE)
    return next(
        (price for name, price in settings.prices.items() if normalize_name(name) == key), general_price
    )


def find_item(company: Company, name: str) -> StockItem | None:
    key = normalize_name(name)
    return next((item for item in company.stores if normalize_name(item.name) == key), None)


def count_stock(company: Company, name: str) -> int:
    return item.count if (item := find_item(company, name)) else 0


def get_item_name(company: Company, name: str, part: Part | None) -> str:
    """Return the stock item name for `part`: `name`, with a numeric suffix if another part uses `name`."""
    item = next((item for item in company.stores if part and item.part == part), find_item(company, name))
    if item is not None and (part is None or item.part == part):
        return item.name
    return NameAllocator(other.name for other in company.stores).allocate_name(name, False)


def add_stock(company: Company, name: str, count: int, part: Part | None = None) -> str:
    """Add `count` items of `name` to `company.stores`, and return the resolved item name."""
    name = get_item_name(company, name, part)
    if (item := find_item(company, name)) is None:
        company.stores.append(item := StockItem(name=name, count=0, part=part))
    item.count += count
    return name


def remove_stock(company: Company, name: str, count: int) -> None:
    if count and (item := find_item(company, name)):
        item.count -= count
        company.stores = [other for other in company.stores if other.count]


def iterate_parts(game: Game, unit: Unit) -> Iterator[Part]:
    """Yield each removable part of `unit` as a detached `Part`."""
    rules = game.workshop
    for category in rules.part_fields:
        for part in filter(rules.is_removable, units.get_sheet_parts(game, unit.base_sheet, category)):
            yield Part(category, msgspec.to_builtins(rules.detach_part(unit, part)))


def _list_known_units(state: CampaignState) -> list[Unit]:
    samples = resources.load_samples(state.game)
    return [*state.restore_units(), *(state.game.create_unit(name, sheet) for name, sheet in samples.items())]


def list_known_parts(state: CampaignState) -> dict[str, Part]:
    """Return the installable parts by name. The precedence is the stores, the roster, then the samples."""
    parts = {item.name: item.part for item in state.company.stores if item.part}
    for unit in _list_known_units(state):
        for part in iterate_parts(state.game, unit):
            parts.setdefault(part.name, part)
    return parts


def list_item_names(state: CampaignState) -> list[str]:
    """Return the name of every item that a unit could use."""
    names = [item.name for item in state.company.stores]
    for unit in _list_known_units(state):
        names += unit.get_part_names("part") + unit.get_part_names("cargo")
        names += [magazine.item_name for magazine in units.list_magazines(state.game, unit)]
    return list(dict.fromkeys(names))


def _resolve_item_name(input_text: str, known_names: list[str]) -> str:
    """Return the match for `input_text` in `known_names`, or else `input_text`. Raise `Refusal` on a typo."""
    if intended_name := find_near_miss(input_text, known_names):
        raise Refusal(
            "misspelt_item",
            "There is no item {name:quote}. Did you mean {intended:quote}?",
            name=input_text,
            intended=intended_name,
        )
    key = normalize_name(input_text)
    return next((name for name in known_names if normalize_name(name) == key), input_text)


def report_skipped_payment(context: CampaignContext, amount: int | None) -> None:
    if amount and context.company.credits is None:
        context.report(
            "This campaign has no money, so nothing is paid. Record income to start.", tone="quiet"
        )


def record_income(context: CampaignContext, command: EarnCommand) -> None:
    company = context.company
    if company.credits is None:
        company.credits = 0
        for technician in company.technicians:
            technician.paid_until = company.time
        context.report("The campaign uses money from now on.")
    context.record_transaction("income", command.reason or "Income", command.amount)
    context.set_summary(f"Earned {format_credits(command.amount)}")


def record_expense(context: CampaignContext, command: SpendCommand) -> None:
    if context.company.credits is None:
        raise Refusal("no_money", "This campaign has no money. Start with {campaign-earn:command}.")
    context.pay("expense", command.reason or "Expense", command.amount)
    context.set_summary(f"Spent {format_credits(command.amount)}")


def set_price(context: CampaignContext, command: SetPriceCommand) -> None:
    state = context.state
    name = _resolve_item_name(
        command.item, [*GENERAL_PRICES, *state.settings.prices, *list_item_names(state)]
    )
    state.settings.prices[name] = command.price
    context.set_summary(f"The price of {name} is {format_credits(command.price)}")
    report_skipped_payment(context, command.price)


def buy_items(context: CampaignContext, command: BuyCommand) -> None:
    state = context.state
    known_names = list_item_names(state)
    name = _resolve_item_name(command.item, known_names)
    if normalize_name(name) == AMMO_PRICE:
        ammo_names = [known_name for known_name in known_names if known_name.endswith(units.AMMO_SUFFIX)]
        raise Refusal("ammo_unspecified", "Name the ammunition: {names:list}.", names=ammo_names)
    price = get_price(state.settings, name) if command.cost is None else command.cost
    context.pay("purchase", f"{command.count:,} × {name}", command.count * (price or 0))
    add_stock(context.company, name, command.count, list_known_parts(state).get(name))
    context.set_summary(f"Bought {command.count:,} × {name}: {count_stock(context.company, name):,} in stock")
    if name not in known_names:
        context.report("No unit uses an item of that name.", tone="quiet")
    if price is None and context.company.credits is not None:
        context.report("It has no price, so it was free.", tone="quiet")
    report_skipped_payment(context, command.cost)
