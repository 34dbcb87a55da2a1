// A run's code, output, files and images.

/** Focusable, so that the keyboard can scroll it. */
function textBox(label, text, kind = "output") {
  const lines = { diff: () => text.split(/^/m).map(diffLine), value: () => withSpacesShown(text) }[kind]?.() ?? text;
  return h(`div.box.${kind}`, h("div.label", label), h("pre", { tabindex: 0 }, lines));
}

/** Marks the blanks that end a line, or the quoted value on it: they may be all that differs. */
function withSpacesShown(text) {
  const parts = text.split(/(`[^`\n]*`)/);
  return parts.flatMap((part, place) => {
    const ending = place % 2 ? /([^\S\n]+)(?=`$)/ : place === parts.length - 1 ? /([^\S\n]+)$/m : /([^\S\n]+)(?=\n)/;
    return part.split(ending).map((piece, odd) => (odd % 2 ? [...piece].map((blank) => h("span.blank", blank)) : piece));
  });
}

const diffLine = (line) => h({ "+": "span.pass", "-": "span.fail" }[line[0]] ?? "span", line);

function picture(file) {
  // Only ever an <img>, where an SVG can neither run a script nor load anything.
  const image = () => h("img", { src: DATA.files[file.image], alt: file.path });
  function enlarge() {
    const close = h("button", { type: "button", click: () => dialog.close() }, "Close");
    const dialog = h("dialog", { "aria-label": file.path, close: () => dialog.remove() }, close, image());
    document.querySelector("main").append(dialog);
    dialog.showModal();
  }
  const button = h("button", { type: "button", title: "Enlarge", click: enlarge }, image());
  return h("figure", button, h("figcaption", `${file.path} · ${size(file.bytes)}`));
}

const absent = (label, why) => h("p.absent", h("code", label), ` ${why}`);

function fileBox(file, label) {
  if (file.text === undefined) {
    return absent(label, `(${size(file.bytes)}) ${file.binary ? "is not text" : "was left out of this report"}.`);
  }
  return textBox(label, DATA.files[file.text], /\.(diff|patch)$/.test(file.path) ? "diff" : "output");
}

function attachments(files) {
  const images = files.filter((file) => file.image !== undefined);
  const other = (file) =>
    file.text === undefined
      ? fileBox(file, file.path)
      : h("details.file", h("summary", h("code", file.path), ` ${size(file.bytes)}`), fileBox(file, file.path));
  return [
    images.length > 0 && h("div.pictures", images.map(picture)),
    files.filter((file) => file.image === undefined).map(other),
  ];
}

/** Hands out each file once, so that what no step claims can be listed at the end. */
function fileShelf(run) {
  const left = new Map(detailOf(run).files.map((file) => [file.path, file]));
  const take = (test) => [...left.values()].filter(test).filter((file) => left.delete(file.path));
  const why = run.seal === "broken" ? "is not shown, since the seal is broken." : "is not in this report.";
  return {
    output(label, path) {
      const [file] = take((each) => each.path === path);
      return file ? fileBox(file, label) : absent(label, why);
    },
    under: (prefix) => take((file) => file.path.startsWith(prefix)),
  };
}
