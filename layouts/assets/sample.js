// The dialog of layouts/dataset_model.py. It fetches the file itself, so that a refusal stays in the dialog.
(() => {
  const isgen = (window.isgen ??= {});
  let datasetId = null;

  const report = (message, tone) => isgen.set("sample-status", { children: message, className: `notice ${tone}` });
  const closeSample = () => isgen.set("sample-dialog", { opened: false });

  function askForSample({ id, rows }) {
    datasetId = id;
    isgen.set("sample-rows", { value: rows });
    report(null, "info");
    isgen.set("sample-dialog", { opened: true });
  }

  async function download() {
    report("Drawing…", "info");
    const wanted = ["rows", "seed", "format"].map((name) => [name, isgen.form.valueOf(`sample-${name}`)]);
    const { refusal } = await isgen.download(`datasets/${datasetId}/sample`, Object.fromEntries(wanted));
    if (refusal) return report(refusal, "bad");
    closeSample();
  }

  Object.assign((isgen.actions ??= {}), { askForSample, closeSample });

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "sample") return;
    event.preventDefault();
    download();
  });
})();
