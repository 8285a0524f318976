// Draws each chart from the Vega-Lite spec inside its element.
window.addEventListener("DOMContentLoaded", () => {
  for (const element of document.querySelectorAll(".askew-chart")) {
    const spec = JSON.parse(element.firstElementChild.textContent);
    vegaEmbed(element, spec, { renderer: "svg", actions: false });
  }
});
