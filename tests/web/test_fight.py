"""Attacks, dice and the log on the fight screen, in Chromium."""

import pytest
from playwright.sync_api import expect
from support.browser import disconnect_socket
from support.fight_page import add_demo_units_with_real_dice

from wreckoner import analysis, rules
from wreckoner.encounter import demo

# The target, the weapon, and dice totals that produce a critical hit and its table rolls.
CRITICALS = {
    "swn": ("Raider 2", "laser", [20, 16, 1, 1, 6, 1]),
    "d20": ("Tick", "siege cannon", [20, 20, 27, 11]),
    "ddp": ("Deacon", "railgun", [20, 7, 1]),
}


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_a_whole_fight_takes_at_most_four_inputs_an_attack(open_fight_page, game_id):
    fight_page = open_fight_page(game_id, seed=3)
    fight_page.press_key("i")
    attack_count = 0
    while len(demo.list_active_sides(fight_page.encounter)) > 1:
        state = fight_page.encounter.world()
        unit = state.units[state.turn]
        expect(fight_page.attacker.get_by_role("heading")).to_contain_text(unit.name)
        enemy = min(
            (u for u in state.units if u.side != unit.side and not u.is_incapacitated()),
            key=lambda u: u.get_hit_points(),
        )
        if not unit.get_action_blocker() and (
            weapons := state.game.select_best_weapons(state, unit, enemy, None)
        ):
            fight_page.input_count = 0
            fight_page.select_target(enemy.name)
            fight_page.fire_weapon("Fire all" if len(weapons) > 1 else weapons[0])
            while fight_page.encounter.get_pending_command():
                fight_page.press_key("Enter")
            assert fight_page.input_count <= 4
            assert (
                fight_page.get_last_entry().command["target"],
                fight_page.get_last_entry().command["weapon"],
            ) == (enemy.name, weapons)
            expect(fight_page.log.locator(".headline").first).to_contain_text(
                fight_page.encounter.status().undo
            )
            attack_count += 1
        fight_page.press_key("n")
    assert attack_count > 3
    expect(fight_page.summary).to_contain_text(f"Winner: {fight_page.encounter.status().winner}")


@pytest.mark.parametrize("game_id", CRITICALS)
def test_a_critical_with_real_dice_takes_two_clicks_and_one_typed_number_a_roll(open_fight_page, game_id):
    target, weapon, dice = CRITICALS[game_id]
    fight_page = open_fight_page(game_id, prepare=add_demo_units_with_real_dice)
    fight_page.select_target(target)
    fight_page.fire_weapon(weapon)
    for total in dice:
        question = fight_page.encounter.get_pending_command().question
        for expected_text in (question.label, question.dice, question.needs):
            expect(fight_page.prompt).to_contain_text(expected_text)
        fight_page.enter_answer(total)
    assert fight_page.input_count == 2 + len(dice)
    assert fight_page.get_last_entry().critical
    assert [answer.value for answer in fight_page.get_last_entry().answers if answer.dice] == dice
    expect(fight_page.prompt).to_be_hidden()
    if fight_page.get_unit_status(target).in_fight:
        expect(fight_page.target.locator(".damage-badge")).to_contain_text("Critical")
    else:
        expect(fight_page.target.get_by_role("heading")).not_to_contain_text(target)


def test_a_roll_prompt_survives_a_refusal_and_a_reload_and_accepts_faces_or_a_row(open_fight_page):
    fight_page = open_fight_page("swn")
    for side in ("Wardens", "Raiders"):
        with fight_page.wait_for_update():
            fight_page.roster.get_by_role("button", name=f"Real dice for {side}").click()
    fight_page.select_target("Raider 2")
    fight_page.press_key("q")
    fight_page.page.keyboard.type("21\n")
    expect(fight_page.prompt).to_contain_text("cannot roll 21")
    expect(fight_page.prompt.get_by_role("textbox")).to_have_value("")
    fight_page.enter_answer(20)

    fight_page.page.reload()
    fight_page.page.wait_for_function("() => window.did_handshake")
    expect(fight_page.prompt.get_by_role("heading")).to_have_text("Damage")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Raider 2")
    expect(fight_page.log).to_contain_text("1d20 = 20")
    fight_page.enter_answer("4 5 7")
    with fight_page.wait_for_update():
        fight_page.prompt.get_by_role("button", name="Roll for me").click()
    fight_page.enter_answer(1)
    with fight_page.wait_for_update():
        fight_page.prompt.get_by_role("button", name="Pilot").click()
    with fight_page.wait_for_update():
        fight_page.prompt.get_by_role("button", name="Let the app finish").click()
    answers = fight_page.get_last_entry().answers
    assert (answers[1].faces, answers[2].source, answers[4].value) == ([4, 5, 7], "app", "Pilot")


