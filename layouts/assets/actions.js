// What the page's buttons do. A button names its handler in data-action.
(() => {
  const isgen = (window.isgen ??= {});
  const HINT_KEY = "isgen-hint-seen";
  const DOWNLOAD_MS = 60000;

  const refuse = (message) => isgen.set("refusal", { children: message ?? null });

  function openTab(name) {
    isgen.set("panel", { value: name });
    document.querySelector(`[role=tabpanel][id$="${name}"]`)?.scrollTo(0, 0);
  }

  function hideHint() {
    localStorage.setItem(HINT_KEY, "yes");
    document.documentElement.toggleAttribute("data-hint-seen", true);
  }

  async function submit(aim, mark) {
    const settings = isgen.form.settings();
    openTab("generate");
    // The tab opens on the reason.
    if (isgen.map.viewOnly()) return mark?.withdraw();
    const { id, refusal } = await isgen.post("gaps" in aim ? "batches" : "jobs", { ...aim, settings, choices: isgen.map.choices() });
    refuse(refusal);
    if (refusal) return mark?.withdraw();
    mark?.confirm(id);
    hideHint();
  }

  Object.assign(isgen, { openTab, refuse });
  isgen.generateAt = (target, mark) => submit(isgen.form.aimAt(target), mark);

  isgen.select = (id) => {
    isgen.set("selection", { data: id });
    openTab("dataset");
  };

  isgen.highlight = (highlighted) => {
    isgen.map.show({ highlighted });
    document.documentElement.toggleAttribute("data-highlighted", highlighted.length > 0);
  };

  // A stored dataset's id is a number, and the key of a table's row is text.
  const keyOf = (text) => (/^\d+$/.test(text) ? Number(text) : text);

  isgen.showFootprint = (algorithm, kind) => {
    isgen.set("footprint-algorithm", { value: algorithm });
    isgen.set("footprint-kind", { value: kind });
    openTab("layers");
  };

  async function fetchPublished() {
    isgen.set("published-status", { children: "Downloading…", className: "notice info" });
    const { refusal } = await isgen.post("published", {}, DOWNLOAD_MS);
    isgen.set("published-status", { children: refusal ?? null, className: "notice bad" });
  }

  const changeJob = async (id, change) => refuse((await isgen.post(`jobs/${id}/${change}`)).refusal);

  const actions = Object.assign((isgen.actions ??= {}), {
    hideHint,
    clearHighlight: () => isgen.highlight([]),
    fetchPublished,
    evaluate: ({ id }) => isgen.post(`datasets/${id}/evaluate`),
    select: ({ id }) => isgen.select(Number(id)),
    like: ({ id, match }) => submit({ like: keyOf(id), match }),
    cancel: ({ id }) => changeJob(id, "cancel"),
    dismiss: ({ id }) => changeJob(id, "dismiss"),
    keep: () => isgen.set("delete-dialog", { opened: false }),
    askToDelete({ name }) {
      isgen.set("delete-name", { children: name });
      isgen.set("delete-dialog", { opened: true });
    },
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-action]");
    if (button) actions[button.dataset.action](button.dataset);
  });

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "generate") return;
    event.preventDefault();
    submit(isgen.form.typedAim());
  });

  ((window.dash_clientside ??= {}).isgen ??= {}).openFound = (id) => {
    if (!id) return;
    isgen.select(keyOf(id));
    isgen.set("find", { value: null, searchValue: "" });
  };

  if (localStorage.getItem(HINT_KEY)) hideHint();
})();
