// What every page needs and Dash does not offer.
isgen.nothing = () => null;

// A double-click, or a held key, acts once. Its second half must not hit what has taken the button's place.
for (const type of ["mousedown", "click", "keydown"]) {
  const swallow = (event) => {
    const isSecond = event.detail > 1 && event.target.closest?.(".button, [role=menuitem], .mantine-Modal-overlay");
    if (!isSecond && !(event.repeat && event.key === "Enter" && !event.target.matches("textarea"))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(type, swallow, { capture: true });
}

// Enter presses a small form's button, and opens a run from the grid. In a text area it takes Ctrl as well.
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (key !== "Enter") return;
  if (target.matches(".ag-cell.run")) target.click();
  if (target.matches("input") || ctrlKey || metaKey) {
    setTimeout(() => target.closest(".form")?.querySelector("[data-on-enter]").click(), 50);
  }
});

// Dash calls this after every callback. The pulse's failure is a lost connection, or a changed token.
isgen.checkConnection = async ({ output }, { error }) => {
  if (output !== "seen.data") return;
  const root = document.documentElement;
  if (!error && root.hasAttribute("data-offline")) setTimeout(() => isgen.set("seen", { data: {} }));
  root.toggleAttribute("data-offline", Boolean(error));
  if (error && (await fetch(location, { method: "HEAD" }).catch(() => null))?.status === 401) location.reload();
};

isgen.savePng = async (picture) => {
  if (!picture) return;
  const image = Object.assign(new Image(), { src: picture.svg });
  await image.decode();
  const size = { width: 3 * image.width, height: 3 * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: picture.name }).click();
};