def test_escape_cancels_a_question_and_changes_nothing(open_fight_page):
    fight_page = open_fight_page("ddp", prepare=add_demo_units_with_real_dice)
    before = fight_page.encounter.get_snapshot()
    fight_page.press_key("q")
    fight_page.enter_answer(15)
    fight_page.press_key("Escape")
    assert (fight_page.encounter.get_pending_command(), fight_page.encounter.get_snapshot()) == (None, before)


def test_a_choice_is_prompted_within_the_same_command(open_fight_page):
    def prepare_encounter(encounter):
        add_demo_units_with_real_dice(encounter)
        encounter.do("set", target="Kestrel", values={"hp": "5"})
        encounter.do("hit", target="Kestrel", damage="30", ask="all")

    fight_page = open_fight_page("d20", prepare=prepare_encounter)
    question = fight_page.encounter.get_pending_command().question
    assert question.id == "transfer"
    expect(fight_page.prompt).to_contain_text(question.label)
    fight_page.enter_answer(3)
    while fight_page.encounter.get_pending_command():
        fight_page.enter_answer("rest")
    assert fight_page.get_last_entry().answers[0].value == "3"


def test_clicking_a_part_aims_at_it(open_fight_page):
    fight_page = open_fight_page("ddp")
    fight_page.target.locator('svg [data-part="cockpit"]').click()
    expect(fight_page.target).to_contain_text("Aiming at cockpit")
    fight_page.fire_weapon("railgun")
    assert fight_page.get_last_entry().command["at"] == "cockpit"
    fight_page.select_target("Deacon")
    expect(fight_page.target).to_contain_text("Click a part")


def test_selected_guns_fire_together_with_the_entered_modifiers(open_fight_page):
    fight_page = open_fight_page("swn")
    fight_page.attacker.get_by_label("Cover").fill("2")
    fight_page.attacker.get_by_label("Fire rockets with others").uncheck()
    expect(fight_page.get_weapon_button("Fire all")).to_be_hidden()
    fight_page.attacker.get_by_label("Fire rockets with others").check()
    fight_page.fire_weapon("Fire all")
    assert (fight_page.get_last_entry().command["weapon"], fight_page.get_last_entry().command["cover"]) == (
        ["laser", "rockets"],
        2,
    )
    fight_page.press_key("n")
    expect(fight_page.attacker.get_by_label("Cover")).to_have_value("")


def test_each_weapon_shows_odds_that_update_with_the_modifiers(open_fight_page):
    fight_page = open_fight_page("swn")
    attack = {"command": "attack", "attacker": "Halberd", "target": "Raider 1", "weapon": ["laser"]}
    for cover in (0, 4):
        fight_page.attacker.get_by_label("Cover").fill(str(cover))
        odds = analysis.odds(fight_page.encounter, {**attack, "cover": cover})
        expect(fight_page.get_weapon_button("laser").locator(".weapon-odds")).to_contain_text(
            f"{odds.hit:.0%}"
        )
    fight_page.attacker.get_by_role("button", name="Odds for laser", exact=True).click()
    expect(fight_page.dialog).to_contain_text(f"{odds.mean_damage:.1f}")
    expect(fight_page.dialog).to_contain_text("exact")


@pytest.mark.parametrize("wait_for_render", [False, True])
def test_a_double_click_attacks_once(open_fight_page, wait_for_render):
    fight_page = open_fight_page("ddp")
    before = fight_page.get_last_entry().number
    if wait_for_render:
        fight_page.fire_weapon("railgun")
        fight_page.page.mouse.down(click_count=2)
        fight_page.page.mouse.up(click_count=2)
    else:
        fight_page.get_weapon_button("railgun").dblclick()
    fight_page.wait_double_click_interval()
    expect(fight_page.log.locator(".headline").first).to_contain_text("railgun")
    assert fight_page.get_last_entry().number == before + 1
    fight_page.fire_weapon("railgun")
    assert fight_page.get_last_entry().number == before + 2


def test_the_damage_input_applies_once_and_keeps_refused_text(open_fight_page):
    fight_page = open_fight_page("ddp")
    damage_input, body = (
        fight_page.target.get_by_role("textbox"),
        fight_page.get_unit_status("Strider").gauges[0].value,
    )
    fight_page.page.keyboard.press("d")
    fight_page.page.keyboard.type("lots\n")
    expect(fight_page.page.locator(".fight > [role=alert]")).to_contain_text("lots")
    expect(damage_input).to_have_value("lots")
    damage_input.fill("25")
    with fight_page.wait_for_update():
        fight_page.target.get_by_role("button", name="Deal").dblclick()
    fight_page.wait_double_click_interval()
    assert fight_page.get_unit_status("Strider").gauges[0].value == body - 25
    expect(damage_input).to_have_value("")


