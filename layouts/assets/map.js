// Draws the map from the parts in layouts/map_data.py, and answers questions about its geometry.
(() => {
  const isgen = (window.isgen ??= {});
  const shown = { base: null, searches: null, selection: null, reach: null, lasso: null, fresh: null, highlighted: [] };
  // Targets that the server has not listed yet: {target, id}, where the id comes with its answer.
  const pending = new Set();
  let held = false;
  let drawn = {};

  const plot = () => document.querySelector("#instance-map .js-plotly-plot");
  const separated = (lines) => lines.flatMap((line) => [...line, [null, null]]);

  function positionsOf(ids) {
    const wanted = new Set(ids);
    return shown.base.figure.data.flatMap(({ customdata = [], x, y }) =>
      customdata.flatMap((id, index) => (wanted.has(id) ? [[x[index], y[index]]] : [])),
    );
  }

  function overlayPoints() {
    const { newest = 0, spaces = {} } = shown.searches ?? {};
    const { active = [], missed = [], planned = [] } = spaces[shown.base.space] ?? {};
    for (const order of pending) if (order.id <= newest) pending.delete(order);
    const moving = active.filter((search) => search.trail.length);
    const here = (part) => (part?.space === shown.base.space ? part : {});
    const fresh = here(shown.fresh);
    return {
      reachAny: separated(here(shown.reach).any ?? []),
      reachUsual: separated(here(shown.reach).usual ?? []),
      lasso: shown.lasso ? [...shown.lasso, shown.lasso[0]] : [],
      fresh: (fresh.id === shown.selection && fresh.positions) || [],
      planned,
      shortfalls: separated(missed),
      missedTargets: missed.map(([, target]) => target),
      trails: separated(moving.map((search) => search.trail)),
      gaps: separated(moving.filter(({ target }) => target).map(({ trail, target }) => [trail.at(-1), target])),
      targets: [...active, ...pending].map((search) => search.target).filter(Boolean),
      bests: moving.map((search) => search.trail.at(-1)),
      highlighted: positionsOf(shown.highlighted),
      selection: positionsOf([shown.selection]),
    };
  }

  // A layer's traces come and go with the colouring, so Plotly cannot remember that the user hid it.
  function keepingHidden() {
    const keys = plot()?.data?.filter(({ visible, customdata }) => visible === "legendonly" && !customdata);
    const hidden = new Set(keys?.map(({ legendgroup, name }) => legendgroup ?? name));
    return (trace) => ({ ...trace, visible: hidden.has(trace.legendgroup ?? trace.name) ? "legendonly" : true });
  }

  function draw() {
    if (!shown.base || held) return;
    const points = overlayPoints();
    const signature = JSON.stringify(points);
    if (drawn.base === shown.base && drawn.signature === signature) return;
    drawn = { base: shown.base, signature };
    const { data, layout } = shown.base.figure;
    const filled = (trace) => ({
      type: data.find(({ customdata }) => customdata)?.type ?? "scatter",
      ...trace,
      x: points[trace.uid].map(([z1]) => z1),
      y: points[trace.uid].map(([, z2]) => z2),
    });
    // Plotly writes the user's zoom into what it is given, so it gets copies.
    const traces = [...shown.base.underlays.map(filled), ...data, ...shown.base.overlays.map(filled)].map(keepingHidden());
    const dragmode = plot()?.layout?.dragmode ?? layout.dragmode;
    isgen.set("instance-map", { figure: { data: traces, layout: { ...structuredClone(layout), dragmode } } });
  }

  function axes() {
    const { xaxis, yaxis } = plot()._fullLayout;
    return { xaxis, yaxis, area: plot().querySelector(".nsewdrag").getBoundingClientRect() };
  }

  isgen.map = {
    // These describe what is drawn, which can lag behind the controls.
    space: () => shown.base?.space,
    choices: () => shown.base?.choices,
    viewOnly: () => shown.base?.viewOnly,

    covers: (event) => Boolean(shown.base && event.target.matches?.("#instance-map .nsewdrag")),

    // Read from the pointer itself: the position in Plotly's click is that of its last hover, which lags.
    coordinates({ clientX, clientY }) {
      const { xaxis, yaxis, area } = axes();
      return [xaxis.p2d(clientX - area.left), yaxis.p2d(clientY - area.top)];
    },

    datasetAt({ clientX, clientY, pointerType }) {
      const { xaxis, yaxis, area } = axes();
      const slack = pointerType === "touch" ? 8 : plot()._fullLayout.hoverdistance;
      let nearest = { id: null, distance: Infinity };
      for (const { customdata, visible, x, y, marker } of plot().data) {
        if (visible === "legendonly") continue;
        customdata?.forEach((id, index) => {
          const across = area.left + xaxis.d2p(x[index]) - clientX;
          const distance = Math.hypot(across, area.top + yaxis.d2p(y[index]) - clientY);
          if (distance <= Math.min(marker.size / 2 + slack, nearest.distance)) nearest = { id, distance };
        });
      }
      return nearest.id;
    },

    show(parts) {
      Object.assign(shown, parts);
      draw();
    },

    lassoing: () => plot()._fullLayout.dragmode === "lasso",
    dragTo: (dragmode) => window.Plotly.relayout(plot(), { dragmode }),

    resetView: () => window.Plotly.relayout(plot(), { "xaxis.autorange": true, "yaxis.autorange": true }),

    // Redrawing in the middle of a drag would snatch the map from the user's hand.
    hold(holding) {
      held = holding;
      draw();
    },

    // Shows a target at once. The caller then confirms it with its job's id, or withdraws it.
    mark(target) {
      const order = { target };
      pending.add(order);
      draw();
      return {
        confirm: (id) => ((order.id = id), draw()),
        withdraw: () => (pending.delete(order), draw()),
      };
    },
  };

  ((window.dash_clientside ??= {}).isgen ??= {}).showMap = (base, searches, selection, fresh) => {
    document.documentElement.toggleAttribute("data-view-only", Boolean(base?.viewOnly));
    // New results often leave the figure as it was, and comparing is far quicker than drawing.
    const isSame = base === shown.base || JSON.stringify(base) === JSON.stringify(shown.base);
    isgen.map.show({ base: isSame ? shown.base : base, searches, selection, fresh });
  };
})();
