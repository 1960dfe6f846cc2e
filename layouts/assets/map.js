// Puts the map together from the stores of layouts/map/marks.py, and keeps its zoom in the address.
{
  const MOVES = ["plotly_afterplot", "plotly_relayouting"];
  const shown = { plot: null, base: null, marks: [], clicked: new Set(), held: false };
  let drawn = {};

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

  // A layer's traces come and go with the colouring, so Plotly cannot remember that the user hid it.
  function hiding(traces) {
    const groupOf = (trace) => trace.legendgroup ?? trace.name;
    const hidden = plot()?.data?.filter((trace) => trace.visible === "legendonly" && !trace.customdata);
    const visible = (trace) => (hidden?.map(groupOf).includes(groupOf(trace)) ? "legendonly" : true);
    return traces.map((trace) => ({ ...trace, visible: visible(trace) }));
  }

  function filled(trace) {
    const marks = Object.assign({}, shown.base.marks, ...shown.marks.map((each) => each?.[shown.base.space]));
    marks.targets = [...new Map([...(marks.targets ?? []), ...shown.clicked].map((z) => [`${z}`, z])).values()];
    const points = marks[trace.uid] ?? [];
    return { ...trace, x: points.map(([z1]) => z1), y: points.map(([, z2]) => z2) };
  }

  // The clear plot on top of a large map, which follows its axes and its colours.
  isgen.drawGlass = () => {
    if (!plot()?.on) return;
    const pane = document.getElementById("map-glass"); // Purging it would also end a lasso that is under way.
    if (!shown.base?.glass) return void (pane.data && Plotly.purge(pane));
    if (shown.plot !== plot()) for (const move of MOVES) plot().on(move, isgen.drawGlass);
    shown.plot = plot();
    const [{ glass, space }, { width, height, ...under }] = [shown.base, plot()._fullLayout];
    const [xaxis, yaxis] = [under.xaxis, under.yaxis].map(({ range }) => ({ range: [...range], visible: false }));
    const coloraxis = { ...under.coloraxis, cauto: false, showscale: false };
    const arrivals = dash_component_api.getLayout("arrivals")?.props.data?.[space] ?? [];
    const data = hiding([...arrivals, ...glass.data.map(filled)]).filter(({ x }) => x.length);
    if (!data.length && !pane.data?.length) return; // Spares every step of a drag.
    Plotly.react(pane, data, { ...glass.layout, width, height, xaxis, yaxis, coloraxis }, { staticPlot: true });
  };

  function draw() {
    const page = document.querySelector(".map-page");
    if (!shown.base || !page || shown.held) return;
    if (drawn.page !== page) drawn = {};
    isgen.drawGlass();
    const { figure, underlays, overlays } = shown.base;
    const signature = JSON.stringify([...underlays, ...overlays].map(filled));
    if (drawn.base === shown.base && drawn.signature === signature && drawn.zoom === zoomKey()) return;
    drawn = { page, base: shown.base, signature, zoom: zoomKey() };
    const data = hiding([...underlays.map(filled), ...figure.data, ...overlays.map(filled)]);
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
    drawn.zoom = plot()._fullLayout.xaxis.autorange ? null : rounded(ranges(), 6).join();
    isgen.change({ zoom: drawn.zoom }, "replaceState");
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
    const corners = x.flatMap((z1, index) => [z1, y[index]]);
    isgen.change({ lasso: rounded(corners, 2).join(), aim: "gaps", tab: "generate", move: null });
  };

  isgen.map = {
    plot,
    rounded,
    space: () => shown.base?.space,
    // Redrawing in the middle of a drag would snatch the map from the user's hand.
    hold(holding) {
      shown.held = holding;
      draw();
    },
    // Shows a target before the server knows of it.
    mark: (target) => shown.clicked.add(target) && draw(),
    unmark: (target) => shown.clicked.delete(target) && draw(),
  };
}
