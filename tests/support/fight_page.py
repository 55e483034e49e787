"""A page object for the fight screen that counts clicks and key presses."""

from contextlib import contextmanager

from playwright.sync_api import expect

from wreckoner.encounter import Encounter, demo
from wreckoner.service.application import Application

expect.set_options(timeout=20_000)
DOUBLE_CLICK_MS = 550


class FightPage:
    def __init__(self, server, open_page, game_id, prepare=demo.add_demo_units, seed=1, **page_options):
        draft = Encounter.new(game_id, seed=seed)
        prepare(draft)
        session = Application(server.data_directory).encounters.save_file("Test", draft)
        self.encounter, self.link = session.encounter, server.get_link(f"/fight/{session.id}")
        self.page = open_page(self.link, **page_options)
        self.input_count = 0
        self.attacker, self.target, self.log, self.roster, self.prompt = (
            self.page.get_by_role("region", name=name, exact=True)
            for name in ("Attacker", "Target", "Log", "Turn order", "Question")
        )
        self.summary = self.page.get_by_role("region", name="Summary")
        self.dialog = self.page.get_by_role("dialog")

    @contextmanager
    def wait_for_update(self):
        """On exit, wait until the page shows a new encounter version."""
        version = self.page.locator("[data-version]")
        previous_version = version.get_attribute("data-version")
        yield
        expect(version).not_to_have_attribute("data-version", previous_version)

    def click_control(self, control):
        self.input_count += 1
        control.click()

    def press_key(self, key):
        self.input_count += 1
        with self.wait_for_update():
            self.page.keyboard.press(key)

    def enter_answer(self, value):
        """Type `value` into the focused input, and press Enter."""
        self.page.keyboard.type(str(value))
        self.press_key("Enter")

    def select_target(self, name):
        self.click_control(self.roster.locator(".select-target", has=self.page.get_by_text(name, exact=True)))
        expect(self.target.get_by_role("heading")).to_contain_text(name)

    def get_weapon_button(self, name):
        return self.attacker.locator(".weapon-button", has=self.page.locator(".weapon-name", has_text=name))

    def fire_weapon(self, name):
        with self.wait_for_update():
            self.click_control(self.get_weapon_button(name))

    def open_command_form(self, title):
        self.page.get_by_role("button", name="Commands").click()
        self._select_menu_item(title)

    def open_unit_form(self, panel, title):
        panel.get_by_role("button", name="Actions for").click()
        self._select_menu_item(title)

    def _select_menu_item(self, title):
        self.dialog.get_by_role("button").filter(has=self.page.get_by_text(title, exact=True)).click()
        expect(self.page.get_by_role("dialog", name=title)).to_be_visible()

    def submit_form(self):
        with self.wait_for_update():
            self.dialog.locator(".form-end button").click()

    def click_and_wait(self, container, name):
        with self.wait_for_update():
            self.click_control(container.get_by_role("button", name=name, exact=True))

    def wait_double_click_interval(self):
        """Wait until another click no longer counts as a double click."""
        self.page.wait_for_timeout(DOUBLE_CLICK_MS)

    def get_unit_status(self, name):
        return self.encounter.status().units[name]

    def get_last_entry(self):
        return self.encounter.get_entries(last=1)[0]


def add_demo_units_with_real_dice(encounter):
    demo.add_demo_units(encounter)
    encounter.do("real-dice", who=["GM", *{demo_unit.side for demo_unit in encounter.game.demo_units}])
