// Names the position under the pointer and, once it rests, the algorithm that is recommended there.
(() => {
  const isgen = (window.isgen ??= {});
  const REST_MS = 120;
  let resting = null;

  const write = (id, text) => document.getElementById(id)?.replaceChildren(text);

  isgen.showReadout = (target) => {
    clearTimeout(resting);
    resting = null;
    write("pointer-advice", "");
    const text = target ? `z1 ${target[0].toFixed(2)}   z2 ${target[1].toFixed(2)}` : "";
    write("pointer-position", text.replaceAll("-", "−"));
    if (!target) return;
    const timer = (resting = setTimeout(async () => {
      const { advice } = await isgen.ask("recommendation", { target, choices: isgen.map.choices() });
      if (timer === resting) write("pointer-advice", advice ?? "");
    }, REST_MS));
  };
})();
