// Streams files to the server. dcc.Upload is slow, and says nothing of a file that is too large or sent twice.
{
  async function send(file, mostBytes) {
    const { name } = file;
    if (file.size > Number(mostBytes)) return { name, too_large: true };
    const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file };
    const response = await fetch(`_page/upload?${new URLSearchParams({ name })}`, options).catch(() => null);
    return response?.ok ? { name, ...(await response.json()) } : { name, error: (await response?.text()) ?? "" };
  }

  async function take([...chosen], zone) {
    const files = [];
    zone.ariaBusy = true;
    const { several, mostBytes } = zone.dataset;
    for (const file of several ? chosen : chosen.slice(0, 1)) files.push(await send(file, mostBytes));
    zone.ariaBusy = false;
    if (zone.isConnected) isgen.set(zone.dataset.upload, { data: { files, at: Date.now() } });
  }

  for (const type of ["click", "dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const zone = event.target.closest?.("[data-upload]");
      if (!zone) return;
      event.preventDefault();
      zone.toggleAttribute("data-dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files, zone);
      if (type !== "click") return;
      const input = Object.assign(document.createElement("input"), { type: "file", multiple: zone.dataset.several });
      input.onchange = () => take(input.files, zone);
      input.click();
    });
  }
}
