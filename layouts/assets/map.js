// Puts the map's figure together from the stores of layouts/map/marks.py, and keeps its zoom in the address.
// Everything is read from the page's own components, so nothing outlives the page.
{
  const plot = () => document.querySelector("#instance-map .js-plotly-plot");
  const rounded = (numbers, decimals) => numbers.map((number) => Number(number.toFixed(decimals)));
  const ranges = ({ xaxis, yaxis }) => [...xaxis.range, ...yaxis.range];

  function stored(id) {
    try {
      return dash_component_api.getLayout(id).props.data;
    } catch {
      return undefined; // Dash throws for a store that is not on the open page.
    }
  }

  // The zoom as the address spells it, or null for the whole map.
  function zoomOf(layout) {
    const isZoomed = layout.xaxis.range && layout.yaxis.range && !layout.xaxis.autorange;
    return isZoomed ? rounded(ranges(layout), 6).join() : null;
  }

  function zoomedAsInAddress(layout) {
    const zoom = isgen.query().get("zoom")?.split(",").map(Number);
    if (zoom?.length !== 4 || !zoom.every(Number.isFinite)) return layout;
    const axis = (name, range) => ({ ...layout[name], range, autorange: false });
    return { ...layout, xaxis: axis("xaxis", zoom.slice(0, 2)), yaxis: axis("yaxis", zoom.slice(2)) };
  }

  // A layer's traces come and go with the colouring, so Plotly cannot remember that the user hid it.
  function keepingHidden(traces) {
    const groupOf = (trace) => trace.legendgroup ?? trace.name;
    const isHiddenLayer = (trace) => trace.visible === "legendonly" && !trace.customdata;
    const hidden = (plot()?.data ?? []).filter(isHiddenLayer).map(groupOf);
    return traces.map((trace) => ({ ...trace, visible: hidden.includes(groupOf(trace)) ? "legendonly" : true }));
  }

  // Gives each empty trace the points that the marks hold under its uid.
  function filled(traces, base, marks) {
    const pointsByUid = Object.assign({}, base.marks, ...marks.map((bySpace) => bySpace?.[base.space]));
    return traces.map((trace) => {
      const points = pointsByUid[trace.uid] ?? [];
      return { ...trace, x: points.map(([z1]) => z1), y: points.map(([, z2]) => z2) };
    });
  }

  isgen.mapFigure = (base, isHeld, _zoom, reach, searches, selection, lasso, current) => {
    // Redrawing in the middle of a drag would move the map under the user's hand.
    if (!base || isHeld) return dash_clientside.no_update;
    const marks = [reach, searches, selection, lasso];
    const underlays = filled(base.underlays, base, marks);
    const overlays = filled(base.overlays, base, marks);
    const layout = zoomedAsInAddress({
      ...base.figure.layout,
      dragmode: plot()?.layout?.dragmode ?? base.figure.layout.dragmode,
      uirevision: null,
      meta: JSON.stringify([base.version, underlays, overlays]),
    });
    // Comparing is far quicker than drawing. The graph's own figure says what it already has.
    const isUnchanged = layout.meta === current.layout.meta && zoomOf(layout) === zoomOf(current.layout);
    if (isUnchanged) return dash_clientside.no_update;
    return { data: keepingHidden([...underlays, ...base.figure.data, ...overlays]), layout };
  };

  // The transparent plot on top of a large map, which follows its axes and its colours.
  function drawLivePlot() {
    const [base, element] = [stored("map-base"), document.getElementById("map-live")];
    if (!element) return;
    const traces = base?.live
      ? [...(stored("arrivals")?.[base.space] ?? []), ...filled(base.live.data, base, [stored("searches-marks")])]
      : [];
    const data = keepingHidden(traces).filter(({ x }) => x.length);
    if (!data.length && !element.data?.length) return; // This spares every step of a drag.
    if (!base?.live) return void Plotly.purge(element);
    const { width, height, xaxis, yaxis, coloraxis } = plot()._fullLayout;
    const layout = {
      ...base.live.layout,
      width,
      height,
      xaxis: { range: [...xaxis.range], visible: false },
      yaxis: { range: [...yaxis.range], visible: false },
      coloraxis: { ...coloraxis, cauto: false, showscale: false },
    };
    Plotly.react(element, data, layout, { staticPlot: true });
  }

  isgen.updateLivePlot = (isHeld) => {
    if (!plot()?.on) return;
    for (const event of ["plotly_afterplot", "plotly_relayouting"]) {
      plot().removeListener(event, drawLivePlot);
      plot().on(event, drawLivePlot);
    }
    if (!isHeld) drawLivePlot();
  };

  isgen.keepZoom = (change) => {
    if (!plot() || !Object.keys(change ?? {}).some((key) => key.includes("axis"))) return;
    isgen.change({ zoom: zoomOf(plot()._fullLayout) }, "replaceState");
  };

  // Widens the view until it holds these points.
  isgen.reveal = (wanted) => {
    if (!wanted?.points || !plot()?._fullLayout) return;
    const now = ranges(plot()._fullLayout);
    const span = (axis, margin) => [
      Math.min(now[2 * axis], ...wanted.points.map((z) => z[axis] - margin)),
      Math.max(now[2 * axis + 1], ...wanted.points.map((z) => z[axis] + margin)),
    ];
    if (String([span(0, 0), span(1, 0)]) === String(now)) return;
    isgen.change({ zoom: rounded([...span(0, 0.3), ...span(1, 0.3)], 2).join() }, "replaceState");
  };

  isgen.startLasso = (clicks) => void (clicks && Plotly.relayout(plot(), { dragmode: "lasso" }));

  isgen.keepLasso = (selected) => {
    const { x, y } = selected?.lassoPoints ?? {};
    if (!x) return;
    // The address keeps the outline, so Plotly's own selection can go.
    Plotly.update(plot(), { selectedpoints: null }, { dragmode: "pan", selections: [] });
    const corners = x.flatMap((z1, index) => [z1, y[index]]);
    isgen.change({ lasso: rounded(corners, 2).join(), aim: "gaps", tab: "generate", move: null });
  };

  isgen.map = {
    plot,
    rounded,
    space: () => stored("map-base")?.space,
    hold(isHeld) {
      if (stored("map-held") === !isHeld) isgen.set("map-held", { data: isHeld });
    },
  };
}
