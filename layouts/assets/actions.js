// What the page's buttons do. A button names its handler in data-action.
(() => {
  const isgen = (window.isgen ??= {});
  const HINT_KEY = "isgen-hint-seen";
  const DOWNLOAD_MS = 60000;

  // Read from the document, because Dash's copy of a field lags behind fast typing.
  const valueOf = (id) => (document.querySelector(`#${id} :checked`) ?? document.getElementById(id)).value;
  const settingFields = () => [...document.querySelectorAll("[data-setting]")];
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
    const settings = Object.fromEntries(settingFields().map((field) => [field.dataset.setting, valueOf(field.id)]));
    openTab("generate");
    // The tab opens on the reason.
    if (isgen.map.viewOnly()) return mark?.withdraw();
    const { id, refusal } = await isgen.post("jobs", { ...aim, settings, choices: isgen.map.choices() });
    refuse(refusal);
    if (refusal) return mark?.withdraw();
    mark?.confirm(id);
    hideHint();
  }

  isgen.generateAt = (target, mark) => submit({ target }, mark);

  isgen.select = (id) => {
    isgen.set("selection", { data: id });
    openTab("dataset");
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
    fetchPublished,
    evaluate: ({ id }) => isgen.post(`datasets/${id}/evaluate`).then(isgen.redraw),
    select: ({ id }) => isgen.select(Number(id)),
    like: ({ id, match }) => submit({ like: keyOf(id), match }),
    cancel: ({ id }) => changeJob(id, "cancel"),
    dismiss: ({ id }) => changeJob(id, "dismiss"),
    keep: () => isgen.set("delete-dialog", { opened: false }),
    askToDelete({ name }) {
      isgen.set("delete-name", { children: name });
      isgen.set("delete-dialog", { opened: true });
    },
    resetSettings() {
      for (const field of settingFields()) isgen.set(field.id, { value: field.dataset.automatic });
      refuse(null);
    },
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-action]");
    if (button) actions[button.dataset.action](button.dataset);
  });

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "generate") return;
    event.preventDefault();
    submit({ target: [valueOf("target-z1"), valueOf("target-z2")] });
  });

  ((window.dash_clientside ??= {}).isgen ??= {}).openFound = (id) => {
    if (!id) return;
    isgen.select(keyOf(id));
    isgen.set("find", { value: null, searchValue: "" });
  };

  if (localStorage.getItem(HINT_KEY)) hideHint();
})();
