// The form of layouts/generate_form.py: what it orders, its lasso, and the reach of its settings.
(() => {
  const isgen = (window.isgen ??= {});
  const TYPING_MS = 250;
  const root = document.documentElement;
  let lasso = null;
  let reachAsked = null;

  // Read from the document, because Dash's copy of a field lags behind fast typing.
  const valueOf = (id) => (document.querySelector(`#${id} :checked`) ?? document.getElementById(id)).value;
  const fields = () => [...document.querySelectorAll("[data-setting]")];
  const settings = () => Object.fromEntries(fields().map((field) => [field.dataset.setting, valueOf(field.id)]));

  const aimAt = (target) =>
    valueOf("aim") === "duel" ? { target, favour: valueOf("favoured-algorithm"), over: valueOf("rival-algorithm") } : { target };

  function typedAim() {
    if (valueOf("aim") !== "gaps") return aimAt([valueOf("target-z1"), valueOf("target-z2")]);
    return { gaps: valueOf("gap-count"), within: lasso };
  }

  isgen.form = { valueOf, settings, aimAt, typedAim };

  Object.assign((isgen.actions ??= {}), {
    drawLasso: () => isgen.map.dragTo("lasso"),
    clearLasso: () => isgen.set("lasso", { data: null }),
    swapAlgorithms() {
      const { favour, over } = aimAt(null);
      isgen.set("favoured-algorithm", { value: over });
      isgen.set("rival-algorithm", { value: favour });
    },
    resetSettings() {
      for (const field of fields()) isgen.set(field.id, { value: field.dataset.automatic });
      isgen.refuse(null);
    },
  });

  // A lasso holds in the space that it was drawn in.
  function showAim(aim, drawn, base) {
    if (root.dataset.aim !== aim) isgen.refuse(null);
    lasso = drawn && drawn.space === base?.space ? drawn.vertices : null;
    root.dataset.aim = aim;
    root.toggleAttribute("data-lasso", Boolean(lasso));
    isgen.map.show({ lasso: aim === "gaps" ? lasso : null });
  }

  function followSettings(base) {
    if (!base) return;
    const wanted = { ...settings(), seed: "" };
    const question = JSON.stringify([base.space, wanted]);
    if (question === reachAsked) return;
    const pause = reachAsked ? TYPING_MS : 0;
    reachAsked = question;
    setTimeout(async () => {
      if (question !== reachAsked) return;
      const reach = await isgen.ask("reach", { settings: wanted, choices: base.choices });
      if (question !== reachAsked) return;
      isgen.map.show({ reach: { ...reach, space: base.space } });
      if (reach.unanswered) reachAsked = null; // So ask again at the next redraw.
    }, pause);
  }

  Object.assign(((window.dash_clientside ??= {}).isgen ??= {}), { showAim, followSettings });
})();
