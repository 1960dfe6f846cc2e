// Opens a dataset on the map, for a link to /?dataset=ID: within the page, or as the address it loads at.
(() => {
  const isgen = (window.isgen ??= {});
  let linked = Number(new URLSearchParams(location.search).get("dataset"));
  // Left in the address, it would outlast the selection.
  if (location.search) history.replaceState(null, "", location.pathname);

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-dataset-link]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    // The link names a space if the chosen one cannot show stored datasets.
    if (link.dataset.space) isgen.choose({ space: link.dataset.space, population: "ours" });
    isgen.goTo("/");
    isgen.select(Number(link.dataset.datasetLink));
  });

  ((window.dash_clientside ??= {}).isgen ??= {}).openLinkedDataset = () => {
    if (linked) isgen.select(linked);
    linked = null;
  };
})();
