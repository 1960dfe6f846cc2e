// What every page needs and Dash does not offer.
isgen.nothing = () => null;

// A double-click, or a held key, acts once. Its second half must not hit what has taken the button's place.
for (const type of ["mousedown", "click", "keydown"]) {
  const swallow = (event) => {
    const isSecond = event.detail > 1 && event.target.closest?.(".button, [role=menuitem], .mantine-Modal-overlay");
    if (!isSecond && !(event.repeat && event.key === "Enter" && !event.target.matches("textarea"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, swallow, { capture: true });
}

// A redraw just after a click resets the button's count before Dash has read it. The store outlasts that.
addEventListener("click", ({ target }) => {
  const button = target.closest?.(`[id*='"press":']`);
  if (button) isgen.set("last-press", { data: JSON.parse(button.id) });
});

// Mantine reports a field's text a moment after it is typed, so a quick Enter or click would send the old text.
function reportTyping() {
  for (const { id, value } of document.querySelectorAll("[data-typed]")) {
    if (value !== dash_component_api.getLayout(id)?.props.value) isgen.set(id, { value });
  }
}
addEventListener("pointerdown", reportTyping, { capture: true });

// Enter presses a small form's button, and opens a run from the grid. In a text area it takes Ctrl as well.
function pressEnter({ key, target, ctrlKey, metaKey }) {
  if (key !== "Enter") return;
  reportTyping();
  if (target.matches(".ag-cell.run")) target.click();
  if (target.matches("input") || ctrlKey || metaKey) target.closest(".form")?.querySelector("[data-on-enter]").click();
}
addEventListener("keydown", pressEnter, { capture: true });

// Dash calls this with every callback's answer, just before it changes the page.
isgen.callbackResolved = (callback, result) => {
  if (callback.output.includes(".children")) isgen.followChangedControls();
  checkConnection(callback, result);
};

// The pulse's failure is a lost connection, or a changed token.
async function checkConnection({ output, running }, { error }) {
  // When a request gets no answer, Dash leaves the callback's `running` props as they were.
  const stuck = Object.entries((error && running?.runningOff) || {});
  for (const [name, value] of stuck) isgen.set(name.split(".")[0], { [name.split(".")[1]]: value });
  if (output !== "seen.data") return;
  const root = document.documentElement;
  if (!error && root.hasAttribute("data-offline")) setTimeout(() => isgen.set("seen", { data: {} }));
  root.toggleAttribute("data-offline", Boolean(error));
  if (error && (await fetch(location, { method: "HEAD" }).catch(() => null))?.status === 401) location.reload();
}

// Setting a store to the value that it has still runs the callbacks that read it.
isgen.readAgain = () => {
  for (const { id, value } of dash_clientside.callback_context.states_list.flat()) isgen.set(id, { data: value });
};

isgen.reload = () => location.reload();

isgen.savePng = async (picture) => {
  if (!picture) return;
  const image = Object.assign(new Image(), { src: picture.svg });
  await image.decode();
  const size = { width: 3 * image.width, height: 3 * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: picture.name }).click();
};

// Two controls that show one choice: whichever the user changed gives its value to both.
isgen.keepAlike = (first, second) => {
  const { triggered, inputs_list: inputs } = dash_clientside.callback_context;
  if (!first || !second || JSON.stringify(first) === JSON.stringify(second)) return;
  const isSecond = triggered.length === 1 && triggered[0].prop_id.startsWith(`${inputs[1].id}.`);
  dash_clientside.set_props(inputs[isSecond ? 0 : 1].id, { value: isSecond ? second : first });
};
