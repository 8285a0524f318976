function askewSave(name, url) {
  Object.assign(document.createElement("a"), { download: name, href: url }).click();
}

function askewSaveText(name, text) {
  askewSave(name, URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })));
}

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
