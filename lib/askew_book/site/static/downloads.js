function askewSave(name, url) {
  Object.assign(document.createElement("a"), { download: name, href: url }).click();
}

function askewSaveText(name, text) {
  askewSave(name, URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })));
}

// The top bar would save the notebook that the page was made from, whose charts are HTML for this site.
document.addEventListener("click", (event) => {
  const ours = document.querySelector('article a[download][href$=".ipynb"]');
  if (ours && event.target.closest("a.btn-download-source-button")) {
    event.preventDefault();
    ours.click();
  }
});

// Under file://, a browser ignores a link's name for its file, or shows the file and won't save it,
// and a page may read no file but a script. So each download also lies beside itself as a script
// that calls askewSaveText.
document.addEventListener("click", (event) => {
  const link = event.target.closest('article a[download][href*="/downloads/"]');
  if (link && location.protocol === "file:") {
    event.preventDefault();
    const script = Object.assign(document.createElement("script"), { src: `${link.href}.js` });
    script.dataset.name = link.download || link.pathname.split("/").pop();
    document.head.append(script);
  }
});
