// A table that is too wide first wraps its words, and then shows each row as a card, so that no
// column hides behind a scroll bar.
window.addEventListener("DOMContentLoaded", () => {
  function label(table) {
    const [head, ...rows] = table.rows;
    for (const cell of rows.flatMap((row) => [...row.querySelectorAll("td")])) {
      cell.classList.toggle("askew-words", /\p{L}{2}/u.test(cell.textContent));
      const heading = Object.assign(document.createElement("span"), { className: "askew-heading" });
      heading.append(...(head.cells[cell.cellIndex]?.cloneNode(true).childNodes ?? []));
      cell.prepend(heading);
    }
  }

  for (const frame of document.querySelectorAll(".askew-table")) {
    let room = 0;
    new ResizeObserver(() => {
      if (room === frame.clientWidth) return;
      room = frame.clientWidth;
      requestAnimationFrame(() => {
        delete frame.dataset.fit;
        for (const fit of ["words", "cards"]) {
          if (frame.scrollWidth <= frame.clientWidth) return;
          if (!frame.querySelector(".askew-heading")) label(frame.querySelector("table"));
          frame.dataset.fit = fit;
        }
      });
    }).observe(frame);
  }
});
