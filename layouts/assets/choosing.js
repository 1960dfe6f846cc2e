// Files by dialog or by dropping. They bypass dcc.Upload, which says nothing of a file that is too large,
// or that has the same name as the last one.
(() => {
  const isgen = (window.isgen ??= {});

  // A button with this action then gives its files, and its data attributes, to `take`.
  isgen.takesFiles = (action, take, inputOptions) => {
    (isgen.actions ??= {})[action] = (about) => {
      const input = Object.assign(document.createElement("input"), { type: "file", ...inputOptions });
      input.addEventListener("change", () => take(input.files, about));
      input.click();
    };
    for (const type of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(type, (event) => {
        const zone = event.target.closest?.(`[data-action=${action}]`);
        if (!zone) return;
        event.preventDefault();
        zone.toggleAttribute("data-dragging", type === "dragover");
        if (type === "drop" && event.dataTransfer.files.length) take(event.dataTransfer.files, zone.dataset);
      });
    }
  };
})();
