// Pyodide as PyScript loads it, in the page and in the worker. The page downloads and compiles
// what both need, and hands it to the worker. `pathcore site` rewrites the addresses below.
import { loadPyodide as loadPlain } from "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.mjs";
import createPyodideModule from "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.asm.mjs";

const WASM = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.asm.wasm";
const BUNDLES = {}; // of a built site: our `code`, and perhaps Python's `library`
const LIBRARY_FOLDER = "/lib/python3.14";

// Python runs this first. Where the standard library is a zip of source, zipimport compiles each
// module twice, once only to learn its name. PyScript imports helpers that the page never uses.
const SITECUSTOMIZE = `
import sys, zipimport

def compile_once(path, source, compile_source=zipimport._compile_source, compiled={}):
    if path not in compiled:
        compiled[path] = compile_source(path, source)
    return compiled[path]

zipimport._compile_source = compile_once
sys.modules["pyscript"] = type(sys)("pyscript")
`;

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

async function download(name, options) {
  const response = await fetch(new URL(name, import.meta.url), options);
  if (!response.ok) throw new Error(`${name}: status ${response.status}`);
  return response;
}

// A browser caches the compiled code only when it is streamed, which needs the host to know the type.
async function compileWasm() {
  const response = await download(WASM);
  const isTyped = response.headers.get("Content-Type") === "application/wasm";
  return isTyped ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

// A bundle is a line of JSON with each file's size, then the files' bytes, all gzipped.
async function readBundle(name) {
  const unzipped = new Response((await download(name)).body.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await unzipped.arrayBuffer());
  let offset = bytes.indexOf(10) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return Object.entries(sizes).map(([path, size]) => [path, bytes.subarray(offset, (offset += size))]);
}

// The plain repository has no bundle, so each file that the config lists is fetched.
async function readSources() {
  const config = await (await download("../pyscript.toml")).text();
  const read = async ([, source, target]) => {
    const response = await download(`../${source}`, { priority: "low" });
    return [`/home/pyodide/${target}`, new Uint8Array(await response.arrayBuffer())];
  };
  return Promise.all([...config.matchAll(/^"\.\/(.+)" = "\.\/(.+)"/gm)].map(read));
}

function askPage(part) {
  const { port1, port2 } = new MessageChannel();
  postMessage({ part }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

export function answerWorker(worker) {
  worker.addEventListener("message", async ({ data, ports }) => {
    if (data?.part) ports[0].postMessage(await parts[data.part]);
  });
}

const parts = globalThis.document
  ? {
      wasm: compileWasm(),
      library: BUNDLES.library ? readBundle(BUNDLES.library) : [],
      code: BUNDLES.code ? readBundle(BUNDLES.code) : readSources(),
    }
  : { wasm: askPage("wasm"), library: askPage("library"), code: askPage("code") };

// Pyodide has no option for a module that is compiled already, so its two calls are intercepted.
function interceptWasm() {
  const [plainFetch, plainInstantiate] = [fetch, WebAssembly.instantiateStreaming];
  globalThis.fetch = (url, options) => (String(url).endsWith(".wasm") ? parts.wasm : plainFetch(url, options));
  WebAssembly.instantiateStreaming = async (compiling, imports) => {
    [globalThis.fetch, WebAssembly.instantiateStreaming] = [plainFetch, plainInstantiate];
    const module = await compiling;
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
}

function write(FS, files) {
  for (const [path, content] of files) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
  }
}

export async function loadPyodide(options) {
  interceptWasm();
  const pyodide = await loadPlain({
    ...options,
    indexURL: undefined,
    createPyodideModule,
    env: { PYTHONPATH: LIBRARY_FOLDER },
    async fsInit(FS) {
      write(FS, [[`${LIBRARY_FOLDER}/sitecustomize.py`, SITECUSTOMIZE], ...(await parts.library)]);
    },
  });
  // As Pyodide does for a wheel: a browser may refuse to compile a large module during an import.
  for (const [path] of await parts.library) if (path.endsWith(".so")) await pyodide._api.loadDynlib(path);
  write(pyodide.FS, await parts.code);
  return pyodide;
}
