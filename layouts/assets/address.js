// The address holds the view. Controls and links change it, and callbacks read their parts of it.
// This file loads first, and makes the object that the others add their functions to.
window.dash_clientside ??= {};
window.isgen = dash_clientside.isgen = { set: (id, props) => dash_clientside.set_props(id, props) };
{
  const SHARED = ["space", "population", "generated", "flawed", "metric", "rule", "threshold"];
  const OF_ONE_SPACE = ["zoom", "lasso", "population"];
  const OPEN_SELECT = "input[data-expanded]";
  let mountedPath = null;
  let isDraggingSlider = false;

  const spelt = (query) => (query.size ? `?${query}` : "").replace(/%2C|%3A/g, decodeURIComponent);
  const tieOf = (id) => dash_component_api.getLayout(id)?.props["data-query"];
  const toggled = (list, value) => (list.includes(value) ? list.filter((each) => each !== value) : [...list, value]);

  // A list repeats its key, and an empty value removes it.
  function changed(search, changes) {
    const query = new URLSearchParams(search);
    const isOtherSpace = "space" in changes && String(changes.space ?? "") !== (query.get("space") ?? "");
    if (isOtherSpace) for (const key of OF_ONE_SPACE) query.delete(key);
    for (const [key, wanted] of Object.entries(changes)) {
      const values = [wanted ?? []].flat().filter((value) => value !== "");
      if (String(values) === String(query.getAll(key))) continue;
      query.delete(key);
      for (const value of values) query.append(key, value);
    }
    return spelt(query);
  }

  isgen.query = () => new URLSearchParams(location.search);
  isgen.changeView = (wanted) => isgen.change(wanted.changes);

  isgen.change = (changes, how = "pushState") => {
    const search = changed(location.search, changes);
    if (search === spelt(isgen.query())) return;
    history[how](null, "", location.pathname + search);
    isgen.set("address", { search: location.search });
  };

  function follow(tie, value) {
    const isStale = (key) => tie.clears.some((start) => `${key}.`.startsWith(`${start}.`));
    const stale = [...isgen.query().keys()].filter(isStale).map((key) => [key, null]);
    isgen.set("message", { children: null });
    isgen.change({ ...Object.fromEntries(stale), [tie.key]: value.length === 0 ? tie.ifEmpty : value });
  }

  // This also runs just before each redraw, which would undo a change that Dash has not yet reported.
  isgen.followChangedControls = () => {
    for (const control of document.querySelectorAll("[data-query]")) {
      const id = JSON.parse(control.id);
      const { "data-query": tie, checked, value = checked } = dash_component_api.getLayout(id)?.props ?? {};
      if (!tie || value == null || String(value) === String(tie.drawn)) continue;
      isgen.set(id, { "data-query": { ...tie, drawn: value } });
      follow(tie, value);
    }
  };

  // A slider reports every step of a drag, and only its end belongs in the history.
  isgen.followControls = () => void (isDraggingSlider || isgen.followChangedControls());
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, ({ target }) => {
      if (isDraggingSlider) isgen.followChangedControls();
      isDraggingSlider = type === "pointerdown" && Boolean(target.closest?.(".slider"));
    });
  }

  // Mantine reports a choice some moments later, and a redraw that came in between would undo it.
  function followAtOnce({ target }) {
    const choice = target.closest?.("[role=option], [type=radio], [role=switch]");
    const control = choice?.closest("[role=radiogroup], [role=switch]") ?? document.querySelector(OPEN_SELECT);
    if (!choice || !control?.dataset.query) return;
    const tie = tieOf(JSON.parse(control.id));
    if (choice === control) return follow(tie, choice.checked);
    const value = choice.getAttribute("value");
    if (value !== tie.drawn) follow(tie, Array.isArray(tie.drawn) ? toggled(tie.drawn, value) : value);
  }
  addEventListener("click", followAtOnce, { capture: true });

  // Each store gets the keys that its id lists, and only when they change. See Page.reads.
  isgen.splitAddress = (_search, _path, had) => {
    sessionStorage.setItem(location.pathname, location.search);
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
    }
    if (had.some((part) => part == null)) mountedPath = location.pathname;
    return dash_clientside.callback_context.outputs_list.map(({ id }, index) => {
      const isRead = ([key]) => !id.reads || id.reads.split(" ").includes(key.replace(/\d+$/, ""));
      const part = spelt(new URLSearchParams([...isgen.query()].filter(isRead)));
      return part === had[index] || mountedPath !== location.pathname ? dash_clientside.no_update : part;
    });
  };

  // A link leads to its page as the user left it, with the choices that all pages share.
  function destination(link) {
    const { pathname, searchParams } = new URL(link.dataset.view, location);
    const shared = Object.fromEntries(SHARED.map((key) => [key, isgen.query().get(key)]));
    const left = pathname === location.pathname ? location.search : sessionStorage.getItem(pathname);
    const changes = Object.fromEntries(searchParams);
    return { pathname, changes, href: pathname + changed(changed(left ?? "", shared), changes) };
  }

  for (const type of ["pointerdown", "click"]) {
    document.addEventListener(type, (event) => {
      const link = event.target.closest?.("a[data-view]");
      if (!link) return;
      const { pathname, changes, href } = destination(link);
      link.href = href; // For a new tab, or a copy.
      if (type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      isgen.set("message", { children: null });
      if (pathname === location.pathname) return isgen.change(changes);
      history.pushState(null, "", href);
      dispatchEvent(new PopStateEvent("popstate"));
    });
  }
}
