// Until Python is ready, a picture of the map that it is about to open, where it will draw it.
// Each picture is kept with its link's hash, so that no other map's is ever shown.
(() => {
  const KEY = "pathcore.picture";
  const MOST_CHARACTERS = 150_000;
  const isEmbedded = "embed" in document.documentElement.dataset;
  const CONTROLS_HEIGHT = isEmbedded ? 0 : 40; // as in canvas/stage.py
  const theme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

  function hash(text) {
    let value = 0;
    for (let i = 0; i < text.length; i++) value = (Math.imul(value, 16777619) ^ text.charCodeAt(i)) | 0;
    return `${text.length}.${value}`;
  }

  function unlessBlocked(useStorage) {
    try {
      return useStorage();
    } catch {
      return undefined;
    }
  }

  // The choice that Session.start makes. It is null for the opening map.
  function linkToOpen() {
    const keys = isEmbedded ? [] : (unlessBlocked(() => Object.keys(localStorage)) ?? []);
    const saved = keys
      .filter((key) => /^pathcore\.(map|scene)\./.test(key))
      .map((key) => unlessBlocked(() => JSON.parse(localStorage[key])) ?? {});
    const fragment = location.hash.slice(1);
    if (!fragment) return saved.length ? (saved.sort((a, b) => b.time - a.time)[0].text ?? "") : null;
    const left = history.state?.fragment === fragment ? history.state : {};
    const record = saved.find(({ id }) => id === (left.id || fragment.replace(/^local=/, "")));
    return record && record.revision !== left.revision ? record.text : left.link || fragment;
  }

  async function pictureOf(link, { width, height }) {
    if (link === null) {
      const response = await fetch("static/opening-" + `${height > width ? "upright" : "wide"}-${theme()}.svg`);
      return response.ok && { svg: await response.text(), margin: 0 };
    }
    return ["localStorage", "sessionStorage"]
      .map((store) => unlessBlocked(() => JSON.parse(window[store][KEY])))
      .find((kept) => kept?.link === hash(link) && kept.theme === theme());
  }

  // As Camera.fit does. `margin` is the picture's own, in cells.
  function place(image, { svg, margin }, { width, height }) {
    const [left, top, across, down] = svg.match(/viewBox="(.*?)"/)[1].split(" ").map(Number);
    const gap = Math.min(48, 0.04 * Math.min(width, height) + 4);
    const room = height - CONTROLS_HEIGHT;
    const scale = Math.min((width - gap) / (across - 2 * margin), (room - gap) / (down - 2 * margin), 120);
    const x = Math.round(width / 2 - (left + across / 2) * scale) + left * scale;
    const y = Math.round(room / 2 - (top + down / 2) * scale) + top * scale;
    image.style.cssText = `left:${x}px;top:${y}px;width:${across * scale}px;height:${down * scale}px`;
  }

  async function show() {
    const [canvas, image] = ["map", "first-picture"].map((id) => document.getElementById(id));
    const address = location.hash;
    const picture = await pictureOf(linkToOpen(), canvas.getBoundingClientRect());
    if (!picture || location.hash !== address) return;
    image.src = `data:image/svg+xml,${encodeURIComponent(picture.svg)}`;
    image.hidden = false;
    new ResizeObserver(() => place(image, picture, canvas.getBoundingClientRect())).observe(canvas);
    addEventListener("hashchange", () => (image.hidden = true));
  }

  // A saved map's picture is kept for the next visit, and any other's only for a reload.
  window.pathcore.keepPictures = (drawPicture) => {
    let kept, seen;
    function keep(isLeaving) {
      const { link, revision } = history.state ?? {};
      const [state, isSettled] = [`${theme()} ${link}`, seen === link];
      seen = link;
      if (!link || state === kept || !(isLeaving || isSettled)) return;
      const drawn = drawPicture(link, theme() === "dark", isLeaving);
      if (drawn && document.body.dataset.state === "ready") kept = state;
      if (!drawn || drawn.length > MOST_CHARACTERS) return;
      const picture = JSON.stringify({ ...JSON.parse(drawn), link: hash(link), theme: theme() });
      unlessBlocked(() => (revision ? localStorage : sessionStorage).setItem(KEY, picture));
    }
    if (isEmbedded) return;
    setInterval(() => document.body.dataset.state === "ready" && keep(false), 1500);
    addEventListener("pagehide", () => keep(true));
    document.addEventListener("visibilitychange", () => document.hidden && keep(true));
  };

  show().catch(() => {}); // the page starts just as well without
})();
