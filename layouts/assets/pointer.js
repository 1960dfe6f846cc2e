// Tells a click on the map from a drag, a lasso, a double-click and a right-click.
(() => {
  const isgen = (window.isgen ??= {});
  const WAIT_MS = 300;
  const SLOW_DOUBLE_CLICK_MS = 500;
  const STILL_PX = 5;
  const SCROLL_MS = 200;

  let press = null;
  let lastClick = null;
  let scrolling = null;

  const near = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) <= STILL_PX;
  const listen = (type, handler) => window.addEventListener(type, handler, { capture: true, passive: true });

  function click(event) {
    const id = isgen.map.datasetAt(event);
    if (id !== null) {
      isgen.select(id);
      return { event, undo: () => {} };
    }
    const target = isgen.map.coordinates(event);
    const mark = isgen.map.mark(target);
    const timer = setTimeout(() => isgen.generateAt(target, mark), WAIT_MS);
    return { event, undo: () => (clearTimeout(timer), mark.withdraw()) };
  }

  listen("pointerdown", (event) => {
    press = null;
    if (!isgen.map.covers(event) || !event.isPrimary || event.button !== 0 || event.ctrlKey) return;
    isgen.map.hold(true);
    if (isgen.map.lassoing()) return;
    const again =
      lastClick && near(lastClick.event, event) && event.timeStamp - lastClick.event.timeStamp < SLOW_DOUBLE_CLICK_MS;
    if (again) lastClick.undo();
    press = { event, again };
  });

  listen("pointermove", (event) => {
    if (press && !near(press.event, event)) press = null;
    isgen.showReadout(isgen.map.covers(event) ? isgen.map.coordinates(event) : null);
  });

  listen("pointerup", (event) => {
    if (press?.again) {
      lastClick.event = event;
      setTimeout(isgen.map.resetView);
    } else if (press) {
      lastClick = click(event);
    }
    release();
  });

  function release() {
    press = null;
    // Plotly finishes its drag on the mouse event that follows this one.
    setTimeout(() => press || isgen.map.hold(false));
  }

  listen("pointercancel", release);

  listen("wheel", (event) => {
    if (!isgen.map.covers(event)) return;
    isgen.map.hold(true);
    clearTimeout(scrolling);
    scrolling = setTimeout(release, SCROLL_MS);
  });
})();
