// Pyodide as PyScript loads it, in the page and in the worker. `pathcore site` rewrites the
// address below, and lists its bundles.
import { loadPyodide as loadPlain } from "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.mjs";

const BUNDLES = [];

// PyScript opens IndexedDB for a package cache that this page does not use, and gives up where
// site data is blocked. So it is handed a database that is always empty.
const succeeding = (result) => {
  const request = { result };
  queueMicrotask(() => request.onsuccess({ target: request }));
  return request;
};
const emptyStore = { getAllKeys: () => succeeding([]), clear: () => succeeding() };
const emptyDatabase = { transaction: () => ({ objectStore: () => emptyStore }), close() {} };
Object.defineProperty(globalThis, "indexedDB", { value: { open: () => succeeding(emptyDatabase) } });

// Nothing here needs stack switching, and Chromium 156 now and then crashes on a switched stack.
delete WebAssembly.Suspending;

// A bundle is a line of JSON with each file's size, then the files' bytes, all gzipped.
async function fetchBundle(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: status ${response.status}`);
  const unzipped = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await unzipped.arrayBuffer());
  let offset = bytes.indexOf(10) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return Object.entries(sizes).map(([path, size]) => [path, bytes.subarray(offset, (offset += size))]);
}

export async function loadPyodide(options) {
  const files = Promise.all(BUNDLES.map(fetchBundle)).then((bundles) => bundles.flat());
  async function fsInit(FS) {
    for (const [path, content] of await files) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, content, { canOwn: true });
    }
  }
  const env = { PYTHONPATH: "/lib/python3.14" }; // where a bundle puts the standard library
  const pyodide = await loadPlain({ ...options, indexURL: undefined, env, fsInit });
  // As Pyodide does for a wheel: a browser may refuse to compile a large module during an import.
  for (const [path] of await files) if (path.endsWith(".so")) await pyodide._api.loadDynlib(path);
  return pyodide;
}
