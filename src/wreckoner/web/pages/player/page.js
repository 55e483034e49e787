// Reconnect as soon as the page is visible or online, without waiting for the back-off delay.
for (const event of ["visibilitychange", "online"]) {
  addEventListener(event, () => {
    if (!document.hidden && window.socket?.disconnected) window.socket.disconnect().connect();
  });
}
// After a reload, such as when the pilot leaves the machine, start at the top.
history.scrollRestoration = "manual";
// Scroll to the top when the player's turn starts or a question arrives.
let previousVersion = "";
new MutationObserver(() => {
  const activeVersion = document.querySelector(".banner.needs-input") ? document.querySelector("[data-version]").dataset.version : "";
  if (activeVersion && activeVersion !== previousVersion && (!previousVersion || document.querySelector(".prompt"))) scrollTo(0, 0);
  previousVersion = activeVersion;
}).observe(document, { subtree: true, attributeFilter: ["data-version"] });
