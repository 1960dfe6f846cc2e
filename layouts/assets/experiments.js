// The Experiments page. It keeps what was asked in each view, and paints what the server answers.
(() => {
  const isgen = (window.isgen ??= {});
  const PATIENCE_MS = 120000; // The first tree waits for J48 to compile.
  const KEY = "isgen-questions";
  const byId = (id) => document.getElementById(id);
  const failure = (refusal) => isgen.element("p", "notice bad", refusal);

  const state = { view: "dataset", asked: {}, ...JSON.parse(sessionStorage.getItem(KEY)) };
  const asked = () => (state.asked[state.view] ??= {});
  let latest = null;
  let sql = null;
  let picked = [];
  let openRecord = null;

  async function ask() {
    sessionStorage.setItem(KEY, JSON.stringify(state));
    byId("experiments").dataset.view = state.view;
    for (const button of document.querySelectorAll(".views button")) {
      button.ariaCurrent = button.dataset.view === state.view ? "true" : null;
    }
    const mine = (latest = {});
    if (state.view === "sweeps") return;
    byId("answer").ariaBusy = true;
    const scheme = document.documentElement.dataset.mantineColorScheme;
    const route = state.view === "console" ? "console" : "ask";
    const answer = await isgen.ask(`experiments/${route}`, { ...asked(), view: state.view, scheme }, PATIENCE_MS);
    if (mine === latest) show(answer.refusal ? { finding: failure(answer.refusal) } : answer);
  }

  function show(answer) {
    if (answer.question) isgen.paint(byId("question"), answer.question);
    if (answer.constraints) asked().constraints = answer.constraints;
    for (const part of ["finding", "evidence", "schema"]) isgen.paint(byId(part), answer[part]);
    isgen.set("chart-holder", { hidden: !answer.figure });
    if (answer.figure) isgen.set("answer-chart", { figure: answer.figure, style: { height: answer.figure.layout.height } });
    isgen.set("answer-grid", { children: answer.grid ?? null });
    sql = answer.sql;
    pick([]);
    byId("answer").ariaBusy = false;
  }

  function pick(points) {
    picked = [...new Set(points.map(({ customdata }) => customdata?.[1]).filter(Boolean))];
    const label = `Highlight ${picked.length} ${picked.length === 1 ? "dataset" : "datasets"} on the map`;
    const button = isgen.element("button", "button primary", label, { "data-action": "highlightPicked" });
    isgen.paint(byId("picked"), picked.length ? button : null);
  }

  async function showRecord(id) {
    openRecord = id;
    const { view, refusal } = await isgen.ask(`experiments/${id}`, {});
    if (id !== openRecord) return;
    isgen.set("record-dialog", { opened: true, title: `Experiment ${id}` });
    isgen.set("record", { children: view ?? refusal });
  }

  function runSql(text) {
    if (byId("sql")) byId("sql").value = text;
    state.view = "console";
    state.asked.console = { sql: text };
    ask();
  }

  document.addEventListener("change", ({ target }) => {
    const { ask: name, index, part } = target.dataset ?? {};
    if (name === undefined) return;
    if (name === "example") return target.value && runSql(target.value);
    if (name === "constraint") asked().constraints.push({ name: target.value, operator: state.view === "property" ? ">" : "=" });
    else if (name === "constraints") asked().constraints[index][part] = target.value;
    else asked()[name] = target.value;
    ask();
  });

  for (const type of ["click", "keydown"]) {
    document.addEventListener(type, (event) => {
      if (type === "keydown" && event.key !== "Enter") return;
      const cell = event.target.closest?.("#answer-grid .eid");
      if (cell && Number(cell.textContent)) showRecord(Number(cell.textContent));
      if (type === "keydown" && event.target.id === "sql" && (event.ctrlKey || event.metaKey)) runSql(event.target.value);
    });
  }

  const tell = ({ refusal }) => isgen.set("sweep-refusal", { children: refusal ?? "" });

  Object.assign((isgen.actions ??= {}), {
    showView: ({ view }) => ((state.view = view), ask()),
    removeConstraint: ({ index }) => (asked().constraints.splice(index, 1), ask()),
    runSql: () => runSql(byId("sql").value),
    editSql: () => runSql(sql),
    async exportAnswer() {
      const { refusal } = await isgen.download("experiments/csv", { sql });
      if (refusal) isgen.paint(byId("picked"), failure(refusal));
    },
    highlightPicked() {
      isgen.highlight(picked);
      isgen.goTo("/");
    },
    async verifyExperiment({ id }) {
      const { refusal } = await isgen.post(`experiments/${id}/verify`);
      if (refusal) isgen.set("record", { children: refusal });
    },
    changeSweep: ({ id, change }) => isgen.post(`jobs/${id}/${change}`).then(tell),
    resumeSweep: ({ id }) => isgen.post(`sweeps/${id}/resume`, {}, PATIENCE_MS).then(tell),
    scoreMetric: ({ metric }) => isgen.post("metrics", { metric }).then(tell),
  });

  // A link out of the dialog must not leave it open over the map.
  document.addEventListener("click", (event) => {
    if (event.target.closest?.("#record [data-dataset-link]")) isgen.set("record-dialog", { opened: false });
  });

  let scheme = null;
  Object.assign(((window.dash_clientside ??= {}).isgen ??= {}), {
    // New data does not redraw an answer under the user's hands. A new colour scheme does.
    askAgain(wanted) {
      if (!wanted?.[1] || wanted[0] === scheme) return;
      [scheme] = wanted;
      ask();
    },
    reopenRecord: () => void (byId("record") && openRecord && showRecord(openRecord)),
    pickPoints: (selection) => pick(selection?.points ?? []),
    openPoint(click) {
      const [point] = click?.points ?? [];
      if (point?.customdata?.[1]) pick([point]);
      else if (point?.customdata?.[0]) showRecord(point.customdata[0]);
    },
  });
})();
