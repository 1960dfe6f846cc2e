// The Data page's uploads. A file stays here, with its corrections, until it is added or discarded.
(() => {
  const isgen = (window.isgen ??= {});
  const KINDS = ["numeric", "categorical", "dropped"];
  const element = (...parts) => isgen.element(...parts);

  let files = [];
  let shown = null;
  let turn = Promise.resolve();

  // One file at a time, so that a folder of large ones does not take all of the server's threads.
  function send(route, entry) {
    const query = new URLSearchParams({ name: entry.file.name, options: JSON.stringify(entry.options) });
    return (turn = turn.then(() => isgen.upload(`tables/${route}?${query}`, entry.file)));
  }

  function refusal({ file }, message) {
    const discard = element("button", "button", "Discard", { "data-action": "discardTable" });
    const head = element("div", "sheet-head", [element("h2", "", file.name), discard]);
    return { view: [head, element("p", "notice bad", message)], summary: "Cannot be added", ready: false };
  }

  async function preview(entry) {
    const asked = (entry.asked = {});
    Object.assign(entry, { summary: "Reading…", ready: false, busy: true });
    draw();
    const answer = await send("preview", entry);
    if (asked !== entry.asked) return;
    Object.assign(entry, answer.refusal ? refusal(entry, answer.refusal) : answer, { busy: false });
    draw();
  }

  async function add(entry) {
    if (!entry.ready) return;
    Object.assign(entry, { summary: "Adding…", ready: false, busy: true });
    draw();
    const answer = await send("add", entry);
    if (!answer.refusal) return discard(entry);
    Object.assign(entry, refusal(entry, answer.refusal), { busy: false });
    draw();
  }

  function discard(entry) {
    files = files.filter((other) => other !== entry);
    if (shown === entry) shown = files[0] ?? null;
    draw();
  }

  function listed(entry, index) {
    const parts = [element("b", "", entry.file.name), element("small", entry.ready || entry.busy ? "" : "bad", entry.summary)];
    const about = { "data-action": "showTable", "data-index": index, ...(entry === shown && { "aria-current": "true" }) };
    return element("button", "button space", parts, about);
  }

  function draw() {
    const ready = files.filter((entry) => entry.ready).length;
    const all = ready > 1 ? element("button", "button primary", `Add ${ready} files`, { "data-action": "addTables" }) : null;
    isgen.paint(document.getElementById("upload-list"), [...files.map(listed), all]);
    const sheet = document.getElementById("upload-preview");
    sheet.ariaBusy = Boolean(shown?.busy);
    isgen.paint(sheet, shown && (shown.view ?? element("span", "badge busy", `Reading ${shown.file.name}`)));
  }

  function take(chosen, { mostBytes, tooLarge }) {
    const entries = [...chosen].map((file) => ({ file, options: {} }));
    files.push(...entries);
    shown = entries[0] ?? shown;
    for (const entry of entries) {
      if (entry.file.size > Number(mostBytes)) Object.assign(entry, refusal(entry, tooLarge));
      else preview(entry);
    }
    draw();
  }

  document.addEventListener("change", ({ target }) => {
    const { readOption, readColumn } = target.dataset ?? {};
    if (readOption === undefined && readColumn === undefined) return;
    const { options } = shown;
    const released = readOption === "class_column" ? target.value : readColumn;
    for (const kind of KINDS) options[kind] = (options[kind] ?? []).filter((name) => name !== released);
    if (readColumn !== undefined) {
      options[target.value]?.push(readColumn);
    } else {
      // The columns get other names, so what was said of the old ones no longer holds.
      if (!["class_column", "decimal"].includes(readOption)) for (const key of [...KINDS, "class_column"]) delete options[key];
      options[readOption] = readOption === "header" && target.value ? target.value === "True" : target.value;
    }
    preview(shown);
  });

  isgen.takesFiles("chooseTables", take, { multiple: true });
  Object.assign(isgen.actions, {
    showTable: ({ index }) => ((shown = files[index]), draw()),
    addTable: () => add(shown),
    addTables: () => files.forEach(add),
    discardTable: () => discard(shown),
    withdrawUpload: ({ id }) => isgen.post(`tables/${id}/withdraw`),
  });
})();
