// Keeps the controls of layouts/choices.py, on whichever page, in step with the one store behind them.
(() => {
  const isgen = (window.isgen ??= {});
  const dash = (window.dash_clientside ??= {});
  let chosen = {};
  let offered = null;

  isgen.choose = (changes) => isgen.set("choices", { data: (chosen = { ...chosen, ...changes }) });

  const nameOf = (id) => id.choice ?? id.offer ?? id.switch ?? id.readout;
  const pick = (options, wanted) => options.find(({ value }) => value === wanted) ?? options[0];

  function userChanges(controls) {
    const touched = new Set(dash.callback_context.triggered.map(({ prop_id }) => prop_id));
    const key = ({ id, property }) => `${JSON.stringify(id, Object.keys(id).sort())}.${property}`;
    const changed = controls.filter((control) => touched.has(key(control)) && control.value != null);
    return Object.fromEntries(changed.map(({ id, value }) => [nameOf(id), value]));
  }

  function shareChoices(_choices, _switches, _offers, stored, spaces, defaults) {
    const { inputs_list: inputs, outputs_list: outputs } = dash.callback_context;
    const groups = inputs.slice(0, 3);
    const changes = userChanges(groups.flat());
    chosen = { ...defaults, ...stored, ...changes };

    // A space or a table that has gone gives way to the first on offer, as in callbacks/choices.py.
    const space = spaces && pick(spaces, chosen.space);
    const population = space && pick(space.populations, chosen.population);
    const shown = { ...chosen, space: space?.value ?? null, population: population?.value ?? null };
    const options = { space: spaces?.map(({ value, label }) => ({ value, label })), population: space?.populations };
    Object.assign(document.documentElement.dataset, { rule: shown.rule, population: shown.population });

    const sameOptions = offered === JSON.stringify(options);
    offered = JSON.stringify(options);

    const update = ({ id, value }) => (value === shown[nameOf(id)] ? dash.no_update : shown[nameOf(id)]);
    return [
      ...groups.map((group) => group.map(update)),
      outputs[3].map(({ id }) => (sameOptions ? dash.no_update : (options[nameOf(id)] ?? []))),
      outputs[4].map(({ id }) => Number(shown[nameOf(id)]).toFixed(2)),
      Object.keys(changes).length ? chosen : dash.no_update,
    ];
  }

  (dash.isgen ??= {}).shareChoices = shareChoices;
})();
