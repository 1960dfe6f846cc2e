// Puts the map together from the stores of layouts/map/marks.py, and keeps its zoom in the address.
{
  const shown = { base: null, marks: [], clicked: [] };
  let held = false;
  let drawn = {};
  let ownZoom = null;

  const plot = () => document.querySelector("#instance-map .js-plotly-plot");
  const zoomKey = () => isgen.query().get("zoom");
  const ranges = () => [...plot()._fullLayout.xaxis.range, ...plot()._fullLayout.yaxis.range];
  const rounded = (numbers, decimals) => numbers.map((number) => Number(number.toFixed(decimals)));

  function zoomed(layout) {
    const zoom = zoomKey()?.split(",").map(Number);
    if (zoom?.length !== 4 || !zoom.every(Number.isFinite)) return layout;
    const axis = (name, range) => ({ ...layout[name], range, autorange: false });
    return { ...layout, xaxis: axis("xaxis", zoom.slice(0, 2)), yaxis: axis("yaxis", zoom.slice(2)) };
  }

  function draw() {
    const page = document.querySelector(".map-page");
    if (!shown.base || !page || held) return;
    if (drawn.page !== page) drawn = {};
    const { figure, underlays, overlays, space, marks } = shown.base;
    const points = Object.assign({}, marks, ...shown.marks.map((each) => each?.[space]));
    points.targets = [...new Map([...(points.targets ?? []), ...shown.clicked].map((z) => [`${z}`, z])).values()];
    const signature = JSON.stringify(Object.entries(points).filter(([, each]) => each.length));
    if (drawn.base === shown.base && drawn.signature === signature && ownZoom === zoomKey()) return;
    [drawn, ownZoom] = [{ page, base: shown.base, signature }, zoomKey()];

    const filled = (trace) => ({
      type: figure.data.find(({ customdata }) => customdata)?.type ?? "scatter",
      ...trace,
      x: (points[trace.uid] ?? []).map(([z1]) => z1),
      y: (points[trace.uid] ?? []).map(([, z2]) => z2),
    });
    // A layer's traces come and go with the colouring, so Plotly cannot remember that the user hid it.
    const groupOf = (trace) => trace.legendgroup ?? trace.name;
    const hidden = plot()?.data?.filter((trace) => trace.visible === "legendonly" && !trace.customdata);
    const visible = (trace) => (hidden?.map(groupOf).includes(groupOf(trace)) ? "legendonly" : true);
    const traces = [...underlays.map(filled), ...figure.data, ...overlays.map(filled)];
    const data = traces.map((trace) => ({ ...trace, visible: visible(trace) }));
    const dragmode = plot()?.layout?.dragmode ?? figure.layout.dragmode;
    isgen.set("instance-map", { figure: { data, layout: zoomed({ ...figure.layout, dragmode, uirevision: null }) } });
  }

  isgen.showMap = (base, _zoom, ...marks) => {
    // New results often leave the figure as it was, and comparing is far quicker than drawing.
    if (base !== shown.base && JSON.stringify(base) !== JSON.stringify(shown.base)) shown.base = base;
    shown.marks = marks;
    draw();
  };

  isgen.keepZoom = (change) => {
    if (!Object.keys(change ?? {}).some((key) => key.includes("axis"))) return;
    ownZoom = plot()._fullLayout.xaxis.autorange ? null : rounded(ranges(), 6).join();
    isgen.change({ zoom: ownZoom }, "replaceState");
  };

  isgen.reveal = (wanted) => {
    const [now, points] = [ranges(), wanted?.points ?? []];
    const span = (axis, margin) => [
      Math.min(now[2 * axis], ...points.map((z) => z[axis] - margin)),
      Math.max(now[2 * axis + 1], ...points.map((z) => z[axis] + margin)),
    ];
    if (String([span(0, 0), span(1, 0)]) === String(now)) return;
    isgen.change({ zoom: rounded([...span(0, 0.3), ...span(1, 0.3)], 2).join() }, "replaceState");
  };

  isgen.startLasso = (clicks) => void (clicks && Plotly.relayout(plot(), { dragmode: "lasso" }));

  isgen.keepLasso = (selected) => {
    const { x, y } = selected?.lassoPoints ?? {};
    if (!x) return;
    drawn = {}; // Drawing again takes Plotly's selection away.
    Plotly.relayout(plot(), { dragmode: "pan" }).then(draw);
    const lasso = rounded(
      x.flatMap((z1, index) => [z1, y[index]]),
      2,
    );
    isgen.change({ lasso: lasso.join(), aim: "gaps", tab: "generate", move: null });
  };

  isgen.map = {
    plot,
    rounded,
    space: () => shown.base?.space,
    // Redrawing in the middle of a drag would snatch the map from the user's hand.
    hold(holding) {
      held = holding;
      draw();
    },
    // Shows a target before the server knows of it, and returns a function that takes it away.
    mark(target) {
      shown.clicked.push(target);
      draw();
      return () => {
        shown.clicked = shown.clicked.filter((other) => other !== target);
        draw();
      };
    },
  };
}
