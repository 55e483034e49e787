"""The prompt for a pending question, and parsing of typed dice totals."""

from collections.abc import Awaitable, Callable

from wreckoner.encounter.storage.records import Question
from wreckoner.errors import Refusal, VersionConflictError
from wreckoner.validation.structs import ValidatedStruct, parse_struct
from wreckoner.web.ui import HtmlRegion, UiEvent, format_error, render_template

ALREADY_ANSWERED_MESSAGE = "Someone else answered or cancelled that question first. Your input was not used."


class _DiceInput(ValidatedStruct, frozen=True):
    dice: list[int] = []


def parse_dice_totals(input_text: str) -> list[int]:
    """Parse `input_text` as totals separated by commas or spaces."""
    return parse_struct(_DiceInput, {"dice": input_text.replace(",", " ").split()}).dice


CommandSender = Callable[[dict[str, str], int], Awaitable[object]]


class Prompt(HtmlRegion):
    """Displays the pending question, and submits its answer.

    `send_command` receives an `answer` or `cancel` command and the displayed version. If `send_command`
    raises a `Refusal`, the prompt displays the error and clears the input. Selecting a table row, automating
    the remaining rolls and cancelling require `is_gm`.
    """

    def __init__(self, send_command: CommandSender, *, is_gm: bool = True) -> None:
        super().__init__(on_event=self._handle_ui_event)
        self._send_command, self._is_gm = send_command, is_gm
        self._question: Question | None = None
        self._version, self._refusal = 0, ""

    def show_question(self, question: Question | None, version: int) -> None:
        if version != self._version:
            self._refusal = ""
        self._question, self._version = question, version
        values = {"question": question, "version": version, "is_gm": self._is_gm, "refusal": self._refusal}
        if question:
            self.set_html(render_template("components/prompt.html", **values))
        else:  # The refusal of an answer that arrived after the question had closed.
            self.set_html(
                self._refusal and render_template("ui/notification.html", text=self._refusal, tone="bad")
            )

    async def _handle_ui_event(self, event: UiEvent) -> None:
        if event.action == "dismiss":
            self._refusal = ""
            self.show_question(self._question, self._version)
            return
        fields = event.fields
        value = {
            "enter-value": fields.get("value", "").strip(),
            "select-options": ",".join(fields.values()) or "none",
            "answer": event.value,
        }.get(event.action)
        if value == "":
            return
        command = {"command": "cancel"} if value is None else {"command": "answer", "value": value}
        try:
            await self._send_command(command, event.question)
        except Refusal as refusal:
            is_stale = isinstance(refusal, VersionConflictError) or event.question != self._version
            self._refusal = ALREADY_ANSWERED_MESSAGE if is_stale else format_error(refusal)
            self.show_question(self._question, self._version)
