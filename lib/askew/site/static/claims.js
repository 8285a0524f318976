// Filters the front page's table of claims by its two menus.
window.addEventListener("DOMContentLoaded", () => {
  for (const overview of document.querySelectorAll(".askew-overview")) {
    const menus = [...overview.querySelectorAll("select")];
    const rows = [...overview.querySelectorAll("tbody tr")];
    const filter = () => {
      for (const row of rows) {
        row.hidden = menus.some((menu) => menu.value && menu.value !== row.dataset[menu.name]);
      }
      const shown = rows.filter((row) => !row.hidden).length;
      overview.querySelector("output").value = `${shown} of ${rows.length} shown`;
    };
    overview.addEventListener("change", filter);
    // Going back to the page restores the menus, but not the rows.
    window.addEventListener("pageshow", filter);
  }
});
