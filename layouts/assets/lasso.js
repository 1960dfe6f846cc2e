// Takes the drag while the map is in lasso mode. Plotly's own lasso would select datasets, not a region.
(() => {
  const isgen = (window.isgen ??= {});
  const STEP_PX = 4;
  let path = null;

  const listen = (type, handler) => window.addEventListener(type, handler, { capture: true, passive: false });
  const isOurs = (event) => isgen.map.covers(event) && isgen.map.lassoing();

  function sketch() {
    const sheet = document.getElementById("lasso-sketch");
    const { left, top } = sheet.getBoundingClientRect();
    const corners = path?.map(({ clientX, clientY }) => `${clientX - left}px ${clientY - top}px`);
    sheet.style.clipPath = corners ? `polygon(${corners.join()})` : "";
  }

  function end() {
    path = null;
    sketch();
    isgen.map.dragTo("pan");
  }

  for (const type of ["mousedown", "touchstart"]) {
    listen(type, (event) => isOurs(event) && (event.stopPropagation(), event.preventDefault()));
  }

  listen("pointerdown", (event) => {
    if (isOurs(event) && event.isPrimary && event.button === 0) path = [event];
  });

  listen("pointermove", (event) => {
    const last = path?.at(-1);
    if (!last || Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < STEP_PX) return;
    path.push(event);
    sketch();
  });

  listen("pointerup", () => {
    if (!path) return;
    const vertices = path.map(isgen.map.coordinates);
    end();
    if (vertices.length < 3) return;
    isgen.set("lasso", { data: { space: isgen.map.space(), vertices } });
    isgen.set("aim", { value: "gaps" });
    isgen.openTab("generate");
  });

  listen("pointercancel", () => path && end());
})();
