// Filters the table of claims by its menus. The address holds their choices, so a list can be linked to.
window.addEventListener("DOMContentLoaded", () => {
  for (const overview of document.querySelectorAll(".askew-overview")) {
    const menus = [...overview.querySelectorAll("select")];
    const rows = [...overview.querySelectorAll("tbody tr")];
    const fits = (row, name, value) => !value || value === row.dataset[name];
    const passing = (some) => rows.filter((row) => some.every((menu) => fits(row, menu.name, menu.value)));
    const filter = () => {
      const shown = passing(menus);
      for (const row of rows) row.hidden = !shown.includes(row);
      overview.querySelector("output").value = `${shown.length} of ${rows.length} shown`;
      for (const menu of menus) {
        const left = passing(menus.filter((other) => other !== menu));
        for (const option of menu.options) {
          const count = left.filter((row) => fits(row, menu.name, option.value)).length;
          option.text = `${option.text.replace(/ \(\d+\)$/, "")} (${count})`;
        }
      }
    };
    overview.addEventListener("change", () => {
      const address = new URL(location);
      for (const { name, value } of menus) {
        if (value) address.searchParams.set(name, value);
        else address.searchParams.delete(name);
      }
      history.replaceState(null, "", address);
      filter();
    });
    window.addEventListener("pageshow", () => {
      for (const menu of menus) {
        menu.value = new URLSearchParams(location.search).get(menu.name) ?? "";
        if (menu.selectedIndex < 0) menu.selectedIndex = 0;
      }
      filter();
    });
  }
});
