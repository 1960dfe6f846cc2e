// What the page's buttons do. A button names its handler in data-action.
(() => {
  const isgen = (window.isgen ??= {});
  const HINT_KEY = "isgen-hint-seen";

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
    const { id, refusal } = await isgen.post("jobs", { ...aim, settings });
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

  const changeJob = async (id, change) => refuse((await isgen.post(`jobs/${id}/${change}`)).refusal);

  const actions = {
    hideHint,
    select: ({ id }) => isgen.select(Number(id)),
    like: ({ id, match }) => submit({ like: Number(id), match }),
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
  };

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
    isgen.select(Number(id));
    isgen.set("find", { value: null, searchValue: "" });
  };

  if (localStorage.getItem(HINT_KEY)) hideHint();
})();
