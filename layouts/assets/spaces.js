// The Spaces page's buttons. Files go straight to callbacks/space_routes.py: dcc.Upload says nothing
// of a file that is too large, or that has the same name as the last one.
(() => {
  const isgen = (window.isgen ??= {});
  const refresh = () => window.dash_clientside.isgen.refresh();

  // The time makes a repeated outcome count as a change.
  const report = (outcome) => isgen.set("space-answer", { data: { ...outcome, at: Date.now() } });
  const look = (key) => isgen.set("space-shown", { data: key });

  async function send(path, doing, body = "") {
    const buttons = document.querySelectorAll(".spaces aside .section:not(:first-child) button");
    for (const button of buttons) button.disabled = true;
    report({ doing });
    try {
      const headers = { "Content-Type": "application/octet-stream" };
      const response = await fetch(`/_page/spaces/${path}`, { method: "POST", headers, body });
      if (!response.ok) throw new Error(`status ${response.status}`);
      const answer = await response.json();
      report(answer);
      if (answer.space) look(answer.space);
    } catch (error) {
      report({ refusal: `isgen did not answer (${error.message}). Check that it is running, and try again.` });
    } finally {
      for (const button of buttons) button.disabled = false;
      refresh();
    }
  }

  function upload(file, { route, mostBytes, tooLarge }) {
    if (file.size > Number(mostBytes)) return report({ refusal: `${file.name} ${tooLarge}` });
    send(`${route}?${new URLSearchParams({ name: file.name })}`, `Reading ${file.name}`, file);
  }

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const zone = event.target.closest?.("[data-action=chooseFile]");
      if (!zone) return;
      event.preventDefault();
      zone.toggleAttribute("data-dragging", type === "dragover");
      const [file] = event.dataTransfer.files;
      if (type === "drop" && file) upload(file, zone.dataset);
    });
  }

  Object.assign((isgen.actions ??= {}), {
    chooseFile(about) {
      const input = Object.assign(document.createElement("input"), { type: "file" });
      input.addEventListener("change", () => upload(input.files[0], about));
      input.click();
    },
    addSpace: ({ route, doing }) => send(route, doing),
    showSpace: ({ space }) => (report({}), look(space)),
    adopt({ choices, path }) {
      isgen.choose(JSON.parse(choices));
      isgen.goTo(path);
    },
    askToRemoveSpace({ name }) {
      isgen.set("remove-space-name", { children: name });
      isgen.set("remove-space-dialog", { opened: true });
    },
    keepSpace: () => isgen.set("remove-space-dialog", { opened: false }),
    removeSpace() {
      const { space } = document.querySelector("[data-action=askToRemoveSpace]").dataset;
      isgen.set("remove-space-dialog", { opened: false });
      send(`remove?${new URLSearchParams({ space })}`, "Removing");
    },
  });
})();
