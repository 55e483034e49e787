"""Conversion between the two damage scales (P2, P5), and the logging of damage calculations."""

from typing import Final

from wreckoner.engine.context import RuleContext
from wreckoner.rules.ddp import message_templates, rulings

# P5: the damage multiplier in twentieths, keyed by (source scale, target scale).
IMPACT_FACTORS: Final = {("dap", "dap"): 20, ("ddp", "ddp"): 2, ("ddp", "dap"): 40, ("dap", "ddp"): 1}
IMPACT_STEPS: Final = {20: "", 2: "÷ 10 (DDP into DDP)", 40: "× 2 (DDP into DAP)", 1: "÷ 20 (DAP into DDP)"}


def convert_fraction(
    context: RuleContext, amount: int, divisor: int, source_scale: str, target_scale: str
) -> int:
    """P2: return `amount / divisor` points of `source_scale` as whole points of `target_scale`."""
    if source_scale == target_scale:
        return amount // divisor
    ratio = int(context.state.get_ruling(rulings.RATIO))
    return amount * ratio // divisor if source_scale == "ddp" else amount // (divisor * ratio)


def convert_amount(context: RuleContext, amount: int, source_scale: str, target_scale: str) -> int:
    """P2: return `amount` points of `source_scale` as whole points of `target_scale`."""
    return convert_fraction(context, amount, 1, source_scale, target_scale)


def log_damage_calculation(
    context: RuleContext,
    initial_amount: int,
    steps: list[str],
    damage: int,
    source_scale: str = "",
    target_scale: str = "",
) -> None:
    """Log the `steps` and any scale conversion from `initial_amount` to `damage`."""
    steps = [step for step in steps if step]
    if source_scale != target_scale:
        context.cite_ruling(rulings.RATIO)
        sign = "×" if source_scale == "ddp" else "÷"
        ratio = context.state.get_ruling(rulings.RATIO)
        steps.append(f"{sign} {ratio} ({source_scale.upper()} to {target_scale.upper()})")
    if steps:
        context.log_message(
            message_templates.DAMAGE_CALCULATION,
            None,
            sum=" ".join([f"{initial_amount:,}", *steps]),
            damage=f"{damage:,}",
        )
