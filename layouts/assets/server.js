// Talks to callbacks/routes.py, and keeps the page as fresh as the database.
(() => {
  const isgen = (window.isgen ??= {});
  const PAUSE_MS = { busy: 120, idle: 2000, hidden: 15000 };
  const PATIENCE_MS = 10000;
  const UPLOAD_MS = 600000;
  const REDRAW_MS = 1500;

  let seen = {};
  let pulse = null;
  let announcedAt = 0;
  let busySince = null;
  let polling = false;
  let hurried = false;
  let wake = () => {};
  let jobsShown = () => {};

  isgen.set = (id, props) => window.dash_clientside.set_props(id, props);

  async function call(path, options, patience = PATIENCE_MS) {
    const response = await fetch(`/_page/${path}`, { ...options, signal: AbortSignal.timeout(patience) });
    if (response.ok) return response.json();
    if (response.status === 401) location.reload(); // The token has changed, and the page asks for it.
    const { refusal } = await response.json().catch(() => ({}));
    throw Object.assign(new Error(`status ${response.status}`), { refusal });
  }

  const posting = (body) => ({
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

  const silence = (error) => ({
    refusal: `isgen did not answer (${error.message}). Check that it is running, and try again.`,
    unanswered: true,
  });

  // For a question that changes nothing. Resolves to its answer or {refusal}.
  isgen.ask = (path, body, patience) => call(path, posting(body), patience).catch(silence);

  // Saves the file that the server answers with, or resolves to {refusal}. A large one may take its time.
  isgen.download = async (path, body) => {
    try {
      const response = await fetch(`/_page/${path}`, posting(body));
      const [, name] = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/) ?? [];
      if (!name) return await response.json();
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
      URL.revokeObjectURL(href);
      return {};
    } catch (error) {
      return silence(error);
    }
  };

  // Resolves to {id} or {refusal}.
  isgen.post = async (path, body = {}, patience = PATIENCE_MS) => {
    try {
      return await call(path, posting(body), patience);
    } catch (error) {
      return silence(error);
    } finally {
      refresh();
    }
  };

  // Sends a file's bytes, and resolves to the answer or {refusal}.
  isgen.upload = (path, body) =>
    call(path, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body }, UPLOAD_MS)
      .catch(silence)
      .finally(refresh);

  // The time makes a repeated announcement count as a change.
  const announce = (store, version) => isgen.set(store, { data: `${version}@${Date.now()}` });

  // Redraws what has changed, and says whether jobs are under way.
  async function takePulse() {
    pulse = await call("pulse", { cache: "no-store" });
    const { jobs, busy, pace } = pulse;
    if (jobs !== seen.jobs) {
      // Dash drops a callback's answer if it is triggered again meanwhile, so wait for it.
      await new Promise((resolve, reject) => {
        jobsShown = resolve;
        setTimeout(reject, PATIENCE_MS);
        announce("jobs-version", jobs);
        if (!announcedAt) showData();
      });
      seen.jobs = jobs;
    }
    // A short search has the browser to itself. A batch changes the data all the time, and must let it finish drawing.
    busySince = busy ? (busySince ?? Date.now()) : null;
    const isDue = !busy || Date.now() - Math.max(announcedAt, busySince) >= REDRAW_MS;
    if (isDue && Date.now() - announcedAt >= pace) showData();
    return busy;
  }

  function showData() {
    if (!pulse) return;
    const versions = { ...pulse.stores, ...(isgen.page && { [`${isgen.page}-version`]: pulse.datasets }) };
    for (const [store, version] of Object.entries(versions)) {
      if (version === seen[store]) continue;
      announce(store, version);
      announcedAt = Date.now();
      seen[store] = version;
    }
  }

  function showOutage(error) {
    const badge = document.querySelector("#offline .badge");
    badge.textContent = badge.title = `${error?.refusal ?? "No connection to isgen."} Retrying…`;
    return null;
  }

  async function poll() {
    for (;;) {
      hurried = false;
      const started = Date.now();
      const busy = await takePulse().catch(showOutage);
      document.documentElement.toggleAttribute("data-offline", busy === null);
      if (busy === null) seen = {}; // A redraw may have been lost with the connection.
      if (hurried) continue;
      await new Promise((resolve) => {
        wake = resolve;
        // Slow answers lengthen the pause, so that many open pages do not swamp the server.
        const breather = Math.min(2 * (Date.now() - started), PAUSE_MS.idle);
        setTimeout(resolve, Math.max(PAUSE_MS[document.hidden ? "hidden" : busy ? "busy" : "idle"], breather));
      });
    }
  }

  function refresh() {
    hurried = true;
    wake();
    if (!polling) poll();
    polling = true;
  }

  isgen.catchUp = showData;
  document.addEventListener("visibilitychange", () => polling && refresh());
  Object.assign(((window.dash_clientside ??= {}).isgen ??= {}), { refresh, jobsShown: () => void jobsShown() });
})();
