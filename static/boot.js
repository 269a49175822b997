// What must happen before Python exists: show the download's progress, say if it fails, and
// start the worker, so that the two Pythons load side by side. Afterwards, keep the site offline.
(() => {
  const RUNTIME_BYTES = 14.3e6;
  const RUNTIME_FILE = /\.(wasm|whl|zip|bin)$/;
  const STALL_TIME = 30e3; // milliseconds with no progress, before a retry is offered
  const SETTLING_TIME = 200;
  const byId = (id) => document.getElementById(id);
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const isLoading = () => (document.body?.dataset.state ?? "loading") === "loading";
  const hasOrigin = origin !== "null" && location.protocol !== "file:"; // which a worker needs
  const isEmbedded = new URLSearchParams(location.search).has("embed");
  if (isEmbedded) document.documentElement.dataset.embed = "";
  const versionFolders = () =>
    [...document.scripts].flatMap(({ src }) => src.match(/^.*\/(?:static|runtime)-\w{16}\//) ?? []);
  let shown = 0;
  let stallTimer;

  async function report(share, text) {
    await parsed;
    if (!isLoading() || share < shown) return;
    byId("loading-progress").value = shown = share;
    byId("loading-text").textContent = text;
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => {
      byId("loading-text").textContent = `${text} This is taking unusually long.`;
      byId("retry").hidden = false;
    }, STALL_TIME);
  }

  async function fail(cause) {
    await parsed;
    clearTimeout(stallTimer);
    if (document.body.dataset.state === "failed") return;
    document.body.dataset.state = "failed";
    const text = hasOrigin
      ? `Python could not be loaded (${cause}). Check your connection and try again.`
      : "Python cannot start in a page opened as a file, or in a sandboxed frame without allow-same-origin.";
    byId("loading-text").textContent = byId("message").textContent = text;
    byId("retry").hidden = false;
  }

  // Pyodide reports neither its bytes nor a failed download, so its fetches are watched.
  const plainFetch = window.fetch;
  let received = 0;
  async function watch(name, pending) {
    try {
      const response = await pending;
      if (!response.ok) throw new Error(`status ${response.status}`);
      if (!RUNTIME_FILE.test(name)) return;
      const reader = response.clone().body.getReader();
      for (let part; !(part = await reader.read()).done; ) {
        received += part.value.length;
        const share = Math.min(received / RUNTIME_BYTES, 1);
        const text = share < 0.99 ? `Downloading Python: ${(received / 1e6).toFixed(1)} MB` : "Starting Python…";
        report(0.05 + 0.65 * share, text);
      }
    } catch (error) {
      fail(`${name}: ${error.message}`);
    }
  }
  window.fetch = (resource, options) => {
    const pending = plainFetch(resource, options);
    const name = String(resource.url ?? resource).split("/").pop();
    if (!name.endsWith(".svg")) watch(name, pending);
    return pending;
  };

  // PyScript opens a database that this page never uses, and fails if that is refused.
  // This request never answers. python.js replaces it with one that does.
  Object.defineProperty(window, "indexedDB", { value: { open: () => ({}) }, configurable: true });

  const failIfLoading = (cause) => isLoading() && fail(cause);
  addEventListener("error", ({ target }) => target.tagName === "SCRIPT" && failIfLoading(target.src), true);
  addEventListener("unhandledrejection", ({ reason }) => failIfLoading(reason?.message ?? reason));
  addEventListener("py:progress", ({ detail }) => {
    if (detail === "Loaded interpreter") report(0.8, "Loading pathcore…");
    if (detail === "Loaded Pyodide") report(0.9, "Drawing the map…");
  });

  // This starts the downloads, which need not wait for PyScript.
  const python = hasOrigin && import("./python.js");
  let script, port, onPort;

  function startWorker() {
    script?.xworker?.terminate();
    script?.remove();
    script = document.createElement("script");
    script.type = "py";
    script.setAttribute("src", "./static/workbench/worker/entry.py");
    script.setAttribute("config", "./pyscript.toml");
    script.setAttribute("worker", "");
    document.body.append(script);
  }

  async function connect(worker) {
    try {
      await worker.ready;
    } catch (error) {
      return fail(`the worker: ${error.message.trim().split("\n").pop()}`);
    }
    const channel = new MessageChannel();
    worker.postMessage("pathcore", [channel.port2]);
    port = channel.port1;
    onPort?.(port);
  }

  // Only a site that `pathcore site` wrote has a service worker, and blocked storage refuses one.
  async function keepOffline() {
    if (isEmbedded || !versionFolders().length) return;
    await navigator.serviceWorker.register("./service-worker.js");
    (await navigator.serviceWorker.ready).active.postMessage(versionFolders());
  }

  window.pathcore = {
    fail,
    startWorker,
    load: (address) => import(new URL(address, location.href)),
    loaded() {
      window.fetch = plainFetch;
      clearTimeout(stallTimer);
      // Storing the site for offline use is heavy work, so it waits for the first answer.
      const watcher = new MutationObserver(() => {
        if (document.body.dataset.state !== "ready") return;
        watcher.disconnect();
        setTimeout(() => keepOffline().catch(() => {}), SETTLING_TIME);
      });
      watcher.observe(document.body, { attributeFilter: ["data-state"] });
    },
    onWorker(callback) {
      onPort = callback;
      if (port) callback(port);
    },
  };
  parsed.then(async () => {
    byId("retry").onclick = () => location.reload();
    if (!hasOrigin) return fail();
    report(0.02, "Loading Python…");
    // Safari fails on a second import of PyScript while the first is still running.
    await customElements.whenDefined("py-script");
    const pyscript = import(document.querySelector("script[type=module]").src);
    const [{ hooks }, { answerWorker }] = await Promise.all([pyscript, python]);
    hooks.main.onWorker.add((_, worker) => {
      answerWorker(worker);
      connect(worker);
    });
    startWorker();
  });
})();
