// The theme is this browser's last choice, or else the system's. It is set before the first paint.
(() => {
  const root = document.documentElement;
  const applyTheme = (theme) => {
    root.dataset.theme = theme;
    window.Quasar?.Dark.set(theme === "dark");
  };
  root.lang ||= "en";
  applyTheme(localStorage.theme ?? (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark"));
  addEventListener("load", () => applyTheme(root.dataset.theme));
  addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    applyTheme((localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark"));
  });
})();
