// Pyodide as PyScript loads it, in the page and in the worker. The page downloads and compiles
// what both need, and hands it to the worker. `pathcore site` rewrites the addresses below.
import { loadPyodide as loadPlain } from "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.mjs";
import createPyodideModule from "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.asm.mjs";

const WASM = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide.asm.wasm";
const LOCK = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/pyodide-lock.json";
const BUNDLES = {}; // of a built site: our `code`, and perhaps Python's `library`
const LIBRARY_FOLDER = "/lib/python3.14";
const [KEPT, USED] = ["/bytecode/kept", "/bytecode/used"]; // compiled elsewhere, and imported here
const CACHE = "pathcore bytecode";

// Python runs this first. It compiles no module twice: each one's bytecode is a file, named by the
// hash of its source. It also skips PyScript's helpers and numpy's docstrings, which go unused.
const SITECUSTOMIZE = `
import _imp, gc, marshal, os, sys, zipimport
from _frozen_importlib_external import SourceFileLoader

gc.disable()  # until the imports are done

def compile_once(path, source):
    name = _imp.source_hash(0, path.encode() + source).hex()
    kept, used = "${KEPT}/" + name, "${USED}/" + name
    if os.path.exists(kept):
        os.replace(kept, used)
    if os.path.exists(used):
        with open(used, "rb") as file:
            return marshal.loads(file.read())
    code = compile(source, path, "exec", dont_inherit=True)
    with open(used, "wb") as file:
        file.write(marshal.dumps(code))
    return code

zipimport._compile_source = compile_once
SourceFileLoader.source_to_code = lambda _, source, path: compile_once(path, source)
for name in "pyscript", "numpy._core._add_newdocs", "numpy._core._add_newdocs_scalars":
    sys.modules[name] = type(sys)(name)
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
  const response = (await wasmInBrowserCache()) ?? (await download(WASM));
  const isTyped = response.headers.get("Content-Type") === "application/wasm";
  return isTyped ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

// Chromium loses the compiled code of a file that a service worker has handled. Ours lets this pass.
async function wasmInBrowserCache() {
  try {
    if (navigator.serviceWorker.controller) return await download(WASM, { cache: "only-if-cached", mode: "same-origin" });
  } catch {} // it is not there
}

async function readBundle(name) {
  return filesIn(new Response((await download(name)).body.pipeThrough(new DecompressionStream("gzip"))));
}

// A bundle is a line of JSON with each file's size, then the files' bytes.
async function filesIn(bundle) {
  const bytes = new Uint8Array(await bundle.arrayBuffer());
  let offset = bytes.indexOf(10) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return Object.entries(sizes).map(([path, size]) => [path, bytes.subarray(offset, (offset += size))]);
}

// The plain repository has no bundle. Its config lists each file, and marks those that come first.
async function listSources() {
  const config = await (await download("../pyscript.toml")).text();
  return [...config.matchAll(/^"\.\/(.+)" = "\.\/(.+)"(.*# first)?/gm)].map(([, source, target, mark]) => ({
    address: new URL(`../${source}`, import.meta.url).href,
    path: `/home/pyodide/${target}`,
    isFirst: Boolean(mark),
  }));
}

async function readSources(areFirst) {
  const read = async ({ address, path }) => {
    const response = await download(address, { priority: "low" });
    return [path, new Uint8Array(await response.arrayBuffer())];
  };
  return Promise.all((await parts.sources).filter(({ isFirst }) => isFirst === areFirst).map(read));
}

// The other files begin empty, and are filled when Python first looks at them. They are fetched
// once the page is ready, and one that is wanted sooner is waited for.
async function deferSources(FS) {
  let arrived = new Map();
  parts.later.then((files) => (arrived = new Map(files)));
  function fetchNow(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    try {
      request.send();
    } catch {} // its status says so too
    if (request.status !== 200) throw new FS.ErrnoError(29); // an OSError, in Python
    return request.responseText;
  }
  for (const { address, path } of (await parts.sources).filter(({ isFirst }) => !isFirst)) {
    await write(FS, [[path, ""]]);
    const { node } = FS.lookupPath(path);
    const plain = node.node_ops;
    function getattr() {
      const content = arrived.get(path) ?? fetchNow(address);
      node.node_ops = plain;
      FS.writeFile(path, content);
      return plain.getattr(node);
    }
    node.node_ops = { ...plain, getattr };
  }
}

// Without a library of ours, numpy comes from the wheel that Pyodide's lock file names. Unzipping
// only its modules, once and by the browser, takes a fraction of the time that Pyodide would.
async function readNumpy() {
  const { file_name, sha256 } = (await (await download(LOCK)).json()).packages.numpy;
  const hash = String.fromCharCode(...sha256.match(/../g).map((byte) => parseInt(byte, 16)));
  const address = new URL(file_name, new URL(LOCK, import.meta.url));
  const wheel = await (await download(address, { integrity: `sha256-${btoa(hash)}` })).arrayBuffer();
  const modules = [...entriesOfZip(wheel)].filter(([name]) => /\.(py|so)$/.test(name) && !/tests[/.]|f2py/.test(name));
  const read = async ([name, bytes, isDeflated]) => {
    const stream = isDeflated && new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"));
    return [`${LIBRARY_FOLDER}/${name}`, new Uint8Array(stream ? await new Response(stream).arrayBuffer() : bytes)];
  };
  return Promise.all(modules.map(read));
}

function* entriesOfZip(zip) {
  const view = new DataView(zip);
  const [short, long] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  let end = zip.byteLength - 22;
  while (long(end) !== 0x06054b50) end--;
  for (let at = long(end + 16); long(at) === 0x02014b50; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
    const name = new TextDecoder().decode(new Uint8Array(zip, at + 46, short(at + 28)));
    const header = long(at + 42);
    const data = header + 30 + short(header + 26) + short(header + 28);
    yield [name, new Uint8Array(zip, data, long(at + 20)), short(at + 10) === 8];
  }
}

// Where the site has no bytecode, the browser keeps what the last visit compiled.
async function readBytecode() {
  return filesIn(await caches.match(WASM, { cacheName: CACHE }));
}

async function keepBytecode() {
  const [files, kept] = [bytecode(), new Map(await parts.kept)];
  if (files.every(([path]) => kept.has(path))) return;
  const sizes = JSON.stringify(Object.fromEntries(files.map(([path, bytes]) => [path, bytes.length])));
  const bundle = new Blob([sizes, "\n", ...files.map(([, bytes]) => bytes)]);
  await (await caches.open(CACHE)).put(WASM, new Response(bundle));
}

function bytecode() {
  const names = pyodide.FS.readdir(USED).filter((name) => !name.startsWith("."));
  return names.map((name) => [`${KEPT}/${name}`, pyodide.FS.readFile(`${USED}/${name}`)]);
}

// The page's start has stages. With nothing kept, the worker follows a stage behind, and takes the
// bytecode that the page has compiled by then.
const waiting = { starting: [], started: [], numpy: [], imported: [], ready: [] }; // calls, or null once past
const atStage = (stage, call) => (waiting[stage] ? waiting[stage].push(call) : call());
const reached = (stage) => new Promise((go) => atStage(stage, go));

export function reach(stage) {
  for (const call of waiting[stage]) call();
  waiting[stage] = null;
}

export function answerWorker(worker) {
  worker.addEventListener("message", async ({ data, ports: [port] }) => {
    if (!data?.part) return;
    if (data.part in parts) port.postMessage(await parts[data.part]);
    else if (BUNDLES.library || (await parts.kept).length) port.postMessage([]);
    else atStage(data.part, () => port.postMessage(bytecode()));
  });
}

function askPage(part) {
  const { port1, port2 } = new MessageChannel();
  postMessage({ part }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

let pyodide;
const parts = {};
if (globalThis.document) {
  parts.wasm = compileWasm();
  parts.library = BUNDLES.library ? readBundle(BUNDLES.library) : readNumpy();
  parts.kept = BUNDLES.library ? [] : readBytecode().catch(() => []);
  parts.sources = BUNDLES.code ? [] : listSources();
  parts.code = BUNDLES.code ? readBundle(BUNDLES.code) : reached("starting").then(() => readSources(true));
  parts.later = reached("ready").then(() => readSources(false)).catch(() => []);
  atStage("ready", () => keepBytecode().catch(() => {}));
} else {
  const wanted = "wasm library kept sources code later started numpy imported";
  for (const part of wanted.split(" ")) parts[part] = askPage(part);
}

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

async function write(FS, ...lists) {
  for (const [path, content] of (await Promise.all(lists)).flatMap((files) => files ?? [])) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
  }
}

export async function loadPyodide(options) {
  interceptWasm();
  pyodide = await loadPlain({
    ...options,
    indexURL: undefined,
    createPyodideModule,
    env: { PYTHONPATH: LIBRARY_FOLDER },
    async fsInit(FS) {
      FS.mkdirTree(USED);
      reach("starting");
      await write(FS, [[`${LIBRARY_FOLDER}/sitecustomize.py`, SITECUSTOMIZE]]);
      await write(FS, parts.kept, parts.started, BUNDLES.library ? parts.library : []);
    },
  });
  reach("started");
  if (!BUNDLES.library) await write(pyodide.FS, parts.library); // Python starts without waiting for numpy
  // As Pyodide does for a wheel: a browser may refuse to compile a large module during an import.
  for (const [path] of await parts.library) {
    if (/\/_(multiarray_umath|umath_linalg)\..*so$/.test(path)) await pyodide._api.loadDynlib(path);
  }
  await write(pyodide.FS, parts.numpy);
  pyodide.runPython("import numpy");
  reach("numpy");
  await write(pyodide.FS, parts.code, parts.imported);
  await deferSources(pyodide.FS);
  return pyodide;
}
