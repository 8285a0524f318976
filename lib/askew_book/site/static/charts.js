// Draws each chart from the Vega-Lite spec inside its element, again when the theme or the width
// changes, and saves it on request. The other charts-*.js say how.

// The theme's icon library would search a chart for icons again for each mark that is added to it, which
// takes as long as drawing it. The real ones are all there when the page has loaded.
if (window.FontAwesome) FontAwesome.config.observeMutations = false;

window.addEventListener("DOMContentLoaded", () => {
  const MOST_POINTS = 2000; // as SVG; more would freeze the page, and go on a canvas

  const items = (mark) => mark.items.flatMap((item) => (mark.marktype === "group" ? (item.items ?? []).flatMap(items) : item));

  // As the chapter made it, whatever the screen, but with the reader's settings.
  async function save(spec, element, name) {
    const view = await askewFitted(withSettings(spec, element.view));
    askewSave(name, await (name.endsWith(".png") ? view.toImageURL("png", 2) : view.toImageURL("svg")));
  }

  function withSettings(spec, view) {
    const params = spec.params?.map((each) => (view && each.bind?.input ? { ...each, value: view.signal(each.name) } : each));
    return params ? { ...spec, params } : spec;
  }

  // A chart that is drawn pushes down what a link led to. Keep that in view until the reader moves.
  let following = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  addEventListener("hashchange", () => (following = true));
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (following = false), { capture: true, passive: true });

  async function draw(original, element) {
    const dark = document.documentElement.dataset.theme === "dark", room = element.clientWidth;
    const wanted = `${dark ? "dark" : "light"} ${room}`;
    if (!room || element.dataset.drawn === wanted) return;
    const spec = { ...withSettings(original, element.view), background: "transparent" };
    const view = await askewFitted(dark ? askewDark(spec) : spec, room);
    const points = items(view.scenegraph().root).filter((item) => item.mark.marktype === "symbol");
    element.view?.finalize();
    element.onclick = askewTouch(view);
    element.view = view.renderer(points.length > MOST_POINTS ? "canvas" : "svg").initialize(element);
    // After Back, a browser would restore a slider's position without telling the chart.
    for (const input of element.querySelectorAll("input, select")) input.setAttribute("autocomplete", "off");
    await view.runAsync();
    element.dispatchEvent(new Event("askew-drawn"));
    if (following) document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
    element.dataset.drawn = wanted;
  }

  let queue = Promise.resolve(); // one chart at a time, from the top
  for (const element of document.querySelectorAll(".askew-chart")) {
    const spec = JSON.parse(element.firstElementChild.textContent);
    let timer;
    const update = () => {
      clearTimeout(timer);
      const enqueue = () => (queue = queue.then(() => draw(spec, element)).then(() => new Promise(setTimeout)).catch(reportError));
      timer = setTimeout(enqueue, element.view ? 150 : 0);
    };
    new ResizeObserver(update).observe(element);
    new MutationObserver(update).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    for (const button of element.nextElementSibling?.querySelectorAll("[data-file]") ?? []) {
      button.addEventListener("click", () => save(spec, element, button.dataset.file));
    }
  }
});
