// A key activates the control with that data-hotkey, unless an input has the focus or a dialog is open.
let heldHotkey = null;
addEventListener("keydown", (event) => {
  // A held hotkey must not type itself into the input that it has focused.
  if (event.repeat && event.code === heldHotkey) return event.preventDefault();
  heldHotkey = null;
  let key = event.key?.toLowerCase();
  // An input in a dialog keeps the focus briefly after the dialog closes.
  const input = event.target.closest?.(":is(input:not([type=checkbox]), select, textarea):not(dialog *)");
  if (event.repeat || event.altKey || document.querySelector("dialog[open]")) return;
  if (input && key === "escape" && !input.closest(".prompt")) return input.blur();
  if (input && key !== "escape") return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    if (event.shiftKey) key = "y";
  }
  // An arrow key starts the map's cursor, unless a scrolling panel has the focus.
  const map = document.querySelector(".has-map .map-frame");
  if (key?.startsWith("arrow") && map?.checkVisibility() && !event.target.matches(".scroll-area, .prompt *")) {
    event.preventDefault();
    map.focus();
    return map.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, shiftKey: event.shiftKey }));
  }
  const findControl = (hotkey) => document.querySelector(`[data-hotkey="${CSS.escape(hotkey)}"]:not(:disabled)`);
  const control = (event.shiftKey && findControl(`shift+${key}`)) || findControl(key);
  if (!control || control.closest(".panel")?.checkVisibility() === false) return;
  event.preventDefault();
  heldHotkey = event.code;
  control.matches("input") ? control.focus() : control.click();
});
