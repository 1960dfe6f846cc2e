// Tells a click on the map from a drag, a lasso, a double-click and a right-click.
{
  const MS = { doubleClick: 200, slowDoubleClick: 500, rest: 120, scroll: 200 };
  const STILL_PX = 5;
  const { plot, hold } = isgen.map;
  const spots = [];
  let press, lastClick, scrolling, resting, sending;

  const listen = (type, handler) => addEventListener(type, handler, { capture: true, passive: true });
  const isOnMap = (event) => isgen.map.space() && event.target.matches?.("#instance-map .nsewdrag");
  const near = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= STILL_PX;

  // Read from the pointer itself: the position in Plotly's click is that of its last hover, which lags.
  function locate({ clientX, clientY }) {
    const { xaxis, yaxis } = plot()._fullLayout;
    const { left, top } = plot().querySelector(".nsewdrag").getBoundingClientRect();
    const z = isgen.map.rounded([xaxis.p2d(clientX - left), yaxis.p2d(clientY - top)], 3);
    return { z, pixelsTo: (x, y) => Math.hypot(left + xaxis.d2p(x) - clientX, top + yaxis.d2p(y) - clientY) };
  }

  function datasetAt(event) {
    const [{ pixelsTo }, slack] = [locate(event), event.pointerType === "touch" ? 8 : 2];
    let nearest = { distance: Infinity };
    const traces = [...plot().data, ...(document.getElementById("map-live").data ?? [])];
    for (const { customdata, x, y, marker } of traces.filter(({ visible }) => visible !== "legendonly")) {
      customdata?.forEach((id, index) => {
        const distance = pixelsTo(x[index], y[index]);
        if (distance <= Math.min(marker.size / 2 + slack, nearest.distance)) nearest = { id, distance };
      });
    }
    return nearest.id;
  }

  // Dash merges a callback's rapid triggers, so clicks wait here until the last ones have been answered.
  isgen.sendClicks = (isBusy) => {
    if (!plot()) spots.length = 0; // The user has left the map since the click.
    sending = Boolean(isBusy || spots.length);
    if (isBusy || !spots.length) return;
    isgen.set("clicks", { data: { spots: spots.splice(0), space: isgen.map.space(), at: Date.now() } });
  };

  // Shows where a click was, before the server knows of it.
  function ringAt({ clientX, clientY }) {
    const map = plot().closest(".map");
    const { left, top } = map.getBoundingClientRect();
    const ring = Object.assign(document.createElement("div"), { className: "click-ring" });
    Object.assign(ring.style, { left: `${clientX - left}px`, top: `${clientY - top}px` });
    ring.addEventListener("animationend", () => ring.remove());
    return map.appendChild(ring);
  }

  function click(event) {
    const dataset = datasetAt(event);
    if (dataset !== undefined) return isgen.change({ dataset, tab: null });
    const { z } = locate(event);
    clearTimeout(resting); // Advice for the spot would hold up its search.
    const ring = ringAt(event);
    const timer = setTimeout(() => spots.push(z) && !sending && isgen.sendClicks(false), MS.doubleClick);
    return function undo() {
      clearTimeout(timer);
      ring.remove();
    };
  }

  function release() {
    press = null;
    setTimeout(() => press || hold(false)); // Plotly finishes its drag on the mouse event after this one.
  }

  listen("pointerdown", (event) => {
    if (!isOnMap(event) || !event.isPrimary || event.button !== 0 || event.ctrlKey) return;
    hold(true);
    if (plot()._fullLayout.dragmode === "lasso") return;
    const isSoon = event.timeStamp - lastClick?.event.timeStamp < MS.slowDoubleClick;
    press = { event, again: isSoon && near(lastClick.event, event) };
    if (press.again) lastClick.undo?.();
  });

  listen("pointerup", (event) => {
    if (press?.again) isgen.change({ zoom: null }, "replaceState");
    if (press) lastClick = { event, undo: press.again ? null : click(event) };
    release();
  });
  listen("pointercancel", release);

  listen("pointermove", (event) => {
    if (press && !near(press.event, event)) press = null;
    const readout = document.getElementById("pointer-position");
    const z = isOnMap(event) ? locate(event).z : null;
    if (!readout || !(z || readout.textContent)) return;
    readout.textContent = z ? `z1 ${z[0].toFixed(2)}   z2 ${z[1].toFixed(2)}`.replaceAll("-", "−") : "";
    clearTimeout(resting);
    resting = setTimeout(() => plot() && isgen.set("pointer", { data: z }), MS.rest);
  });

  listen("wheel", (event) => {
    if (!isOnMap(event)) return;
    hold(true);
    clearTimeout(scrolling);
    scrolling = setTimeout(release, MS.scroll);
  });
}
