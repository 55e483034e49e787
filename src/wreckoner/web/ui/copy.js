// A button with data-copy copies the text of the element with that id.
// navigator.clipboard does not exist on plain HTTP, and execCommand works on any address.
addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  const writePlainText = (copyEvent) => {
    copyEvent.clipboardData.setData("text/plain", source.textContent);
    copyEvent.preventDefault();
  };
  getSelection().selectAllChildren(source);
  addEventListener("copy", writePlainText);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", writePlainText);
  if (isCopied) getSelection().removeAllRanges();
  button.querySelector("span").textContent = isCopied ? "Copied" : "Press Ctrl+C";
  button.classList.toggle("copied", isCopied);
});
