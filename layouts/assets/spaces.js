// The Spaces page's buttons.
(() => {
  const isgen = (window.isgen ??= {});

  // The time makes a repeated outcome count as a change.
  const report = (outcome) => isgen.set("space-answer", { data: { ...outcome, at: Date.now() } });
  const look = (key) => isgen.set("space-shown", { data: key });

  async function send(path, doing, body = "") {
    const buttons = document.querySelectorAll(".spaces aside .section:not(:first-child) button");
    for (const button of buttons) button.disabled = true;
    report({ doing });
    const answer = await isgen.upload(`spaces/${path}`, body);
    report(answer);
    if (answer.space) look(answer.space);
    for (const button of buttons) button.disabled = false;
  }

  function upload([file], { route, mostBytes, tooLarge }) {
    if (file.size > Number(mostBytes)) return report({ refusal: `${file.name} ${tooLarge}` });
    send(`${route}?${new URLSearchParams({ name: file.name })}`, `Reading ${file.name}`, file);
  }

  isgen.takesFiles("chooseFile", upload);
  Object.assign(isgen.actions, {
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
