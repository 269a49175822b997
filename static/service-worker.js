// Keeps a site that `pathcore site` wrote for use offline. That command fills in VERSION with the
// page's text and the names of its files.
//
// Every file's name has its content's hash, so any cached copy is right. Only the page changes, and
// it comes from the network when there is one. An open tab is never reloaded or changed.
const VERSION = {};
const CACHE = `pathcore ${registration.scope}`;
const NETWORK_TIMEOUT = 4000; // milliseconds, for a network that neither answers nor fails
const isLocal = ["127.0.0.1", "localhost"].includes(location.hostname);
const files = VERSION.files.map((name) => new URL(name, registration.scope).href);

async function storeMissingFiles() {
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
}

async function page(request) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" }).catch(() => null);
  const late = new Promise((resolve) => isLocal || setTimeout(resolve, NETWORK_TIMEOUT));
  const response = await Promise.race([fresh, late]);
  if (response && (isLocal || response.status < 500)) return response;
  return new Response(VERSION.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function file(request) {
  const cached = await caches.match(request.url, { cacheName: CACHE }).catch(() => null);
  return cached ?? fetch(request);
}

// A tab names its folders once it has started. Older ones go only if no other tab could need them.
async function dropOldVersions(foldersInUse) {
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter(({ url }) => url.startsWith(registration.scope)).length > 1) return;
  if (registration.installing || registration.waiting) return;
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    const isInUse = files.includes(url) || foldersInUse.some((folder) => url.startsWith(folder));
    if (!isInUse) await cache.delete(url);
  }
}

// If a file fails, so does the install, and the last whole version stays in service.
addEventListener("install", (event) => event.waitUntil(storeMissingFiles().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
// Another site on this origin may have emptied the cache, so each tab that starts refills it.
addEventListener("message", (event) => event.waitUntil(dropOldVersions(event.data).then(storeMissingFiles)));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  if (request.cache === "only-if-cached") return; // python.js says why
  const name = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  if (name === "" || name === "index.html") event.respondWith(page(request));
  else if (/^(static|runtime)-\w{16}\//.test(name)) event.respondWith(file(request));
});
