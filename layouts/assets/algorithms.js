// The Algorithms page's buttons.
(() => {
  const isgen = (window.isgen ??= {});
  const PNG_SCALE = 3;

  async function savePng({ svg, name }) {
    const image = Object.assign(new Image(), { src: svg });
    await image.decode();
    const size = { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: name }).click();
  }

  Object.assign((isgen.actions ??= {}), {
    openFootprint: ({ algorithm, kind }) => isgen.showFootprint(algorithm, kind),
    savePng: (data) =>
      savePng(data).then(
        () => isgen.set("export-refusal", { children: null }),
        () => isgen.set("export-refusal", { children: "The picture could not be made. Check that isgen is running." }),
      ),
  });
})();
