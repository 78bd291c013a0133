// A classic script in the head, so that the page never flashes in the wrong colours.
(() => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.bsTheme = localStorage.getItem("theme") ?? preferred;

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-switch-theme]"))) return;
    root.dataset.bsTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.bsTheme);
  });
})();
