// Ctrl+Z undoes an edit; Ctrl+Y and Ctrl+Shift+Z redo it. A text input keeps its own undo.
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.target.closest("input, dialog")) return;
  const action = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  document.querySelector(`[data-action="${action}"]`).click();
});
