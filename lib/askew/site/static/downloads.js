function askewSave(name, url) {
  Object.assign(document.createElement("a"), { download: name, href: url }).click();
}

function askewSaveText(name, text) {
  askewSave(name, URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })));
}

// Under file://, a browser shows a notebook as text and won't save it, and a page may read no file
// but a script. So each notebook also lies beside itself as a script that calls askewSaveText.
document.addEventListener("click", (event) => {
  const link = event.target.closest('article a[download][href$=".ipynb"]');
  if (link && location.protocol === "file:") {
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
  }
});
