// Moves between the pages in layouts/shell.py. All stay mounted, so each keeps its state.
(() => {
  const isgen = (window.isgen ??= {});
  const dash = (window.dash_clientside ??= {});

  isgen.goTo = (pathname) => isgen.set("location", { pathname });

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-page-link]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    isgen.goTo(link.pathname);
  });

  function showPage(pathname) {
    if (!pathname) return dash.no_update;
    const path = pathname.replace(/(.)\/$/, "$1");
    const pages = [...document.querySelectorAll(".page")];
    const open = pages.find((page) => page.dataset.path === path) ?? pages.at(-1);
    const focusIsLeftBehind = pages.some((page) => page !== open && page.contains(document.activeElement));
    for (const page of pages) {
      page.inert = page !== open;
      page.toggleAttribute("data-open", page === open);
    }
    for (const link of document.querySelectorAll(".header nav a")) {
      link.ariaCurrent = link.pathname === path ? "page" : null;
    }
    if (focusIsLeftBehind) open.focus();
    document.title = path === "/" ? "isgen" : `${open.dataset.title} · isgen`;
    isgen.page = open.dataset.key;
    isgen.catchUp();
    return isgen.page;
  }

  // See while_open in callbacks/browser.py.
  isgen.copyWhileOpen = (key, [open, ...rest]) => {
    const [values, copy] = [rest.slice(0, -1), rest.at(-1)];
    return open === key && JSON.stringify(values) !== JSON.stringify(copy) ? values : dash.no_update;
  };

  (dash.isgen ??= {}).showPage = showPage;
})();