def test_one_die_can_be_amended_and_undo_and_redo_describe_their_commands(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        encounter.attack("Rampart", "Strider", dice=[20, 7, 1])

    fight_page = open_fight_page("ddp", prepare=prepare_encounter)
    expect(fight_page.log).to_contain_text("ruling ddp.critical-damage=double")
    fight_page.log.get_by_label("To hit").fill("")
    fight_page.enter_answer(15)
    assert [answer.value for answer in fight_page.get_last_entry().answers if answer.dice] == [15, 7]
    expected_text = fight_page.encounter.status().undo
    expect(fight_page.page.get_by_role("button", name="Undo")).to_contain_text(expected_text)
    fight_page.press_key("Control+z")
    expect(fight_page.page.get_by_role("button", name="Redo")).to_contain_text(expected_text)
    expect(fight_page.log.get_by_label("To hit")).to_have_value("20")
    fight_page.press_key("y")
    expect(fight_page.log.get_by_label("To hit")).to_have_value("15")


def test_the_log_shows_its_tail_and_opens_earlier_entries(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        encounter.hit("Strider", 17)
        for _ in range(30):
            encounter.do("next")

    fight_page = open_fight_page("ddp", prepare=prepare_encounter)
    expect(fight_page.log).not_to_contain_text("17 damage")
    fight_page.log.get_by_role("button", name="Earlier").click()
    fight_page.log.get_by_role("button", name="17 damage").click()
    expect(fight_page.log.locator(".tree").last).to_contain_text("body takes 17 damage")
    expect(fight_page.log.locator(".headline")).to_have_count(fight_page.get_last_entry().number)


def test_a_reconnected_page_resynchronizes_and_keeps_its_selection(open_fight_page):
    fight_page = open_fight_page("ddp")
    fight_page.select_target("Deacon")
    fight_page.target.get_by_role("textbox").fill("2d")
    with disconnect_socket(fight_page.page):
        fight_page.encounter.hit("Strider", 33)
    expect(fight_page.log).to_contain_text("33 damage")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Deacon")
    expect(fight_page.target.get_by_role("textbox")).to_have_value("2d")


def test_external_changes_appear_and_preserve_unsubmitted_input(open_fight_page, open_page):
    fight_page = open_fight_page("ddp")
    second_page = open_page(fight_page.link)
    fight_page.target.get_by_role("textbox").fill("2d")
    fight_page.encounter.hit("Strider", 33)
    expect(fight_page.log).to_contain_text("33 damage")
    second_page.get_by_role("button", name="Undo").filter(has_text="33 damage").click()
    expect(fight_page.log).not_to_contain_text("33 damage")
    expect(fight_page.target.get_by_role("textbox")).to_have_value("2d")
    fight_page.encounter.do("remove", target="Strider")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Deacon")


@pytest.mark.parametrize("real_dice", [[], ["Halberd"]])
def test_the_page_selects_the_target_of_an_external_attack(open_fight_page, real_dice):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        encounter.do("real-dice", who=real_dice or ["GM"])

    fight_page = open_fight_page("swn", prepare=prepare_encounter)
    fight_page.target.get_by_role("textbox").fill("14")
    fight_page.encounter.attack("Halberd", "Raider 2", weapon="laser", ask="table")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Raider 2")
    expect(fight_page.target.get_by_role("textbox")).to_have_value("")

    # Neither the completion of that attack nor an undo changes the selected target.
    fight_page.select_target("Wasp")
    if real_dice:
        fight_page.prompt.get_by_role("textbox").focus()
        fight_page.enter_answer("rest")
    with fight_page.wait_for_update():
        fight_page.encounter.hit("Wasp", 1)
    with fight_page.wait_for_update():
        fight_page.encounter.do("undo")
    expect(fight_page.log.locator(".headline").first).to_contain_text("Halberd attacks")
    expect(fight_page.target.get_by_role("heading")).to_contain_text("Wasp")


def test_a_hidden_unit_is_not_the_first_target(open_fight_page):
    def prepare_encounter(encounter):
        demo.add_demo_units(encounter)
        encounter.do("set", target="Raider 1", values={"hidden": "yes"})
        encounter.do("next")

    expect(open_fight_page("swn", prepare=prepare_encounter).target.get_by_role("heading")).to_contain_text(
        "Raider 2"
    )


def test_the_aim_ends_when_its_part_is_destroyed(open_fight_page):
    fight_page = open_fight_page("ddp")
    turret = fight_page.target.locator("button.gauge", has_text="turret")
    turret.click()
    expect(fight_page.target).to_contain_text("Aiming at turret")
    fight_page.encounter.hit("Strider", 140, at="turret")
    expect(fight_page.target).to_contain_text("Click a part")
    turret.click()  # a destroyed part can still be selected
    expect(fight_page.target).to_contain_text("Aiming at turret")


def test_rolls_by_several_units_are_labeled_with_their_unit(open_fight_page):
    fight_page = open_fight_page("swn")
    fight_page.press_key("i")
    fight_page.log.get_by_label("Raider 2: Initiative").fill("")
    fight_page.enter_answer(8)
    typed_answers = [
        (answer.unit, answer.value)
        for answer in fight_page.get_last_entry().answers
        if answer.source != "app"
    ]
    assert typed_answers == [("Raider 2", 8)]
