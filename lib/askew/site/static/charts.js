// Draws each chart from the Vega-Lite spec inside its element, and saves it on request.
const SMALLEST_SCALE = 0.6; // a chart that would shrink further scrolls sideways

async function save(view, name) {
  askewSave(name, await (name.endsWith(".png") ? view.toImageURL("png", 2) : view.toImageURL("svg")));
}

window.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".askew-chart").forEach(async (element) => {
    const spec = JSON.parse(element.firstElementChild.textContent);
    const { view } = await vegaEmbed(element, spec, { renderer: "svg", actions: false });
    const svg = element.querySelector("svg");
    svg.style.minWidth = `${SMALLEST_SCALE * svg.getAttribute("width")}px`;
    for (const button of element.nextElementSibling?.querySelectorAll("[data-file]") ?? []) {
      button.addEventListener("click", () => save(view, button.dataset.file));
    }
  });
});
