"""Log message templates specific to d20."""

from wreckoner.engine.events import MessageTemplate, Tone


def _create_public_template(key: str, text: str, tone: Tone = "plain") -> MessageTemplate:
    """Return a template whose `text` reveals no stats, so the GM and the players see the same text."""
    return MessageTemplate(key, text, text, tone)


SHOTS_LEFT = MessageTemplate("shots-left", "{weapon}: {shots} left", tone="quiet")
CRITICAL = _create_public_template("critical", "A critical hit: the damage doubles", "critical")
VITALITY = MessageTemplate(
    "vitality", "{person} in {unit} spends {amount} vitality ({left} left)", tone="bad"
)
CONVERTED_TO_SPECIAL_DAMAGE = MessageTemplate(
    "as-special", "In a suit, that is special damage instead", tone="quiet"
)
WAIVED = MessageTemplate("waived", "The GM waives the system damage", tone="quiet")
BULK = MessageTemplate("bulk", "The hit goes harmlessly into the {item}", tone="quiet")
CARGO_WRECKED = MessageTemplate("cargo-wrecked", "{unit}'s {item} is wrecked", tone="bad")
CRAFT_WORKS = MessageTemplate("craft-works", "{unit}'s {item} still works", tone="good")
PERSON_DOWN = MessageTemplate("person-down", "{person} in {unit} is down", tone="critical")
# No rule emits this now, but format 1 journals hold its key.
OCCUPANTS_EXITED = MessageTemplate(
    "gets-out", "Out of {unit}: {people}", "Someone gets out of {unit}", "good"
)
SALVAGE = MessageTemplate("salvage", "{unit} has outlived its wearer, and can be salvaged", tone="quiet")

COLLIDES = MessageTemplate("collides", "{unit} collides with {other}: {how}", "{unit} collides with {other}")
HITS_WALL = MessageTemplate("hits-wall", "{unit} hits a wall: {how}", "{unit} hits a wall")
AT_REST = MessageTemplate(
    "at-rest",
    "Nothing is moving, so no harm is done. Set a speed first, or give the speeds in mph",
    tone="quiet",
)
COASTS = MessageTemplate("coasts", "{unit} coasts on at {speed} speed", "{unit} coasts on")
SPINS = _create_public_template("spins", "{unit} spins out of control", "bad")
SPUN_TO = _create_public_template("spun-to", "{unit} ends up facing {facing}")
ROLLS_OVER = _create_public_template("rolls-over", "{unit} rolls over", "critical")
TUMBLES = _create_public_template("tumbles", "{unit} tumbles along the ground", "bad")
TOPPLES = _create_public_template("topples", "{unit} falls over", "bad")
DESCENDS = MessageTemplate("descends", "{unit} {how} to {feet} ft", "{unit} {how}", "bad")
CRASHES = MessageTemplate(
    "crashes", "{unit} hits the ground at {speed} speed", "{unit} hits the ground", "critical"
)
REENTERS = _create_public_template("reenters", "{unit} drops out of orbit", "critical")
EXPLODES = _create_public_template("explodes", "{unit} explodes", "critical")

BURNS = MessageTemplate("burns", "{unit} burns: {fires}", "{unit} burns", "bad")
SPREADS = MessageTemplate(
    "spreads", "The fire grows: {unit} now has {fires}", "Fire spreads in {unit}", "critical"
)
FIGHTS_FIRE = MessageTemplate("fights-fire", "{person} fights the fire in {unit}")
FIRES_LEFT = MessageTemplate("fires-left", "One fire is out, with {fires} still burning", tone="good")
NO_SAVE = MessageTemplate("no-save", "{person} has no save against burns this round", tone="quiet")

FLOODS = MessageTemplate(
    "floods", "{unit} takes on water: flooding is {flooding} of {limit}", "{unit} floods", "bad"
)
SINKS = MessageTemplate("goes-under", "{unit} sinks to {feet} ft", "{unit} sinks", "bad")
ON_BOTTOM = MessageTemplate("on-bottom", "{unit} comes to rest on the bottom")
CRUSHED = MessageTemplate("crushed", "{unit} breaks up under the pressure", "{unit} breaks up", "critical")
SWIMS_CLEAR = MessageTemplate("swims-clear", "{person} swims clear", tone="good")

OUT_OF_BREATH = MessageTemplate("out-of-breath", "{person} runs out of breath", tone="bad")
DROWNS = MessageTemplate("drowns", "{person} drowns", tone="critical")
RAISED = _create_public_template("raised", "{unit} is raised and brought ashore", "good")

OCCUPANTS_HURT = MessageTemplate(
    "occupants-hurt", "Those aboard {unit} take {damage} each: {reason}", tone="bad"
)
MANOEUVRES = MessageTemplate(
    "manoeuvres", "{unit} attempts a DC {dc} manoeuvre", "{unit} attempts a manoeuvre"
)
MANOEUVRE_SUCCEEDED = _create_public_template("manoeuvre-made", "{unit} completes the manoeuvre", "good")
MANOEUVRE_FAILED = _create_public_template("manoeuvre-failed", "{unit} fails the manoeuvre", "bad")
STANDS = _create_public_template("stands", "{unit} stands up", "good")
TAKES_OVER = MessageTemplate("takes-over", "{person} takes the controls of {unit}", tone="good")

REPAIR_INCOMPLETE = MessageTemplate("unfinished", "Still to repair: {jobs}", tone="quiet")

CALCULATED = MessageTemplate("calculated", "A collision, {how}")
CALCULATED_DAMAGE = MessageTemplate(
    "each-takes", "Each party takes {damage} damage, less its armour", tone="bad"
)
SPEED_AFTER_COLLISION = MessageTemplate("afterwards", "{party} goes from {before} to {after}{check}")
