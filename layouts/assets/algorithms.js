// The Algorithms page's buttons, and the parts of it that follow the slider.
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

  // The figures are dimmed from the arrival of new maps until their own.
  function show(id, content, stale) {
    isgen.paint(document.getElementById(id), content);
    document.getElementById("footprint-scores").toggleAttribute("data-stale", stale);
  }

  Object.assign(((window.dash_clientside ??= {}).isgen ??= {}), {
    showSmallMaps: (maps) => void (maps && show("footprint-maps", maps, true)),
    showFootprintRows: (rows) => void (rows && show("footprint-rows", rows, false)),
  });
})();
